"""What the guards and the clusters know of each language's words."""
