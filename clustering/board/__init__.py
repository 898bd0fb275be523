"""The board, on which a rater scores a screen of responses at once."""
