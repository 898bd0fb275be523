"""The NDissimilarity of Sukkarieh, von Davier and Yamamoto (2012), on sequences spelled by an `Alphabet`.

It is (|a| + |b| − 2·LCS) / (|a| + |b|), which rapidfuzz calls the normalised Indel distance.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

_CELLS_AT_ONCE = 250_000
_CELLS_FOR_A_THREAD = 20_000


def distances(rows: Sequence[str], columns: Sequence[str], reach: float = 1, cores: int = 1) -> NDArray[np.float64]:
    """The matrix of NDissimilarities. Past `reach` it holds 1."""
    # Rounding must not put a pair that is just on the bound beyond it.
    cutoff = min(reach + 1e-7, 1)
    workers = _workers(len(rows) * len(columns), cores)
    return process.cdist(
        rows, columns, scorer=Indel.normalized_distance, score_cutoff=cutoff, dtype=np.float64, workers=workers
    )


def distance_blocks(
    rows: Sequence[str], columns: Sequence[str], reach: float, cores: int = 1
) -> Iterator[NDArray[np.float32]]:
    """The matrix of NDissimilarities, some rows at a time so that it is never held whole. Past `reach` it holds 1."""
    height = max(_CELLS_AT_ONCE // max(len(columns), 1), 1)
    for top in range(0, len(rows), height):
        yield process.cdist(
            rows[top : top + height],
            columns,
            scorer=Indel.normalized_distance,
            score_cutoff=reach,
            dtype=np.float32,
            workers=_workers(min(height, len(rows) - top) * len(columns), cores),
        )


def distances_among(spellings: Sequence[str], reach: float) -> NDArray[np.float32]:
    """The same matrix whole, for one list with itself. rapidfuzz then works out only half of it."""
    return process.cdist(spellings, spellings, scorer=Indel.normalized_distance, score_cutoff=reach, dtype=np.float32)


def _workers(cells: int, cores: int) -> int:
    return max(min(cores, cells // _CELLS_FOR_A_THREAD), 1)
