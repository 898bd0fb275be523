"""Totals, statistics and file formats of a whole test, in plain Python."""
