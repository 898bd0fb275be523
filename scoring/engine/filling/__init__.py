"""Rules that differ from one response to the next, because they have placeholders such as [[price]]."""
