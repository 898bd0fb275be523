"""A rater's agreement, severity and pace, in all and in each period."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from statistics import fmean, median
from typing import NamedTuple


class ComparedScore(NamedTuple):
    """A rater's score beside the agreed score, or beside another rater's."""

    at: datetime
    is_agreed: bool
    difference: float
    """In points. It is negative where the rater gave less."""


class TimedTask(NamedTuple):
    at: datetime
    seconds: float


class Performance(NamedTuple):
    compared: int
    agreement: float | None
    severity: float | None
    """By how many points the rater's scores are lower, on average."""
    tasks: int
    seconds: float | None
    """The median for a task, which a break does not move."""


def performance(scores: Sequence[ComparedScore], tasks: Sequence[TimedTask]) -> Performance:
    """Sums up some of a rater's work."""
    return Performance(
        compared=len(scores),
        agreement=fmean(score.is_agreed for score in scores) if scores else None,
        severity=0 - fmean(score.difference for score in scores) if scores else None,
        tasks=len(tasks),
        seconds=median(task.seconds for task in tasks) if tasks else None,
    )


def period_for(times: Iterable[datetime]) -> str:
    """Gives "hour", "day" or "week", whichever divides these times into a readable number of periods."""
    known = list(times)
    span = max(known) - min(known) if known else timedelta()
    return "hour" if span < timedelta(days=2) else "day" if span < timedelta(days=60) else "week"


def by_period(scores: Sequence[ComparedScore], tasks: Sequence[TimedTask], period: str) -> dict[datetime, Performance]:
    """Gives the performance in each period that has any work, by its start, in order."""
    periods: dict[datetime, tuple[list[ComparedScore], list[TimedTask]]] = defaultdict(lambda: ([], []))
    for score in scores:
        periods[_start_of(score.at, period)][0].append(score)
    for task in tasks:
        periods[_start_of(task.at, period)][1].append(task)
    return {start: performance(*periods[start]) for start in sorted(periods)}


def _start_of(at: datetime, period: str) -> datetime:
    start = at.replace(hour=at.hour if period == "hour" else 0, minute=0, second=0, microsecond=0)
    return start - timedelta(days=start.weekday()) if period == "week" else start
