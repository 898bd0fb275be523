"""Bootstrap samples, and the intervals that they give. In every array, row 0 is the data itself."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from scoring.engine.evaluation.metrics import Floats

RESAMPLES = 1000
_FEWEST_FOR_AN_INTERVAL = 10
_DEFINED_SHARE = 0.95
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
