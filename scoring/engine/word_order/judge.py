"""Applies a stored test of word order to a response."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import inf, sqrt
from typing import Final, NamedTuple

from scoring.engine.cache import BoundedCache
from scoring.engine.flags import Flag
from scoring.engine.reading.reader import Reading
from scoring.engine.spans import Span
from scoring.engine.word_order.stored import STRANGE_WEIGHT, LanguageOrder, WordOrder, checksum, read_weights
from scoring.engine.word_order.topic import FULL_WEIGHT, Topic, TopicWeights, harmless_words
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

Weights = dict[str, dict[str, int]]
"""For a word or a kind, and then for one that follows it."""
_Effect = tuple[int, int, int, int]
"""What a pair of neighbours adds: to the weight, to that of the phrases, to the words listed and to the numbers."""
_WORST_PAIR: Final = -30
"""No single slip counts for more than this."""
_BEST_CHARACTERS: Final = 3
"""The characters of one word stay together in any order of the words, so they count for little."""
_SAID_TWICE: Final = -15
_OPERANDS: Final = (NUMBER, MATH, LETTER)
_IN_MATH: Final = {
    *product((START, COMMA, SIGN, MATH, LETTER), _OPERANDS),
    *product(_OPERANDS, (SIGN, MATH, LETTER, END)),
}
"""These never count against a response, so that terse math is safe in an item where others write sentences."""
OBJECTIONS: Final = frozenset({Flag.SCRAMBLED, Flag.UNRELATED})
"""The flags that the test gives."""
FEWEST_PIECES: Final = 4
"""A shorter response is never judged."""
_USUAL_ORDER: Final = 20
"""A text whose phrases have this weight is no bare list, however terse: the item's responses have that order."""
_JOINED_BY_ONE: Final = 3
"""How many listed words one small word, sign or sum makes up for."""
_NOT_FITTED: Final = LanguageOrder()


class Measures(NamedTuple):
    """What is compared with the limits. A short opening sentence, such as "Answer: 72.", makes up for nothing."""

    weight: int
    """Ten times the log of how much likelier the order is in a real response than in a shuffled one."""
    listed_words: int
    listed_numbers: int
    pairs: int

    def weight_for(self, length: int | None) -> float:
        """As it would be in a response of that length, since chance moves a long text's weight further."""
        return self.weight * sqrt(length / self.pairs) if length else float(self.weight)


class WordOrderJudge:
    """No word of the `given` texts, which are a rubric's prompts and rules, is strange."""

    def __init__(self, order: WordOrder | None, given: Sequence[str] = ()) -> None:
        self._order = order if order and not order.off else None
        self._given = given
        self._weighers: dict[str, Weigher] = {}
        self._topics: dict[str, Topic] = {}

    def is_pinned(self, reading: Reading) -> bool:
        """Whether an author has vouched for this whole response, so that it passes however it is written."""
        return bool(self._order and self._order.pinned and checksum(reading.plain.text) in self._order.pinned)

    def unrelated_sentences(self, reading: Reading) -> list[tuple[Span, list[str]]]:
        """Where in the plain text it speaks of something else than the item's responses do, and in which words."""
        lexicon = reading.lexicon
        fitted = self._order.languages.get(language_code(lexicon.tag)) if self._order else None
        if not (fitted and fitted.most_strange):
            return []
        if lexicon.tag not in self._topics:
            known = harmless_words(self._given, lexicon)
            known |= dict.fromkeys(fitted.topic.split(), FULL_WEIGHT)
            known |= read_weights(fitted.topic_weights) if fitted.topic_weights else {}
            self._topics[lexicon.tag] = Topic(
                TopicWeights(known, fitted.everyday_weight, fitted.strange_weight), lexicon
            )
        topic = self._topics[lexicon.tag]
        return [
            (reading.span(sentence.places[0], sentence.places[-1]), topic.strange_words(reading, sentence))
            for sentence in topic.strange_sentences(reading, fitted.most_strange * STRANGE_WEIGHT)
        ]

    def is_scrambled(self, reading: Reading) -> bool:
        """Whether it is a bare list, or has words in an order that the item's real responses hardly ever have."""
        if not (order := self._order):
            return False
        code = language_code(reading.lexicon.tag)
        kinds = word_kinds(code)
        fitted = order.languages.get(code, _NOT_FITTED)
        if fitted.lowest is not None and code not in self._weighers:
            weights = {word: read_weights(line) for word, line in fitted.after.items()}
            self._weighers[code] = Weigher(weights, kinds, fitted.negative_factor)
        found = measure(pieces_of(reading), kinds, self._weighers.get(code))
        return (
            (fitted.lowest is not None and found.weight_for(fitted.for_length) < fitted.lowest)
            or found.listed_words > (fitted.longest_list or order.longest_list or inf)
            or found.listed_numbers > (order.most_numbers or inf)
        )


