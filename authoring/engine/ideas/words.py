"""Which words of a language can be part of an idea, and which mean the same."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

import regex

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.tokens import Lexeme
from scoring.engine.reading.vocabulary import fold
from scoring.engine.rules.phrases import phrase_words

_SHORTEST_UNLISTED = 4
"""In a language with no list of small words, any shorter word is taken for one."""
_SMALL_UNSPACED = regex.compile(r"\p{Hiragana}{1,2}|\P{Han}")
"""Japanese writes its particles and endings in a hiragana or two. Only a Chinese character is a word by itself."""


class Words:
    def __init__(self, lexicon: Lexicon) -> None:
        listed = _lists().get(lexicon.tag.partition("-")[0], {})
        self._small = frozenset(map(fold, listed.get("small", "").split()))
        self.general = frozenset(lexicon.stem(fold(word)) for word in listed.get("general", "").split())
        self.verdicts = frozenset(listed.get("verdicts", "").split())
        lines = [line.split(", ") for line in listed.get("synonyms", "").strip().splitlines()]
        self.synonyms: dict[tuple[str, ...], tuple[str, str]] = {
            tuple(word.term for word in phrase_words(wording, lexicon)): (line[0], wording)
            for line in lines
            for wording in line
        }
        """By a wording's stems: the first wording of its line, and the wording itself."""

    def is_small(self, word: Lexeme) -> bool:
        """A single letter is small too, except in a script where one character can be a word."""
        has_case = word.text.upper() != word.text.lower()
        shortest = 2 if self._small else _SHORTEST_UNLISTED
        return word.word in self._small or (has_case and len(word.word) < shortest)

    def is_small_unspaced(self, word: str) -> bool:
        return fold(word) in self._small or bool(_SMALL_UNSPACED.fullmatch(word))

    def is_general(self, word: Lexeme) -> bool:
        return word.term in self.general


@lru_cache(maxsize=256)
def words_of(lexicon: Lexicon) -> Words:
    return Words(lexicon)


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
