"""Agreement between human and machine scores, under the names and formulas of RSMTool.

Every function gives None where its figure is undefined. Scores of 0 are kept, and SMD uses the human SD.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

Scores = Sequence[int]


class Confusion:
    """How many responses have each pair of a human and a machine score. The figures depend on nothing else."""

    def __init__(self, counts: Mapping[tuple[int, int], int]) -> None:
        self.counts = Counter({pair: count for pair, count in counts.items() if count})
        self.n = self.counts.total()
        self._human: Counter[int] = Counter()
        self._machine: Counter[int] = Counter()
        for (human, machine), count in self.counts.items():
            self._human[human] += count
            self._machine[machine] += count
        self._agreed = sum(self.counts[point, point] for point in self._human)
        self._shift = sum((machine - human) * count for (human, machine), count in self.counts.items())

    @classmethod
    def of(cls, human: Scores, machine: Scores) -> Self:
        return cls(Counter(zip(human, machine, strict=True)))

    @property
    def accuracy(self) -> float | None:
        return _ratio(self._agreed, self.n)

    @property
    def uar(self) -> float | None:
        """Unweighted average recall, over the score points that humans gave."""
        return fmean(self.counts[point, point] / count for point, count in self._human.items()) if self.n else None

    @property
    def kappa(self) -> float | None:
        by_chance = sum(count * self._machine[point] for point, count in self._human.items())
        return _ratio(self.n * self._agreed - by_chance, self.n**2 - by_chance)

    @property
    def qwk(self) -> float | None:
        return _ratio(2 * self._comoment(0, 1), self._comoment(0, 0) + self._comoment(1, 1) + self._shift**2)

    @property
    def r(self) -> float | None:
        return _ratio(self._comoment(0, 1), math.sqrt(self._comoment(0, 0) * self._comoment(1, 1)))

    @property
    def smd(self) -> float | None:
        if self.n < 2:
            return None
        return _ratio(self._shift / self.n, math.sqrt(self._comoment(0, 0) / (self.n * (self.n - 1))))

    def agreement(self, unscored: int = 0) -> "Agreement":
        """Without the figures that need second ratings."""
        return Agreement(self.n, unscored, self.accuracy, self.uar, self.kappa, self.qwk, self.r, self.smd, None, None)

    def _comoment(self, left: int, right: int) -> int:
        """N² times the covariance of two sides, 0 being the human's. In whole numbers, a constant gives just zero."""
        sums = [sum(pair[side] * count for pair, count in self.counts.items()) for side in (left, right)]
        return self.n * sum(pair[left] * pair[right] * count for pair, count in self.counts.items()) - math.prod(sums)


def accuracy(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).accuracy


def uar(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).uar


def kappa(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).kappa


def qwk(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).qwk


def pearson(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).r


def smd(human: Scores, machine: Scores) -> float | None:
    return Confusion.of(human, machine).smd


def prmse(ratings: Sequence[Scores], machine: Scores) -> float | None:
    """Proportional reduction in mean squared error against true scores. Needs some double-scored responses."""
    count, total = len(ratings), sum(map(len, ratings))
    if count < 2 or total == count:
        return None
    means = [fmean(own) for own in ratings]
    grand_mean = sum(map(sum, ratings)) / total
    rows = list(zip(ratings, means, machine, strict=True))
    error = sum((rating - mean) ** 2 for own, mean, _ in rows for rating in own) / (total - count)
    between = sum(len(own) * (mean - grand_mean) ** 2 for own, mean, _ in rows)
    true_variance = (between - (count - 1) * error) / (total - sum(len(own) ** 2 for own in ratings) / total)
    true_error = (sum(len(own) * (mean - score) ** 2 for own, mean, score in rows) - count * error) / total
    return 1 - true_error / true_variance if true_variance > 0 else None


@dataclass(frozen=True)
class Agreement:
    n: int
    """Responses with both a human and a machine score. The figures are over these."""
    unscored: int
    """Responses with a human score and no machine score."""
    accuracy: float | None
    uar: float | None
    kappa: float | None
    qwk: float | None
    r: float | None
    smd: float | None
    human_qwk: float | None
    prmse: float | None


def agreement(
    human: Sequence[int | None], machine: Sequence[int | None], second: Sequence[int | None] | None = None
) -> Agreement:
    rated = [row for row in zip(human, machine, second or [None] * len(human), strict=True) if row[0] is not None]
    rows = [(h, m, h2) for h, m, h2 in rated if h is not None and m is not None]
    first, scores = [row[0] for row in rows], [row[1] for row in rows]
    double = [(h, h2) for h, _, h2 in rated if h is not None and h2 is not None]
    return replace(
        Confusion.of(first, scores).agreement(unscored=len(rated) - len(rows)),
        human_qwk=qwk([pair[0] for pair in double], [pair[1] for pair in double]),
        prmse=prmse([(h,) if h2 is None else (h, h2) for h, _, h2 in rows], scores),
    )


def _ratio(top: float, bottom: float) -> float | None:
    return top / bottom if bottom else None
