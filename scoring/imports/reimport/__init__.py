"""Compares a file with what a project has already, and works out what it would replace."""
