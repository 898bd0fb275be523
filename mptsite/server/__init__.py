"""Runs, migrates and backs up an install."""
