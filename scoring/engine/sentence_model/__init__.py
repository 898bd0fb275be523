"""The one model that compares texts by their meaning. It may suggest, order and link, and never gives a score."""
