"""The runs of one to four symbols in a form, by which the wording of two responses is compared."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # It loads `scipy.sparse`, which most processes never need, on first use.
from numpy.typing import NDArray

from clustering.engine.symbols import UniformForm
from scoring.engine.cache import BoundedCache

_LONGEST_RUN = 4
_MOST_SYMBOLS = 2000
_HASH_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 4
"""A highlight's place counts in stretches of this many code points."""
_START, _END = (code.to_bytes(4, "little") for code in (1, 2))
_COMMON_SHARE = 0.05
_MOST_COMMON = 3000


def runs_of(forms: Sequence[UniformForm], languages: Sequence[str]) -> Any:
    """A sparse row for each, with a 1 in the column of each hashed run that it has."""
    sequences = list(map(_codes, forms, languages))
    codes = np.frombuffer(b"".join(sequences), "<u4").astype(np.uint64)
    owners = np.repeat(np.arange(len(forms), dtype=np.uint64), [len(sequence) // 4 for sequence in sequences])
    hashes, cells = np.zeros(len(codes), np.uint64), []
    for extra in range(_LONGEST_RUN):
        hashes = (hashes[: len(codes) - extra] ^ codes[extra:]) * _MIXER
        is_whole = owners[: len(hashes)] == owners[extra:]
        cells.append((owners[extra:] << _HASH_BITS | hashes >> (64 - _HASH_BITS))[is_whole])
    # The narrowest type that holds them is the quickest to sort.
    ordered = np.sort(np.concatenate(cells).astype(np.min_scalar_type(len(forms) << _HASH_BITS)))
    distinct = ordered[np.concatenate([[True], ordered[1:] != ordered[:-1]])]
    starts = np.searchsorted(distinct >> _HASH_BITS, np.arange(len(forms) + 1, dtype=distinct.dtype))
    columns = distinct & (2**_HASH_BITS - 1)
    content = np.ones(len(distinct), np.float32), columns.astype(np.int32), starts.astype(np.int32)
    return scipy.sparse.csr_array(content, shape=(len(forms), 2**_HASH_BITS))


class RunIndex:
    """Compares the runs of any forms with those of some fixed ones. Both are given as `runs_of` makes them.

    Nearly all the runs that two forms share are among a few common ones. Those are counted by a dense product, which
    is many times as quick as a sparse one.
    """

    def __init__(self, runs: Any) -> None:
        self._weights = _weights(runs)
        uses = np.bincount(runs.indices, minlength=runs.shape[1])
        common = np.flatnonzero(uses > _COMMON_SHARE * runs.shape[0])
        common = common[np.argsort(-uses[common])[:_MOST_COMMON]]
        self._width = len(common)
        self._columns = np.full(runs.shape[1], self._width, np.int32)
        """Of each run in the dense matrix. The rare ones share a last column, which is cut off."""
        self._columns[common] = np.arange(self._width)
        self._common = self._dense(runs).T
        rare = runs.copy()
        rare.data[self._columns[rare.indices] < self._width] = 0
        rare.eliminate_zeros()
        self._rare = rare.T.tocsr()

    def cosines(self, runs: Any) -> NDArray[np.float64]:
        """A row for each of these forms, and a column for each of the fixed ones."""
        shared = self._dense(runs) @ self._common
        shared += (runs @ self._rare).toarray()
        cosines: NDArray[np.float64] = np.outer(_weights(runs), self._weights)
        cosines *= shared
        return cosines

    def _dense(self, runs: Any) -> NDArray[np.float32]:
        content = runs.data, self._columns[runs.indices], runs.indptr
        dense: NDArray[np.float32] = scipy.sparse.csr_array(content, shape=(runs.shape[0], self._width + 1)).toarray()
        return dense[:, : self._width]


def _weights(runs: Any) -> NDArray[np.float64]:
    """What gives each row a length of 1."""
    weights: NDArray[np.float64] = np.diff(runs.indptr) ** -0.5
    return weights


def _codes(form: UniformForm, language: str) -> bytes:
    """The symbols between two ends, and then for a highlight the stretches of the stimulus that it covers."""
    stretches = [
        f"{language} {at}"
        for start, end in form.spans
        for at in range(start // _STRETCH, min(end, start + _MOST_SYMBOLS) // _STRETCH + 1)
    ]
    code_of = _known_codes.__getitem__
    return b"".join([_START, *map(code_of, form.symbols[:_MOST_SYMBOLS]), _END, *map(code_of, stretches)])


def _code(symbol: str) -> bytes:
    """Four bytes that are the same in every process, which `hash` is not."""
    return zlib.crc32(symbol.encode(errors="surrogatepass")).to_bytes(4, "little")


_known_codes = BoundedCache(_code, 65_536)
