"""Lets a job write many rows without keeping raters waiting."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from django.db import connection

from clustering.models import Task
from scoring.db.bulk import BATCH_ROWS
from scoring.jobs.cores import usable_cores
from scoring.models import Item

Row = TypeVar("Row")
_LONGEST_PAUSE = 0.2


class _Pace(NamedTuple):
    rows: int
    rest: float
    """For each second of work."""


_BRISK, _CONSIDERATE = _Pace(BATCH_ROWS, 0.2), _Pace(50, 2)


def spare_cores() -> int:
    """All of them, unless anyone is rating, when the web server needs the others more."""
    return 1 if Task.objects.leased().exists() else usable_cores()


def paced_batches(rows: Iterable[Row], item: Item | None = None) -> Iterator[list[Row]]:
    """A few at a time, each batch for one transaction, and fewer while anyone whom it would hold up is rating.

    SQLite has one lock and no queue for it: a waiting writer only tries again, ever less often. So the job rests
    between batches. PostgreSQL locks only the `item`.
    """
    in_the_way = {"item": item} if item and connection.vendor == "postgresql" else {}
    remaining, pause = iter(rows), 0.0
    while True:
        pace = _CONSIDERATE if Task.objects.leased().filter(**in_the_way).exists() else _BRISK
        if not (batch := list(islice(remaining, pace.rows))):
            return
        time.sleep(pause)
        started = time.monotonic()
        yield batch
        pause = min((time.monotonic() - started) * pace.rest, _LONGEST_PAUSE)
