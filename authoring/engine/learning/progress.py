"""Tells a caller how far long work has come."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Entry = TypeVar("Entry")
Progress = Callable[[float], None]
"""Hears of the share that is done. It may raise, to stop the work."""
_EVERY = 50


def ignore_progress(done: float) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a piece of the work that runs from one share of it to another."""
    return lambda done: progress(start + done * (end - start))


def counted(entries: Sequence[Entry], progress: Progress) -> Iterator[Entry]:
    for number, entry in enumerate(entries):
        if number % _EVERY == 0:
            progress(number / len(entries))
        yield entry
