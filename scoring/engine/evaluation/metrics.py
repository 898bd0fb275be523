"""Agreement between human and machine scores, under the names and formulas of RSMTool.

Scores of 0 are kept, and SMD uses the human SD. Responses with the same scores are interchangeable, so the data is a
count for each distinct row of scores. Each metric is worked out for many such counts at once, as resampling needs.
In arrays, a figure that is undefined is NaN.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.engine.points import Score

Floats = NDArray[np.float64]


def column(scores: Iterable[Score | None]) -> Floats:
    return np.array([np.nan if score is None else score for score in scores], np.float64)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Undefined unless the bottom is positive."""
    quotient: Floats = np.divide(top, bottom, out=np.full(len(bottom), np.nan), where=bottom > 0)
    return quotient


class Samples:
    """Agreement of `other` with `human`, over the rows that have both. Adjacent scores are a `step` apart."""

    def __init__(self, human: Floats, other: Floats, weights: Floats, step: Score = 1) -> None:
        self.step = step
        both = ~np.isnan(human + other)
        self.human, self.other, self.weights = human[both], other[both], weights[:, both]
        self.n: Floats = self.weights.sum(axis=1)

    def mean(self, values: NDArray[Any]) -> Floats:
        return ratio(self.weights @ values, self.n)

    def sd(self, scores: Floats) -> Floats:
        return np.sqrt(ratio(self._comoment(scores, scores), self.n * (self.n - 1)))

    def recall(self, point: float) -> Floats:
        return ratio(self.weights @ ((self.human == point) & self._agrees), self.weights @ (self.human == point))

    def precision(self, point: float) -> Floats:
        return ratio(self.weights @ ((self.other == point) & self._agrees), self.weights @ (self.other == point))

    @property
    def accuracy(self) -> Floats:
        return self.mean(self._agrees)

    @property
    def adjacent(self) -> Floats:
        return self.mean(abs(self.other - self.human) <= self.step)

    @property
    def uar(self) -> Floats:
        recalls = np.array([self.recall(point) for point in np.unique(self.human)]).reshape(-1, len(self.n))
        return ratio(np.nansum(recalls, axis=0), (~np.isnan(recalls)).sum(axis=0))

    @property
    def kappa(self) -> Floats:
        points = np.unique(self.human)
        margins = [self.weights @ (side[:, None] == points) for side in (self.human, self.other)]
        by_chance = (margins[0] * margins[1]).sum(axis=1)
        return ratio(self.n * (self.weights @ self._agrees) - by_chance, self.n**2 - by_chance)

    @property
    def qwk(self) -> Floats:
        spread = self._comoment(self.human, self.human) + self._comoment(self.other, self.other)
        shift = self.weights @ (self.other - self.human)
        return ratio(2 * self._comoment(self.human, self.other), spread + shift**2)

    @property
    def r(self) -> Floats:
        spread = self._comoment(self.human, self.human) * self._comoment(self.other, self.other)
        return ratio(self._comoment(self.human, self.other), np.sqrt(spread))

    @property
    def smd(self) -> Floats:
        return ratio(self.mean(self.other - self.human), self.sd(self.human))

    @property
    def pooled_smd(self) -> Floats:
        pooled = np.sqrt((self.sd(self.human) ** 2 + self.sd(self.other) ** 2) / 2)
        return ratio(self.mean(self.other - self.human), pooled)

    @property
    def mse(self) -> Floats:
        return self.mean((self.other - self.human) ** 2)

    @property
    def r2(self) -> Floats:
        return 1 - ratio(self.mse * self.n**2, self._comoment(self.human, self.human))

    @cached_property
    def _agrees(self) -> NDArray[np.bool_]:
        return np.asarray(self.human == self.other)

    def _comoment(self, left: Floats, right: Floats) -> Floats:
        """N² times the covariance. Scores near zero are exact as floats, so a constant gives just zero."""
        left, right = left - left[:1], right - right[:1]
        return np.asarray(self.n * (self.weights @ (left * right)) - (self.weights @ left) * (self.weights @ right))


def true_scores(first: Floats, second: Floats, machine: Floats, weights: Floats) -> dict[str, Floats]:
    """PRMSE and its parts, over the rows with a machine score. `second` is NaN where there is only one rating."""
    scored = ~np.isnan(machine)
    first, second, machine, weights = first[scored], second[scored], machine[scored], weights[:, scored]
    is_double = ~np.isnan(second)
    second = np.where(is_double, second, first)
    ratings, means = 1.0 + is_double, (first + second) / 2
    n, total = weights.sum(axis=1), weights @ ratings
    error = ratio(weights @ ((first - second) ** 2 / 2), total - n)
    centred = means - means[:1]
    between = weights @ (ratings * centred**2) - ratio((weights @ (ratings * centred)) ** 2, total)
    # Rounded, so that a variance which is zero on paper is not left a hair above it.
    variance = ratio(between - (n - 1) * error, total - ratio(weights @ ratings**2, total)).round(12)
    mse = ratio(weights @ (ratings * (means - machine) ** 2) - n * error, total)
    return {"prmse": 1 - ratio(mse, variance), "error_variance": error, "true_variance": variance, "true_mse": mse}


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
    human: Sequence[Score | None], machine: Sequence[Score | None], second: Sequence[Score | None] | None = None
) -> Agreement:
    """The usual figures of some scores. One that is undefined is None."""
    return agreement_of_counts(Counter(zip(human, machine, second or [None] * len(human), strict=True)))


def agreement_of_counts(counts: Mapping[tuple[Score | None, Score | None, Score | None], int]) -> Agreement:
    """The same, from how many responses have each human, machine and second score."""
    rated = {row: count for row, count in counts.items() if row[0] is not None}
    human, machine, second = (column(row[side] for row in rated) for side in range(3))
    weights = np.array([list(rated.values())], np.float64)
    scored = Samples(human, machine, weights)
    figures = {name: getattr(scored, name) for name in ("accuracy", "uar", "kappa", "qwk", "r", "smd")}
    figures["human_qwk"] = Samples(human, second, weights).qwk
    figures["prmse"] = true_scores(human, second, machine, weights)["prmse"]
    n = int(scored.n[0])
    values = {name: None if np.isnan(figure[0]) else float(figure[0]) for name, figure in figures.items()}
    return Agreement(n, sum(rated.values()) - n, **values)
