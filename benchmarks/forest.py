"""The baselines are the product's own forests."""
