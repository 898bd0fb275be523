"""Lets a job write many rows without keeping raters waiting."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Row = TypeVar("Row")
_ROWS = 250
_LONGEST_PAUSE = 0.1


def in_turns(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A few at a time, each lot for one short transaction.

    SQLite has one lock and no queue for it: a waiting writer only tries again, ever less often. So the job rests
    between lots for as long as it has just worked.
    """
    remaining, pause = iter(rows), 0.0
    while lot := list(islice(remaining, _ROWS)):
        time.sleep(pause)
        started = time.monotonic()
        yield lot
        pause = min(time.monotonic() - started, _LONGEST_PAUSE)
