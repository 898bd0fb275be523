"""Fits the weights of neighbouring words: how much more often they stand together than shuffling would put them."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.engine.word_order.words import END, START, Piece, WordKinds, neighbours

FEWEST_WRITERS = 3
"""A word or a pair of words is stored only if this many students wrote it."""
_MOST_WORDS = 400
_ROUNDS = 4
_PRIORS = (2.0, 1.5, 0.5)
"""How many sightings hold a weight near zero, if none, one or both of its two sides are words and not kinds."""
_SMALLEST_WEIGHT = 3
_UNLIKELY = 0.2

_Table = NDArray[np.float64]
"""One figure for each word or kind, and each that may follow it."""


class _Counts(NamedTuple):
    seen: _Table
    writers: _Table
    by_chance: _Table
    """How often each pair would be seen if every response were shuffled."""


def fit_weights(students: Sequence[Sequence[list[Piece]]], kinds: WordKinds, most: int) -> dict[str, dict[str, int]]:
    """The weights of kinds after kinds, of kinds beside common words, and of common pairs of words.

    `students` has each student's responses. The weights are those of a Poisson model of the counts of neighbours,
    fitted by iterative scaling, as ten times the log of a ratio.
    """
    names, places = _vocabulary(students, kinds)
    seen, writers, expected = _count(students, places, len(names))
    everywhere = np.arange(len(names))
    kind_places = np.array([places[kinds.kind_of[name]] for name in names])
    sides = (kind_places, everywhere)
    is_word = (kind_places != everywhere).astype(int)
    level = is_word[:, None] + is_word
    may_store = (level < 2) | (writers >= FEWEST_WRITERS)
    prior = np.array(_PRIORS)[level]
    presumed = np.ones_like(seen)
    for before, after in kinds.unlikely:
        if before in names and after in names:
            presumed[places[before], places[after]] = _UNLIKELY
    steps = []
    for before_is_word, after_is_word in product((0, 1), repeat=2):
        cells = (sides[before_is_word][:, None] * len(names) + sides[after_is_word]).ravel()
        is_fitted = may_store & np.outer(is_word == before_is_word, is_word == after_is_word)
        steps.append((cells, is_fitted, _summed(seen, cells)))
    ratios = np.ones_like(seen)
    for cells, is_fitted, observed in steps * _ROUNDS:
        change = np.where(is_fitted, (observed + prior) / (_summed(expected, cells) + prior * ratios / presumed), 1)
        ratios *= change
        expected *= change.ravel()[cells].reshape(expected.shape)
    return _strongest(np.log(ratios), seen + expected, names, most)


def _summed(table: _Table, cells: NDArray[np.intp]) -> _Table:
    """Adds each figure into the cell that `cells` names for it."""
    return np.bincount(cells, table.ravel(), table.size).astype(float).reshape(table.shape)


def _vocabulary(students: Sequence[Sequence[list[Piece]]], kinds: WordKinds) -> tuple[list[str], dict[str, int]]:
    """The kinds and the common words, and every word's place among them. A rare word has its kind's place."""
    writers: Counter[str] = Counter()
    for responses in students:
        writers.update({word for pieces in responses for piece in pieces for word in piece if word})
    common = sorted((-count, word) for word, count in writers.items() if count >= FEWEST_WRITERS)
    names = sorted(
        {START, END, *(word for _, word in common[:_MOST_WORDS]), *(kinds.kind_of[word] for word in writers)}
    )
    places = {name: at for at, name in enumerate(names)}
    return names, {word: places[kinds.kind_of[word]] for word in writers} | places


def _count(students: Sequence[Sequence[list[Piece]]], places: dict[str, int], size: int) -> _Counts:
    from scipy import sparse  # Scoring never needs it, and it is slow to load.

    responses = [(student, pieces) for student, written in enumerate(students) for pieces in written]
    rows = [
        (student, response, places[before], places[after])
        for response, (student, pieces) in enumerate(responses)
        for before, after in neighbours(pieces)
    ]
    student, response, before, after = np.array(rows, dtype=np.int64).T
    cell = before * size + after
    seen = np.bincount(cell, minlength=size**2)
    writers = np.bincount(np.unique(student * size**2 + cell) % size**2, minlength=size**2)
    share = 1 / np.bincount(response)[response]
    shape = (len(responses), size)
    befores = sparse.csr_array((share, (response, before)), shape=shape)
    afters = sparse.csr_array((np.ones(len(rows)), (response, after)), shape=shape)
    by_chance = (befores.T @ afters).toarray()
    is_same_piece = (response[1:] == response[:-1]) & (before[1:] == after[:-1])  # None can follow itself.
    np.subtract.at(by_chance, (before[1:][is_same_piece], after[:-1][is_same_piece]), share[1:][is_same_piece])
    return _Counts(seen.reshape(size, size).astype(float), writers.reshape(size, size).astype(float), by_chance.clip(0))


def _strongest(logs: _Table, counts: _Table, names: list[str], most: int) -> dict[str, dict[str, int]]:
    """Keeps the file small: those that are near zero go, and then the weakest among those of single words."""
    weights = np.rint(10 * logs).astype(int)
    is_kind = np.array([name.startswith("<") for name in names])
    worth = np.abs(weights) * np.sqrt(np.where(is_kind[:, None], counts.sum(axis=0), counts.sum(axis=1)[:, None]))
    worth[np.outer(is_kind, is_kind)] = np.inf
    cells = np.flatnonzero(np.abs(weights) >= _SMALLEST_WEIGHT)
    kept = np.sort(cells[np.argsort(-worth.ravel()[cells], kind="stable")[:most]])
    fitted: dict[str, dict[str, int]] = {}
    for before, after in zip(*np.divmod(kept, len(names)), strict=True):
        fitted.setdefault(names[before], {})[names[after]] = int(weights[before, after])
    return fitted
