"""Sets of responses, and the lists from which an index makes them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
"""A set of responses, with one place for each. A mask is never changed once it has been handed on."""


class Shortlist(NamedTuple):
    """What an index knows of a rule. No response outside these two sets has it."""

    sure: Mask
    maybe: Mask


class Postings:
    """The responses that have each term."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._rows: dict[Hashable, array[int]] = defaultdict(partial(array, "i"))

    def add(self, row: int, terms: Iterable[Hashable]) -> None:
        for term in terms:
            self._rows[term].append(row)

    def any_of(self, terms: Iterable[Hashable]) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[np.frombuffer(b"".join([self._rows[term] for term in terms if term in self._rows]), np.intc)] = True
        return mask

    def all_of(self, terms: Iterable[Hashable]) -> Mask:
        mask = np.ones(self.size, np.bool_)
        for term in terms:
            mask &= self.any_of([term])
        return mask


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))
