"""Finds the ideas that an item's responses state, as rules that a teacher could defend."""