class _Word:
    """All that is known of a word before its neighbours are."""

    def __init__(self, text: str, kinds: WordKinds, weights: Weights) -> None:
        self.text = text
        self.kind = kinds.kind_of[text]
        self.is_listed = kinds.is_listed(text)
        self.weights_after = [weights[first] for first in {text, self.kind} if first in weights]
        """Of what may follow it, and of what may follow its kind."""


class Weigher:
    """A pair's weight is the sum of those that are stored for its words and for their kinds."""

    def __init__(self, weights: Weights | None, kinds: WordKinds, negative_factor: int = 1) -> None:
        self._has_weights = weights is not None
        self._negative_factor = negative_factor
        self._words: BoundedCache[str, _Word] = BoundedCache(
            lambda text: _Word(text, kinds, weights or {}), size=50_000
        )

    def word(self, text: str) -> _Word:
        return self._words.get(text) or self._words[text]

    def effect(self, before: _Word, word: _Word) -> _Effect:
        """Of two of its words that stand side by side."""
        kind = word.kind
        weight = 0
        for after in before.weights_after:
            weight += after.get(kind, 0) + (after.get(word.text, 0) if word.text != kind else 0)
        if self._has_weights and before.text == word.text != kind:
            weight = min(weight, _SAID_TWICE)
        if before.kind == kind == CHARACTER:
            weight = min(weight, _BEST_CHARACTERS)
        if weight < 0:
            weight = 0 if (before.kind, kind) in _IN_MATH else max(weight, _WORST_PAIR)
        is_in_phrase = kind != AND and before.kind not in (START, COMMA, AND)
        # The x of "3 x 4" joins, and a label does not. Nor does "and", which lists have.
        joins = kind != AND and (kind != LETTER or before.text == NUMBER)
        listed = 1 if word.is_listed else -_JOINED_BY_ONE if joins else 0
        counted = max(weight * self._negative_factor, _WORST_PAIR) if weight < 0 else weight
        return counted, weight if is_in_phrase else 0, listed, 1 if word.text == NUMBER else -_JOINED_BY_ONE


@cache
def _without_weights(kinds: WordKinds) -> Weigher:
    return Weigher(None, kinds)


def measure(pieces: list[Piece], kinds: WordKinds, weigh: Weigher | None) -> Measures:
    """Measures a response. Without `weigh`, its weight is zero."""
    opening = opening_length(pieces)
    pairs = neighbours(pieces)
    if len(pairs) - 1 - opening < FEWEST_PIECES:
        return Measures(0, 0, 0, 1)
    weigher = weigh or _without_weights(kinds)
    weight = of_opening = of_phrases = numbers = 0
    steps = []
    for at, (before, word) in enumerate(pairs):
        added, to_phrases, to_words, to_numbers = weigher.effect(weigher.word(before), weigher.word(word))
        weight += added
        if at < opening:
            of_opening += added
        elif at < len(pairs) - 1:
            of_phrases += to_phrases
            numbers += to_numbers
            steps.append(to_words)
    return Measures(weight - max(of_opening, 0), _list_length(steps, of_phrases), numbers, len(pairs))


def _list_length(steps: list[int], weight_of_phrases: int) -> int:
    """The words and numbers of a text, less some for each thing that joins them.

    A list inside a sound text counts half, since real responses have short ones.
    """
    stretch = longest = 0
    for step in steps:
        stretch += step
        if stretch < 0:
            stretch = 0
        elif stretch > longest:
            longest = stretch
    return max(sum(steps) if weight_of_phrases < _USUAL_ORDER else 0, longest // 2)
