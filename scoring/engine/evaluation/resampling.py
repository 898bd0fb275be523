"""The metrics on many bootstrap samples at once. Tests hold them equal to those of `scoring.engine.metrics`.

Responses with the same scores are interchangeable, so a sample is a count for each distinct row of scores, and its
cost does not grow with the number of responses. In every array, row 0 is the data itself. Undefined is NaN.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_FEWEST_FOR_AN_INTERVAL = 10
_DEFINED_SHARE = 0.95

Floats = NDArray[np.float64]
Row = TypeVar("Row", bound=Hashable)


@dataclass(frozen=True)
class Figure:
    """A value with its 95% percentile interval."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, draws: Floats, n: float = _FEWEST_FOR_AN_INTERVAL) -> Self:
        """It has no interval if it rests on very few responses, or is often undefined."""
        if np.isnan(draws[0]):
            return cls()
        defined = draws[1:][~np.isnan(draws[1:])]
        if n < _FEWEST_FOR_AN_INTERVAL or not len(defined) or len(defined) < _DEFINED_SHARE * (len(draws) - 1):
            return cls(float(draws[0]))
        return cls(float(draws[0]), *np.percentile(defined, [2.5, 97.5]).tolist())

    def __str__(self) -> str:
        return "undefined" if self.value is None else _written(self.value)

    @property
    def interval(self) -> str:
        return "" if self.low is None or self.high is None else f"{_written(self.low)} to {_written(self.high)}"

    @property
    def in_full(self) -> str:
        return f"{self} ({self.interval})" if self.interval else str(self)


def _written(value: float) -> str:
    return f"{value:z.3f}"


def resample(rows: Iterable[Row], seed: int = 0) -> tuple[list[Row], Floats]:
    """The distinct rows, and how often each is in each sample. The order of the rows makes no difference."""
    counts = Counter(rows)
    distinct = sorted(counts, key=repr)
    if not distinct:
        return [], np.zeros((1, 0))
    seen = np.array([counts[row] for row in distinct])
    drawn = np.random.default_rng(seed).multinomial(seen.sum(), seen / seen.sum(), RESAMPLES)
    return distinct, np.vstack([seen, drawn]).astype(np.float64)


def column(scores: Iterable[int | None]) -> Floats:
    return np.array([np.nan if score is None else score for score in scores], np.float64)


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Undefined unless the bottom is positive."""
    quotient: Floats = np.divide(top, bottom, out=np.full(len(bottom), np.nan), where=bottom > 0)
    return quotient


class Samples:
    """Agreement of `other` with `human`, over the rows that have both."""

    def __init__(self, human: Floats, other: Floats, weights: Floats) -> None:
        both = ~np.isnan(human + other)
        self.human, self.other, self.weights = human[both], other[both], weights[:, both]
        self.n: Floats = self.weights.sum(axis=1)

    def figure(self, draws: Floats) -> Figure:
        return Figure.of(draws, self.n[0])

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
        return self.mean(abs(self.other - self.human) <= 1)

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
        """N² times the covariance. Whole numbers near zero are exact as floats, so a constant gives just zero."""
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
