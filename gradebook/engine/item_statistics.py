"""Classical statistics of a test. Each takes a matrix with a row for each student and a column for each item."""

import math
from typing import NamedTuple

import numpy as np
import scipy  # It loads `scipy.stats`, which is slow, on first use.
from numpy.typing import NDArray

from scoring.engine.evaluation.resampling import Figure

Numbers = NDArray[np.float64]
"""A missing score is NaN."""
FEWEST_STUDENTS = 5
_TAIL = 0.025
_NO_VARIANCE = 1e-12
_UNKNOWN = Figure()


class ClassicalStatistics(NamedTuple):
    """All but the difficulties are of the students who have a score on every item that takes part."""

    difficulties: list[float | None]
    """Each item's mean score as a share of its scale, so that a high one is an easy item."""
    discriminations: list[Figure]
    takes_part: list[bool]
    """False for an item that has no weight, or no score for more than half of the students."""
    totals: Numbers
    reliability: Figure
    error: float | None
    """The standard error of measurement, in points of the total."""


def shares_of(scores: Numbers, lowest: Numbers, highest: Numbers) -> Numbers:
    """Puts every item on a scale from 0 to 1."""
    return (scores - lowest) / (highest - lowest)


def classical_statistics(scores: Numbers, lowest: Numbers, highest: Numbers, weights: Numbers) -> ClassicalStatistics:
    """Works out each item's difficulty and discrimination, and the reliability of the weighted total."""
    is_scored = ~np.isnan(scores)
    takes_part = (weights > 0) & is_scored.any(axis=0) & (2 * is_scored.sum(axis=0) >= len(scores))
    is_complete = is_scored[:, takes_part].all(axis=1) & takes_part.any()
    weighted = (scores * weights)[is_complete]
    totals = weighted[:, takes_part].sum(axis=1)
    reliability = cronbach_alpha(weighted[:, takes_part])
    return ClassicalStatistics(
        difficulties=[
            None if np.isnan(shares).all() else float(np.nanmean(shares))
            for shares in shares_of(scores, lowest, highest).T
        ],
        discriminations=[
            correlation(column, totals - column) if is_in else _UNKNOWN
            for column, is_in in zip(weighted.T, takes_part, strict=True)
        ],
        takes_part=[bool(is_in) for is_in in takes_part],
        totals=totals,
        reliability=reliability,
        error=None if reliability.value is None else _error_of(totals, reliability.value),
    )


def _error_of(totals: Numbers, reliability: float) -> float:
    return float(totals.std(ddof=1)) * math.sqrt(1 - min(max(reliability, 0), 1))


def correlation(one: Numbers, other: Numbers) -> Figure:
    """Gives Pearson's r with Fisher's 95% interval. It is undefined if either side is constant."""
    if len(one) < FEWEST_STUDENTS or min(one.var(), other.var()) < _NO_VARIANCE:
        return _UNKNOWN
    result = scipy.stats.pearsonr(one, other)
    interval = result.confidence_interval(1 - 2 * _TAIL)
    return Figure(float(result.statistic), float(interval.low), float(interval.high))


def cronbach_alpha(scores: Numbers) -> Figure:
    """Gives Cronbach's alpha with Feldt's 95% interval. No score may be missing."""
    students, items = scores.shape
    if students < FEWEST_STUDENTS or items < 2 or (variance := scores.sum(axis=1).var()) < _NO_VARIANCE:
        return _UNKNOWN
    alpha = float(items / (items - 1) * (1 - scores.var(axis=0).sum() / variance))
    ratios = scipy.stats.f.isf([_TAIL, 1 - _TAIL], students - 1, (students - 1) * (items - 1))
    return Figure(alpha, *(float(1 - (1 - alpha) * ratio) for ratio in ratios))
