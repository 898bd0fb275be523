"""Benchmarks on real data, which is not part of the project. docs/benchmarks.md has the method and the figures."""
