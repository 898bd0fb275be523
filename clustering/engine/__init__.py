"""Grouping responses by their longest common subsequence. Plain Python, usable without Django."""
