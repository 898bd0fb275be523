"""Finds the sentences that are about something else than the item, such as "My gran divided her roses by 4 colours".

A word of the item weighs for its sentence, and a strange word against it. Weights are in tenths, as in `stored`.
"""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

from scoring.engine.cache import BoundedCache
from scoring.engine.prompts.words import prompt_words
from scoring.engine.reading.lexicon import Lexicon, lexicon_for
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.reading.vocabulary import fold
from scoring.engine.word_lists import is_word
from scoring.engine.word_order.words import NUMBERS, language_code, word_kinds

FULL_WEIGHT: Final = 20
"""Of a word that is far commoner in the item's responses than in everyday speech."""
_NUMBER_WEIGHT: Final = 10
_SIGN_WEIGHT: Final = 5
_KEYWORDS: Final = 3
"""So many of a sentence's heaviest words count for nothing, since someone who games a rubric puts them in too."""
_SHARE_OF_THE_REST: Final = 0.5
"""How much the other sentences of the response count."""
_PERSONAL: Final = ("<determiner>", "<subject>", "<object>")
"""The kinds of small words, such as "her", that can show a sentence to be about something else."""


class TopicWeights(NamedTuple):
    known: Mapping[str, int]
    """By stem, what the words that are not strange weigh for a sentence."""
    everyday: int
    """What a strange word of everyday life weighs against it."""
    strange: int
    """Likewise for any other strange word."""


class Sentence(NamedTuple):
    places: range
    strangeness: float
    support: int
    """All that its words and numbers weigh for it, with its heaviest."""


class Topic:
    def __init__(self, weights: TopicWeights, lexicon: Lexicon) -> None:
        self._weights = weights
        self._lexicon = lexicon
        self._weight_of: BoundedCache[Lexeme, int] = BoundedCache(self._weigh, size=50_000)

    def strange_sentences(self, reading: Reading, limit: float) -> list[Sentence]:
        """Those whose strangeness is over the limit.

        One that is sound by itself is never among them, so a remark beside a sound answer does no harm.
        """
        weight_of = self._weight_of
        against = 0
        for lexeme in reading.lexemes:
            weight = weight_of.get(lexeme)
            against -= min(weight_of[lexeme] if weight is None else weight, 0)
        return [found for found in self.sentences(reading) if found.strangeness > limit] if against > limit else []

    def sentences(self, reading: Reading) -> list[Sentence]:
        alone = [self._sentence(reading, places) for places in reading.sentences()]
        total = sum([found.strangeness for found in alone])
        return [
            Sentence(places, own + _SHARE_OF_THE_REST * (total - own) if own > 0 else own, support)
            for places, own, support in alone
        ]

    def _sentence(self, reading: Reading, places: range) -> Sentence:
        lexemes = reading.lexemes[places.start : places.stop]
        words = {lexeme.term: lexeme for lexeme in lexemes if lexeme.is_word}  # To repeat a word adds nothing.
        counted = [*words.values(), *[lexeme for lexeme in lexemes if not lexeme.is_word]]
        weights = sorted([self._weight_of[lexeme] for lexeme in counted])
        support = [weight for weight in weights if weight > 0]
        strangeness = sum(support[-_KEYWORDS:]) - sum(weights)
        return Sentence(places, float(min(strangeness, 0) if _has_working(lexemes) else strangeness), sum(support))

    def strange_words(self, reading: Reading, sentence: Sentence) -> list[str]:
        """As they were written, with the strangest first."""
        lexemes = sorted(reading.lexemes[sentence.places.start : sentence.places.stop], key=self._weight_of.__getitem__)
        return [lexeme.text for lexeme in lexemes if self._weight_of[lexeme] < 0]

    def _weigh(self, lexeme: Lexeme) -> int:
        if lexeme.kind in NUMBERS or lexeme.kind == LexemeKind.ORDINAL:
            return _NUMBER_WEIGHT
        if not lexeme.is_word:
            return _SIGN_WEIGHT if lexeme.term and not lexeme.word.isalpha() else 0
        if lexeme.term in self._weights.known:
            return self._weights.known[lexeme.term]
        if is_everyday(lexeme, self._lexicon):
            return -self._weights.everyday
        return -self._weights.strange if can_be_strange(lexeme, self._lexicon) else 0


def harmless_words(texts: Iterable[str], lexicon: Lexicon) -> dict[str, int]:
    """The weights of the words of a prompt or a rule, which count neither for a sentence nor against it."""
    return {word.term: 0 for text in texts for word in lexicon.read(prompt_words(text, lexicon.tag))}


def _has_working(lexemes: list[Lexeme]) -> bool:
    """A calculation with its result is working, in whatever story it is told."""
    return any(lexeme.word == "=" for lexeme in lexemes) and sum([lexeme.kind in NUMBERS for lexeme in lexemes]) > 2


def is_everyday(word: Lexeme, lexicon: Lexicon) -> bool:
    """Whether it is a word of everyday life, such as "gran" or "pizza".

    The same stem is not enough, or "control" would be one for "controller".
    """
    is_listed = any(listed in word.word for listed in _everyday_words(lexicon.tag).get(word.term, ()))
    return is_listed and not is_small(word, lexicon) and not is_remark(word, lexicon)


def can_be_strange(word: Lexeme, lexicon: Lexicon) -> bool:
    """Misspellings, hedges and most small words cannot, since weak and unsure writers would suffer."""
    if len(word.word) < 2 or is_remark(word, lexicon):
        return False
    kind = word_kinds(language_code(lexicon.tag)).small.get(word.word)
    return kind in _PERSONAL if kind else is_word(word.word, lexicon.tag)


def is_small(word: Lexeme, lexicon: Lexicon) -> bool:
    """Whether it is a word such as "the", which says nothing of any subject."""
    return word.word in word_kinds(language_code(lexicon.tag)).small


def is_remark(word: Lexeme, lexicon: Lexicon) -> bool:
    """Whether it is a word such as "guess", which suits any item."""
    return word.word in _listed("remarks.toml", language_code(lexicon.tag))


@cache
def _everyday_words(language: str) -> dict[str, list[str]]:
    """By stem."""
    words: dict[str, list[str]] = {}
    for word in _listed("everyday.toml", language_code(language)):
        words.setdefault(lexicon_for(language).stem(word), []).append(word)
    return words


@cache
def _listed(name: str, code: str) -> frozenset[str]:
    lists = tomllib.loads((files("scoring.engine.word_order") / name).read_text(encoding="utf-8"))
    return frozenset(fold(lists.get(code, "")).split())
