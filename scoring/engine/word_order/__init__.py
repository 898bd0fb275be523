"""The test of word order, which tells scrambled text and lists of words or numbers from sentences."""
