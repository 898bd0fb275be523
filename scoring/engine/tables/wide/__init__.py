"""Reads wide tables, which have one row for each student."""
