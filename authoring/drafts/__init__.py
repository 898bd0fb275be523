"""Drafts of rubrics: saving, checking and publishing them, their diffs and their scoring guides."""
