"""Finds the language of a table that has no column for it."""
