"""Applies a stored test of word order to a response."""

from collections.abc import Callable, Mapping
from itertools import product
from math import inf
from typing import NamedTuple

from scoring.engine.cache import BoundedCache
from scoring.engine.reading.reader import Reading
from scoring.engine.word_order.stored import WordOrder, read_weights
from scoring.engine.word_order.words import (
    AND,
    CHARACTER,
    COMMA,
    END,
    LETTER,
    MATH,
    NUMBER,
    SIGN,
    START,
    Piece,
    WordKinds,
    language_code,
    neighbours,
    opening_length,
    pieces_of,
    word_kinds,
)

Weights = Mapping[str, Mapping[str, int]]
"""For a word or a kind, and then for one that follows it."""
Weigher = Callable[[tuple[str, str]], int]
_WORST_PAIR = -30
"""No single slip counts for more than this."""
_BEST_CHARACTERS = 3
"""The characters of one word stay together in any order of the words, so they count for little."""
_SAID_TWICE = -15
_OPERANDS = (NUMBER, MATH, LETTER)
_IN_MATH = {
    *product((START, COMMA, SIGN, MATH, LETTER), _OPERANDS),
    *product(_OPERANDS, (SIGN, MATH, LETTER, END)),
}
"""These never count against a response, so that terse math is safe in an item where others write sentences."""
FEWEST_PIECES = 4
"""A shorter response is never judged."""
_USUAL_ORDER = 20
"""A text whose phrases have this weight is no bare list, however terse: the item's responses have that order."""
_JOINED_BY_ONE = 3
"""How many listed words one small word, sign or sum makes up for."""


class Measures(NamedTuple):
    """What is compared with the limits. A short opening sentence, such as "Answer: 72.", makes up for nothing."""

    weight: int
    """Ten times the log of how much likelier the order is in a real response than in a shuffled one."""
    listed_words: int
    listed_numbers: int


class WordOrderJudge:
    def __init__(self, order: WordOrder | None) -> None:
        self._order = order if order and not order.off else None
        self._weighers: dict[str, Weigher] = {}

    def is_scrambled(self, reading: Reading) -> bool:
        """Whether it is a bare list, or its words are in an order that the item's real responses hardly ever have."""
        if not (order := self._order):
            return False
        code = language_code(reading.lexicon.tag)
        kinds = word_kinds(code)
        fitted = order.languages.get(code)
        if fitted and code not in self._weighers:
            weights = {word: read_weights(line) for word, line in fitted.after.items()}
            self._weighers[code] = pair_weigher(weights, kinds)
        found = measure(pieces_of(reading), kinds, self._weighers.get(code))
        return (
            (fitted is not None and found.weight < fitted.lowest)
            or found.listed_words > ((fitted or order).longest_list or inf)
            or found.listed_numbers > (order.most_numbers or inf)
        )


def pair_weigher(weights: Weights, kinds: WordKinds) -> Weigher:
    """A pair's weight is the sum of those that are stored for its words and for their kinds."""

    def weigh(pair: tuple[str, str]) -> int:
        befores, afters = ({word, kinds.kind_of[word]} for word in pair)
        weight = sum(weights.get(before, {}).get(after, 0) for before in befores for after in afters)
        if pair[0] == pair[1] and len(befores) > 1:
            weight = min(weight, _SAID_TWICE)
        if kinds.kind_of[pair[0]] == kinds.kind_of[pair[1]] == CHARACTER:
            weight = min(weight, _BEST_CHARACTERS)
        is_math = (kinds.kind_of[pair[0]], kinds.kind_of[pair[1]]) in _IN_MATH
        return max(weight, 0 if is_math else _WORST_PAIR)

    return BoundedCache(weigh, size=100_000).__getitem__


def measure(pieces: list[Piece], kinds: WordKinds, weigh: Weigher | None) -> Measures:
    """Measures a response. Without `weigh`, its weight is zero."""
    opening = opening_length(pieces)
    pairs = neighbours(pieces)
    if len(pairs) - 1 - opening < FEWEST_PIECES:
        return Measures(0, 0, 0)
    weights = list(map(weigh, pairs)) if weigh else [0] * len(pairs)
    weight = sum(weights) - max(sum(weights[:opening]), 0)
    body = list(zip(pairs[opening:-1], weights[opening:-1], strict=True))
    numbers = sum(1 if word == NUMBER else -_JOINED_BY_ONE for (_, word), _ in body)
    return Measures(weight, _list_length(body, kinds), numbers)


def _list_length(pairs: list[tuple[tuple[str, str], int]], kinds: WordKinds) -> int:
    """The words and numbers of a text, less some for each thing that joins them. "And" joins nothing: lists have it.

    A list inside a sound text counts half, since real responses have short ones.
    """
    whole = stretch = longest = weight_of_phrases = 0
    for (before, word), weight in pairs:
        kind = kinds.kind_of[word]
        joins = kind != AND and (kind != LETTER or before == NUMBER)  # The x of "3 x 4" joins, and a label does not.
        step = 1 if kinds.is_listed(word) else -_JOINED_BY_ONE * joins
        whole += step
        stretch = max(stretch + step, 0)
        longest = max(longest, stretch)
        if kind != AND and kinds.kind_of[before] not in (START, COMMA, AND):
            weight_of_phrases += weight
    return max(whole if weight_of_phrases < _USUAL_ORDER else 0, longest // 2)
