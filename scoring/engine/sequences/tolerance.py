"""Choosing a tolerance from human scores, and judging one."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scoring.engine.sequences.scorer import is_within

_STANDARD_ERRORS = 2.4
"""Of a sign test, at about 1%. It takes at least six responses mended and none broken."""
_PLACES = 10_000


class RescueCase(NamedTuple):
    """A response that fails the strict rule, and that a person has scored."""

    delta: float
    """Infinite if no tolerance would rescue it."""
    is_true: bool


class RescueCounts(NamedTuple):
    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    @property
    def cases(self) -> int:
        return sum(self)

    @property
    def true(self) -> int:
        return self.true_positives + self.false_negatives

    @property
    def accuracy(self) -> float | None:
        return _share(self.true_positives + self.true_negatives, self.cases)

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.true)

    @property
    def true_negative_rate(self) -> float | None:
        return _share(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.true_positives, 2 * self.true_positives + self.false_positives + self.false_negatives)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def tally(cases: Iterable[RescueCase], tolerance: float | None) -> RescueCounts:
    counts = Counter((is_within(case.delta, tolerance), case.is_true) for case in cases)
    return RescueCounts(counts[True, True], counts[True, False], counts[False, True], counts[False, False])


def summed(tallies: Iterable[RescueCounts]) -> RescueCounts:
    return RescueCounts(*map(sum, zip(*tallies, strict=True)))


def learn_tolerance(cases: Iterable[RescueCase]) -> float | None:
    """The least cut with the most true less false positives. None if none rescues more rightly than wrongly.

    Where all false cases lie above the true ones, that is the largest Δ of a true one, as in the paper.
    """
    gains: Counter[float] = Counter()
    for case in cases:
        if case.delta < 1:
            gains[math.ceil(round(case.delta * _PLACES, 5)) / _PLACES] += 1 if case.is_true else -1
    best, most, gain = None, 0, 0
    for cut in sorted(gains):
        gain += gains[cut]
        if gain > most:
            best, most = cut, gain
    return best


def learn_by_language(cases: dict[str, list[RescueCase]]) -> tuple[float | None, dict[str, float]]:
    """One for the item, and one for each language in which its own does better by more than chance."""
    shared = learn_tolerance(case for own in cases.values() for case in own)
    learned = {}
    for language, own in cases.items():
        tolerance = learn_tolerance(own) or 0
        changed = [case for case in own if is_within(case.delta, tolerance) != is_within(case.delta, shared)]
        mended = sum(is_within(case.delta, tolerance) == case.is_true for case in changed)
        if changed and 2 * mended - len(changed) >= _STANDARD_ERRORS * math.sqrt(len(changed)):
            learned[language] = tolerance
    return shared, learned
