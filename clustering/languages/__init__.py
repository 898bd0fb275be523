"""Clusters across languages: links, findings, and what item developers do about them."""
