"""Keeps a web process's own upkeep out of the time for which someone waits for a reply."""

import gc
from typing import Any

from django.core.signals import request_finished
from django.db.backends.signals import connection_created

_YOUNG_OBJECTS = 2_000
"""About what a few requests leave behind. Collecting them takes a millisecond."""
_LOG_PAGES = 8_000
"""A worker keeps SQLite's usual 1,000."""


def move_upkeep_off_requests() -> None:
    request_finished.connect(_collect_young_garbage)
    connection_created.connect(_leave_checkpoints_to_workers)


def _collect_young_garbage(**_: object) -> None:
    """Once the reply has gone. Left to gather, the garbage of 500 requests would stop all for a quarter of a second."""
    if gc.get_count()[0] > _YOUNG_OBJECTS:
        gc.collect(0)


def _leave_checkpoints_to_workers(connection: Any, **_: object) -> None:
    """The commit that fills SQLite's log also copies it into the database, which takes longer than a rater's key."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA wal_autocheckpoint = {_LOG_PAGES}")
