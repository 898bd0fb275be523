"""Ticked traits and comments, and the reasons that go with a final score."""
