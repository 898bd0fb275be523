"""Reading that works alike on both databases: snapshots, and finding responses by their words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import Q

from scoring.engine.text import unicode_forms


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and no writer has to wait.

    `atomic` will not do: on SQLite it takes the write lock, and on PostgreSQL each query sees the latest commits.
    """
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("ROLLBACK")


def containing(words: str, field: str = "text") -> Q:
    """Ignores case, and whether an accent is a character of its own.

    SQLite's LIKE ignores case in ASCII alone, and its patterns are too slow to use for everything.
    """
    if words.isascii():
        return Q(**{f"{field}__icontains": words})
    return Q(**{f"{field}__iregex": "|".join(map(re.escape, unicode_forms(words)))})
