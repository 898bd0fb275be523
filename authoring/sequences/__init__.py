"""Authoring highlight and reference rubrics."""
