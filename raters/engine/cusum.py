"""The sequential test that pauses a rater: Page's cumulative sum (CUSUM) of agreements and misses.

A miss raises the rater's balance by some whole steps, and an agreement lowers it by one, but never below 0. The ratio
of the two is that of the evidence which each gives for a poor rater against a good one. The limit is the lowest at
which a good rater is seldom paused, and is worked out exactly, since the balance is a small Markov chain.
"""

from collections.abc import Iterable
from functools import cache
from itertools import count
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

POOR_ERRORS = {0.02: 0.15, 0.04: 0.2, 0.1: 0.3, 0.15: 0.4, 0.2: 0.5}
"""For each error rate of a good rater that an owner can choose, the rate that the test is made to catch soonest."""
LONG_RUN = 1000
MOST_FALSE_PAUSES = 0.01
"""The chance that a good rater is paused at some time in a long run of checks."""


class SequentialTest(NamedTuple):
    miss_step: int
    limit: int

    def balances(self, agreements: Iterable[bool]) -> list[int]:
        """Gives the balance after each check."""
        balances = [0]
        for is_agreed in agreements:
            balances.append(max(balances[-1] - 1, 0) if is_agreed else balances[-1] + self.miss_step)
        return balances[1:]

    def chance_of_pause(self, error: float, checks: int = LONG_RUN) -> float:
        """Gives the chance that a rater with this error rate is paused within so many checks."""
        return float(1 - np.linalg.matrix_power(self._moves(error), checks)[0].sum())

    def mean_checks(self, error: float) -> float:
        """Gives how many checks it takes, on average, to pause a rater with this error rate."""
        return float(np.linalg.solve(np.eye(self.limit) - self._moves(error), np.ones(self.limit))[0])

    def _moves(self, error: float) -> NDArray[np.float64]:
        """The chance of going from each balance below the limit to each other."""
        moves = (1 - error) * np.eye(self.limit, k=-1) + error * np.eye(self.limit, k=self.miss_step)
        moves[0, 0] = 1 - error
        return moves


@cache
def sequential_test(good_error: float) -> SequentialTest:
    """Designs the test for the nearest error rate in `POOR_ERRORS`."""
    good = min(POOR_ERRORS, key=lambda error: abs(error - good_error))
    poor = POOR_ERRORS[good]
    miss_step = round(log(poor / good) / log((1 - good) / (1 - poor)))
    tests = (SequentialTest(miss_step, limit) for limit in count(1))
    return next(test for test in tests if test.chance_of_pause(good) < MOST_FALSE_PAUSES)


def last_good_check(balances: list[int]) -> int | None:
    """Gives the place of the last check after which nothing stood against the rater. The lapse likely began there."""
    return max((place for place, balance in enumerate(balances) if balance == 0), default=None)
