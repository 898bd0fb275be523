"""How alike two clusters are, as the kernel of a Gaussian process.

Most of it compares the representatives' texts: their runs of one to four symbols, their meaning if there is a sentence
model, and their key words if there are model answers. The rest lets ratings teach what holds for a whole item, such as
that rare or short answers earn less, or that the rubric can be trusted.
"""

import zlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clustering.engine.key_words import KeyWords
from clustering.engine.symbols import UniformForm
from scoring.engine.points import Score
from scoring.engine.sentence_model.model import Vectors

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
_MEANING = 0.65
_KEY_WORDS = 0.35
"""Each is its share of the comparison of texts, where it can be had."""
_SHARPNESS = 2.0
_DENIAL = 0.35
"""The share of their likeness that two texts lose if only one of them has a negation."""
_ALONE = 0.5
"""The share of the key words' part that holds even where the rest of the wording differs."""
_COVERAGE = 0.3
_CENTRALITY = 0.22
"""Right answers resemble each other, while wrong ones go wrong in many ways."""
_LEAST_SPREAD = 0.03


class Subject(NamedTuple):
    """A cluster, as the kernel sees it."""

    form: UniformForm
    language: str
    size: int
    rubric_score: Score | None = None
    text: str = ""
    is_model_answer: bool = False


class Likeness:
    def __init__(
        self,
        subjects: Sequence[Subject],
        vectors: Vectors | None = None,
        prompts: Mapping[str, UniformForm] | None = None,
    ) -> None:
        """`vectors` are the sentence model's, and `prompts` are by language."""
        self.subjects = subjects
        self.sizes = np.array([subject.size for subject in subjects], np.float64)
        self.is_model_answer = np.array([subject.is_model_answer for subject in subjects], np.bool_)
        self.languages = _numbered([subject.language for subject in subjects])
        self.variants = _numbered([subject.form.variant for subject in subjects])
        self.guards = _numbered([subject.form.guard for subject in subjects])
        self._is_negated = np.array([subject.form.is_negated for subject in subjects], np.bool_)
        self._rubric = np.array([subject.rubric_score for subject in subjects], np.float64)  # None becomes NaN.
        self._lengths = np.log1p([len(subject.form.symbols) for subject in subjects])
        # A cosine alone would let a telling word count for ever less, the more is written around it.
        self._heft = np.exp((self._lengths - np.median(self._lengths)) / 4)
        self._key_words = None
        if model_answers := np.flatnonzero(self.is_model_answer).tolist():
            self._key_words = KeyWords([subject.form for subject in subjects], model_answers, prompts or {})
        self._meanings = None if vectors is None else vectors.astype(np.float64)
        self._typicality = np.zeros(len(subjects))
        self.promise = np.zeros(len(subjects))
        """How much likelier than most each is to earn credit, before any rating. It is about -1 to 1."""
        for language in np.unique(self.languages):
            self._describe(np.flatnonzero(self.languages == language))

    def cosines(self, rows: Places, columns: Places) -> Iterator[tuple[Places, Floats]]:
        """Some rows at a time, so that neither the matrix nor all the runs are ever held whole."""
        theirs = self._runs(columns).T.tocsr()
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            yield block, (self._runs(block) @ theirs).toarray()

    def kernel(self, rows: Places, columns: Places, cosines: Floats | None = None) -> Floats:
        if cosines is None:
            cosines = np.vstack([block for _, block in self.cosines(rows, columns)])
        kernel = self.of_texts(rows, columns, cosines) + _SHARED
        for weight, kinds in ((_GUARD, self.guards), (_LANGUAGE, self.languages), (_RUBRIC, self._rubric)):
            kernel += weight * (kinds[rows, None] == kinds[columns])
        kernel += _LENGTH * np.exp(-0.5 * (self._lengths[rows, None] - self._lengths[columns]) ** 2)
        kernel += _TYPICALITY * np.outer(self._typicality[rows], self._typicality[columns])
        return kernel

    def of_texts(self, rows: Places, columns: Places, cosines: Floats) -> Floats:
        """The part of the kernel that compares what is said."""
        kernel: Floats = cosines * (1 + np.outer(self._heft[rows], self._heft[columns])) / 2
        if self._meanings is None and self._key_words is None:
            return kernel
        # Neither the sentence model nor a list of words gives a denial its due.
        denial = 1 - _DENIAL * (self._is_negated[rows, None] != self._is_negated[columns])
        if self._meanings is not None:
            meaning = np.exp(_SHARPNESS * (self._meanings[rows] @ self._meanings[columns].T - 1))
            kernel = (1 - _MEANING) * kernel + _MEANING * meaning * denial
        if self._key_words:
            kernel = (1 - _KEY_WORDS) * kernel + _KEY_WORDS * self._key_words.agreement(rows, columns) * (
                _ALONE * denial + (1 - _ALONE) * cosines
            )
        return kernel

    def diagonal(self, rows: Places) -> Floats:
        """Each one's kernel with itself."""
        share = (1 if self._meanings is None else 1 - _MEANING) * (1 - _KEY_WORDS if self._key_words else 1)
        diagonal: Floats = 1 + share * (self._heft[rows] ** 2 - 1) / 2
        return diagonal + _SELF + _TYPICALITY * self._typicality[rows] ** 2 + _RUBRIC * ~np.isnan(self._rubric[rows])

    def _describe(self, places: Places) -> None:
        """Compares the subjects of one language with what is usual in it."""
        answered = places[~self.is_model_answer[places]]
        landmarks = answered[np.argsort(-self.sizes[answered], kind="stable")[:_LANDMARKS]]
        weights = np.log1p(self.sizes[landmarks]) / np.log1p(self.sizes[landmarks[0]])
        nearness, centrality = np.hstack(
            [((block * weights).max(axis=1), block.mean(axis=1)) for _, block in self.cosines(places, landmarks)]
        )
        spread = nearness.std()
        self._typicality[places] = (nearness - nearness.mean()) / spread if spread > 1e-6 else 0
        if self._meanings is not None:
            # What all the answers to an item share says nothing of their scores.
            usual = self._meanings[answered].sum(axis=0) / (len(answered) + 1)
            centrality = self._meanings[places] @ usual
            centred = self._meanings[places] - usual
            self._meanings[places] = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        if self._key_words and len(answered) < len(places):
            for weight, values in ((_COVERAGE, self._key_words.coverage[places]), (_CENTRALITY, centrality)):
                among = values[~self.is_model_answer[places]]
                self.promise[places] += weight * ((values - among.mean()) / (among.std() + _LEAST_SPREAD)).clip(-3, 3)

    def _runs(self, rows: Places) -> Any:
        """A sparse row of unit length for each, with a column for each hashed run."""
        sequences = [_codes(self.subjects[row]) for row in rows]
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


def _numbered(names: Sequence[Hashable]) -> Places:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)
