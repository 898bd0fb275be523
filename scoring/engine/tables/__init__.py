"""The one reader and the one writer of tables, for the browser and for every command."""

FORMATS_READ = "A table must be CSV, TSV, xlsx, xls, ods or JSON Lines."
"""Ends each refusal that a file of another kind, such as a PDF, can meet."""
