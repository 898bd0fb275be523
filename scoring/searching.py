"""Finding responses by their words, alike on both databases."""

import re

from django.db.models import Q


def containing(words: str, field: str = "text") -> Q:
    """Ignores case. SQLite's LIKE does so in ASCII alone, and its patterns are too slow to use for everything."""
    if words.isascii():
        return Q(**{f"{field}__icontains": words})
    return Q(**{f"{field}__iregex": re.escape(words)})
