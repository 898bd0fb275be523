"""What the benchmarks share, and their parts that run in other processes."""
