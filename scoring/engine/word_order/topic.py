"""Tells a word of the answer that stands in a sentence about something else, as in "My cat is called Congress"."""

import tomllib
from collections.abc import Container
from functools import cache
from importlib.resources import files
from typing import Final

from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme
from scoring.engine.reading.vocabulary import fold
from scoring.engine.word_lists import is_word
from scoring.engine.word_order.words import NUMBERS, WordKinds, language_code

_MADE_UP_FOR: Final = 2
"""How many strange words each further word of the topic in their sentence makes up for."""


def words_in(reading: Reading) -> set[str]:
    """The stems of its words, as a topic holds them."""
    return {lexeme.term for lexeme in reading.lexemes if _is_longer_word(lexeme)}


def strange_words(reading: Reading, topic: Container[str], kinds: WordKinds) -> int:
    """How many words outside the topic stand around a response's numbers and its words of the topic.

    A sentence with nothing of the topic counts for nothing, so a remark beside a sound answer does no harm. Nor do
    misspellings, small words and hedges count, since weak and unsure writers would suffer.
    """
    remarks = _remarks(language_code(reading.lexicon.tag))
    total = 0
    known = 0
    strange: list[str] = []
    for lexeme in reading.lexemes:  # The last one is a stop.
        if lexeme.kind in STOPS:
            if known:
                total += sum([is_word(word, reading.lexicon.tag) for word in strange]) - _MADE_UP_FOR * (known - 1)
            known = 0
            strange = []
        elif lexeme.kind in NUMBERS:
            known += 1
        elif _is_longer_word(lexeme) and lexeme.word not in kinds.small:
            if lexeme.term in topic:
                known += 1
            elif lexeme.word not in remarks:
                strange.append(lexeme.word)
    return total


@cache
def _remarks(code: str) -> frozenset[str]:
    lists = tomllib.loads((files("scoring.engine.word_order") / "remarks.toml").read_text(encoding="utf-8"))
    return frozenset(fold(lists.get(code, "")).split())


def _is_longer_word(lexeme: Lexeme) -> bool:
    return lexeme.is_word and len(lexeme.word) > 1
