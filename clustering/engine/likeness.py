"""How alike two clusters are, as the kernel of a Gaussian process.

Most of it is the cosine of the representatives' runs of one to four symbols. The rest lets ratings teach what holds
for a whole item, such as that rare or short answers earn less, or that the rubric can be trusted.
"""

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.engine.symbols import UniformForm

Places = NDArray[np.intp]
Floats = NDArray[np.float64]

_LONGEST_RUN = 4
_MOST_SYMBOLS = 2000
_HASH_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 4
"""A highlight's place counts in stretches of this many code points."""
_LANDMARKS = 100
_ROWS_AT_ONCE = 1000
_SHARED, _GUARD, _LANGUAGE, _LENGTH, _TYPICALITY, _RUBRIC = 0.05, 0.1, 0.05, 0.1, 0.1, 0.5
_SELF = _SHARED + _GUARD + _LANGUAGE + _LENGTH


class Subject(NamedTuple):
    """A cluster, as the kernel sees it."""

    form: UniformForm
    language: str
    size: int
    rubric_score: int | None = None


class Likeness:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._subjects = subjects
        self.sizes = np.array([subject.size for subject in subjects], np.float64)
        self.languages = _numbered([subject.language for subject in subjects])
        self.guards = _numbered([subject.form.guard for subject in subjects])
        self._rubric = np.array([subject.rubric_score for subject in subjects], np.float64)  # None becomes NaN.
        self._lengths = np.log1p([len(subject.form.symbols) for subject in subjects])
        # A cosine alone would let a telling word count for ever less, the more is written around it.
        self._heft = np.exp((self._lengths - np.median(self._lengths)) / 4)
        self._typicality = np.zeros(len(subjects))
        for language in np.unique(self.languages):
            own = np.flatnonzero(self.languages == language)
            self._typicality[own] = self._typicality_of(own)

    def cosines(self, rows: Places, columns: Places) -> Iterator[tuple[Places, Floats]]:
        """Some rows at a time, so that neither the matrix nor all the runs are ever held whole."""
        theirs = self._runs(columns).T.tocsr()
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            yield block, (self._runs(block) @ theirs).toarray()

    def kernel(self, rows: Places, columns: Places, cosines: Floats | None = None) -> Floats:
        if cosines is None:
            cosines = np.vstack([block for _, block in self.cosines(rows, columns)])
        kernel: Floats = cosines * (1 + np.outer(self._heft[rows], self._heft[columns])) / 2 + _SHARED
        for weight, kinds in ((_GUARD, self.guards), (_LANGUAGE, self.languages), (_RUBRIC, self._rubric)):
            kernel += weight * (kinds[rows, None] == kinds[columns])
        kernel += _LENGTH * np.exp(-0.5 * (self._lengths[rows, None] - self._lengths[columns]) ** 2)
        kernel += _TYPICALITY * np.outer(self._typicality[rows], self._typicality[columns])
        return kernel

    def diagonal(self, rows: Places) -> Floats:
        own: Floats = (1 + self._heft[rows] ** 2) / 2 + _SELF + _TYPICALITY * self._typicality[rows] ** 2
        own += _RUBRIC * ~np.isnan(self._rubric[rows])
        return own

    def _typicality_of(self, own: Places) -> Floats:
        """How near each is to a common answer in its language, in standard deviations."""
        landmarks = own[np.argsort(-self.sizes[own], kind="stable")[:_LANDMARKS]]
        weights = np.log1p(self.sizes[landmarks]) / np.log1p(self.sizes[landmarks[0]])
        nearness = np.concatenate([(block * weights).max(axis=1) for _, block in self.cosines(own, landmarks)])
        spread = nearness.std()
        return (nearness - nearness.mean()) / spread if spread > 1e-6 else np.zeros(len(own))

    def _runs(self, rows: Places) -> Any:
        """A sparse row of unit length for each, with a column for each hashed run."""
        sequences = [_codes(self._subjects[row]) for row in rows]
        codes = np.fromiter(chain.from_iterable(sequences), np.uint64)
        owners = np.repeat(np.arange(len(rows), dtype=np.uint64), [len(sequence) for sequence in sequences])
        hashes, cells = np.zeros(len(codes), np.uint64), []
        for extra in range(_LONGEST_RUN):
            hashes = (hashes[: len(codes) - extra] ^ codes[extra:]) * _MIXER
            is_whole = owners[: len(hashes)] == owners[extra:]
            cells.append((owners[extra:] << _HASH_BITS | hashes >> (64 - _HASH_BITS))[is_whole])
        ordered = np.sort(np.concatenate(cells)).astype(np.int64)
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        counts = np.bincount(distinct >> _HASH_BITS)
        content = np.repeat(counts**-0.5, counts), distinct % 2**_HASH_BITS, np.concatenate([[0], counts.cumsum()])
        return csr_array(content, shape=(len(rows), 2**_HASH_BITS))


def _codes(subject: Subject) -> list[int]:
    """The symbols between two ends, and then for a highlight the stretches of the stimulus that it covers."""
    stretches = (
        f"{subject.language} {at}"
        for start, end in subject.form.spans
        for at in range(start // _STRETCH, min(end, start + _MOST_SYMBOLS) // _STRETCH + 1)
    )
    return [1, *map(_code, subject.form.symbols[:_MOST_SYMBOLS]), 2, *map(_code, stretches)]


@lru_cache(maxsize=65_536)
def _code(symbol: str) -> int:
    """The same in every process, which `hash` is not."""
    return zlib.crc32(symbol.encode(errors="surrogatepass"))


def _numbered(names: list[str]) -> Places:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)
