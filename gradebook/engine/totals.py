"""Adds up a student's scores. Pages, the API, files and `mpt totals` all come here."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from scoring.engine.points import Score, as_score

_PLACES = 6


class Repeats(StrEnum):
    """Which score counts where a student has several responses to one item."""

    AGREED = "agreed"
    FIRST = "first"
    LAST = "last"
    HIGHEST = "highest"

    @property
    def wording(self) -> str:
        return "none, unless they all agree" if self is Repeats.AGREED else f"the {self}"


class Total(NamedTuple):
    """A student's weighted sum, and how many of the items that count have no score."""

    points: Score | None
    """None if no item has a score."""
    missing: int


def counted_place(scores: Sequence[Score | None], repeats: Repeats) -> int | None:
    """Says which of a student's scores for one item counts. Gives None if that cannot be told."""
    if not scores:
        return None
    if repeats is Repeats.FIRST:
        return 0
    if repeats is Repeats.LAST or len(set(scores)) == 1:
        return len(scores) - 1
    known = [score for score in scores if score is not None]
    # A response that has no score yet may turn out to be the highest.
    if repeats is Repeats.HIGHEST and len(known) == len(scores):
        return scores.index(max(known))
    return None


def total_of(scores: Sequence[Score | None], weights: Sequence[float]) -> Total:
    """Multiplies each score by its item's weight, and adds them up. An item of weight 0 is left out."""
    counted = [(score, weight) for score, weight in zip(scores, weights, strict=True) if weight]
    parts = [score * weight for score, weight in counted if score is not None]
    return Total(as_score(round(math.fsum(parts), _PLACES)) if parts else None, len(counted) - len(parts))


def percent_of(points: Score | None, most: Score) -> Score | None:
    """Gives the points as a percentage of the most that can be had, to two places."""
    return None if points is None or most <= 0 else as_score(round(100 * points / most, 2))
