"""Stored clusters: filling, colouring, deciding, splitting and merging them."""
