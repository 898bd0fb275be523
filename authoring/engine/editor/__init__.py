"""Indexes, outcomes, suggestions and diffs, fast enough to follow each edit."""
