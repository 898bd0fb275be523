"""Shows how far a long command has got: on standard error, only to a terminal, and only after a second."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import TypeVar

from scoring.jobs.cores import map_when_long

Row = TypeVar("Row")
Done = TypeVar("Done")
DELAY_SECONDS = 1.0
_REDRAW_SECONDS = 0.5


def _has_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def counted(rows: Iterable[Row], name: str = "Reading", total: int | None = None) -> Iterable[Row]:
    """The same rows, which are counted as they are taken."""
    if not _has_terminal():
        return rows
    from tqdm import tqdm  # Only a terminal has need of it.

    return tqdm(rows, desc=name, total=total, unit=" responses", leave=False, delay=DELAY_SECONDS)


def map_with_progress(name: str, cores: int, work: Callable[[Row], Done], rows: Sequence[Row]) -> Iterable[Done]:
    """`map_when_long`, with its results counted."""
    return counted(map_when_long(work, rows, cores), name, len(rows))


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Shows its name and the time so far. With a `total`, it shows the share that the function it gives is told of."""
    if not _has_terminal():
        yield lambda done: None
        return
    from tqdm import tqdm

    look = "{desc} {percentage:3.0f}%|{bar}| {elapsed}" if total else "{desc} {elapsed}"
    with tqdm(total=total, desc=name, bar_format=look, leave=False, delay=DELAY_SECONDS, miniters=0) as bar:
        ended = Event()

        def redraw() -> None:
            while not ended.wait(_REDRAW_SECONDS):
                bar.update(0)

        drawing = Thread(target=redraw, daemon=True)
        drawing.start()
        try:
            yield bar.update
        finally:
            ended.set()
            drawing.join()
