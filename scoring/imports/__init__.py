"""The steps of an import: `sorting` the file, `planning` against the project, and `storing`; and what surrounds it."""
