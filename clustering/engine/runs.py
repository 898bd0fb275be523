"""The runs of one to four symbols in a form, by which the wording of two responses is compared."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from clustering.engine.symbols import UniformForm

_LONGEST_RUN = 4
_MOST_SYMBOLS = 2000
_HASH_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 4
"""A highlight's place counts in stretches of this many code points."""


def runs_of(forms: Sequence[UniformForm], languages: Sequence[str]) -> Any:
    """A sparse row of unit length for each, with a column for each hashed run."""
    sequences = list(map(_codes, forms, languages))
    codes = np.fromiter(chain.from_iterable(sequences), np.uint64)
    owners = np.repeat(np.arange(len(forms), dtype=np.uint64), [len(sequence) for sequence in sequences])
    hashes, cells = np.zeros(len(codes), np.uint64), []
    for extra in range(_LONGEST_RUN):
        hashes = (hashes[: len(codes) - extra] ^ codes[extra:]) * _MIXER
        is_whole = owners[: len(hashes)] == owners[extra:]
        cells.append((owners[extra:] << _HASH_BITS | hashes >> (64 - _HASH_BITS))[is_whole])
    ordered = np.sort(np.concatenate(cells)).astype(np.int64)
    distinct = ordered[np.diff(ordered, prepend=-1) > 0]
    counts = np.bincount(distinct >> _HASH_BITS)
    content = np.repeat(counts**-0.5, counts), distinct % 2**_HASH_BITS, np.concatenate([[0], counts.cumsum()])
    return csr_array(content, shape=(len(forms), 2**_HASH_BITS))


def _codes(form: UniformForm, language: str) -> list[int]:
    """The symbols between two ends, and then for a highlight the stretches of the stimulus that it covers."""
    stretches = (
        f"{language} {at}"
        for start, end in form.spans
        for at in range(start // _STRETCH, min(end, start + _MOST_SYMBOLS) // _STRETCH + 1)
    )
    return [1, *map(_code, form.symbols[:_MOST_SYMBOLS]), 2, *map(_code, stretches)]


@lru_cache(maxsize=65_536)
def _code(symbol: str) -> int:
    """The same in every process, which `hash` is not."""
    return zlib.crc32(symbol.encode(errors="surrogatepass"))
