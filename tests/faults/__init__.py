"""Faults in real processes. They work on the tests' own database and broker, so that a test can look inside."""
