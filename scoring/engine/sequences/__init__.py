"""Scores highlights, short answers and action sequences, after Sukkarieh, von Davier and Yamamoto (2012)."""
