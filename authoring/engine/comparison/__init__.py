"""The baselines, splits and metrics of a comparison."""
