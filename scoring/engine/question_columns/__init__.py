"""Tells which columns of an item's responses are part of its question, as a student's own numbers are."""
