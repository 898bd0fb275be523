"""The pages on which raters train, and owners look after them."""
