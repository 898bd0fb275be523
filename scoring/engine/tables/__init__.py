"""The one reader and the one writer of tables, for the browser and for every command."""
