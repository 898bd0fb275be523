"""The runs of one to four symbols in a form, by which the wording of two responses is compared."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy  # It loads `scipy.sparse`, which most processes never need, on first use.

from clustering.engine.symbols import UniformForm
from scoring.engine.cache import BoundedCache

_LONGEST_RUN = 4
_MOST_SYMBOLS = 2000
_HASH_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 4
"""A highlight's place counts in stretches of this many code points."""
_START, _END = (code.to_bytes(4, "little") for code in (1, 2))


def runs_of(forms: Sequence[UniformForm], languages: Sequence[str]) -> Any:
    """A sparse row of unit length for each, with a column for each hashed run."""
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
    columns, counts = distinct & (2**_HASH_BITS - 1), np.diff(starts)
    content = np.repeat(counts**-0.5, counts), columns.astype(np.int32), starts.astype(np.int32)
    return scipy.sparse.csr_array(content, shape=(len(forms), 2**_HASH_BITS))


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
