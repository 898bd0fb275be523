"""The raters' queue, and the checks on their work."""
