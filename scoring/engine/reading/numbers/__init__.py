"""Reads numbers, in digits or in words, and their units."""
