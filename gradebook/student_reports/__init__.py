"""The printable report that a student is given."""
