"""Ranks candidate rules by what they say about the score."""

from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


def information_gain(present: Counts, totals: Counts) -> NDArray[np.float64]:
    """`present[c, k]` counts the responses at score k that have candidate c, of `totals[k]`."""
    return (_spread(totals[None, :]) - _spread(present) - _spread(totals - present)) / int(totals.sum())


def best_overall(present: Counts, totals: Counts, count: int) -> list[int]:
    return [int(index) for index in np.argsort(-information_gain(present, totals), kind="stable")[:count]]


def best_for_each_step(present: Counts, totals: Counts, count: int) -> list[int]:
    """Takes in turn the best for telling each score from the next, so that an easy step cannot fill the pool."""
    used = np.flatnonzero(totals)
    rankings = [best_overall(present, totals, count)]
    rankings += [
        best_overall(present[:, used[at : at + 2]], totals[used[at : at + 2]], count) for at in range(len(used) - 1)
    ]
    return [index for index in dict.fromkeys(chain(*zip_longest(*rankings))) if index is not None][:count]


def _spread(counts: Counts) -> NDArray[np.float64]:
    """Each row's entropy times its size."""
    sizes = counts.sum(axis=1)
    spread: NDArray[np.float64] = sizes * np.log2(np.maximum(sizes, 1))
    spread -= (counts * np.log2(np.maximum(counts, 1))).sum(axis=1)
    return spread.round(9)  # So that ties are ties on every machine.
