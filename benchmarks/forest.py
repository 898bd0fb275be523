"""The baselines are the product's own forests."""

from authoring.engine.forest import Forest, normalised

__all__ = ["Forest", "normalised"]
