"""The texts that come with an item: its prompt, its guide and its model answers.

Each is stored as it was given, as plain text or as HTML. Its pictures are inside it, as `data:` addresses.
"""
