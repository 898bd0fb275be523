"""Finds rules in a reading. Each kind of rule has a module, and `matcher` runs them all."""
