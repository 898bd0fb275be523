"""Students and tests: totals, releases, item analysis and the files that go back to a gradebook."""
