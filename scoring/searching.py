"""Finding responses by their words, alike on both databases."""

import re

from django.db.models import Q

from scoring.engine.tables.cells import unicode_forms


def containing(words: str, field: str = "text") -> Q:
    """Ignores case, and whether an accent is a character of its own.

    SQLite's LIKE ignores case in ASCII alone, and its patterns are too slow to use for everything.
    """
    if words.isascii():
        return Q(**{f"{field}__icontains": words})
    return Q(**{f"{field}__iregex": "|".join(map(re.escape, unicode_forms(words)))})
