"""Finds the numbers and negations of a text, as far as its language's words for them are known."""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import regex

from scoring.engine.reading.vocabulary import available_languages, load_vocabulary
from scoring.engine.sequences.symbols import IN_WORD, SIGN, UNSPACED, folded
from scoring.engine.sequences.words.spelled_numbers import SpelledNumbers
from scoring.engine.sequences.words.wording import wording_of

_HAN_DIGIT = "[〇零一二三四五六七八九十百千万萬亿億兆两兩]"
_NUMBER = regex.compile(
    # Alone, 一 is mostly part of a word. Before a unit of time it counts.
    rf"(?!一(?!{_HAN_DIGIT}|[年月日天時时倍]))(?:{SIGN})?(?:(?<![\p{{L}}\p{{N}}.])\.(?=\d))?"
    rf"(?:\d{{1,3}}(?:[ \u00a0\u202f\u2009]\d{{3}})+(?!\d)|\p{{N}}|{_HAN_DIGIT})"
    rf"(?:\p{{N}}|{_HAN_DIGIT}|(?<=\d)[.,/:٫٬．](?=\d))*"
)
_GROUPED = regex.compile(r"-?[1-9]\d{0,2}(?:[.\s]\d{3})+")
_SAME_MARKS = str.maketrans(",٫٬．−–－", "....---")
_WORD = regex.compile(rf"{IN_WORD}+")
_ROMAN_WORD = regex.compile(rf"(?<!{IN_WORD})(?:[IVX]{{2,}}|[ivx]{{3,}}|i[ivx])(?!{IN_WORD})")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (number // 10) + _ROMAN_UNITS[number % 10]: str(number) for number in range(2, 40)}


class GuardWord(NamedTuple):
    start: int
    end: int
    text: str
    value: str = ""
    """Of a number: the same however it is written."""


class GuardWords:
    def __init__(self, language: str, more_negations: Iterable[str] = ()) -> None:
        primary = language.partition("-")[0]
        self.wording = wording_of(primary)
        entry = _entries().get(primary, {})
        negations = [*entry.get("negations", ()), *more_negations]
        self.prefixes: tuple[str, ...] = tuple(entry.get("prefixes", ()))
        if primary in available_languages():
            vocabulary = load_vocabulary(primary)
            negations += vocabulary.negations
            self.prefixes += tuple(vocabulary.negating_prefixes)
        patterns = _word_patterns(sorted(filter(None, negations), key=len, reverse=True))
        patterns += entry.get("patterns", ())
        self.knows_negations = bool(patterns)
        self._negation = regex.compile("|".join(patterns) or "(?!)", regex.IGNORECASE)
        self._spelled = SpelledNumbers(primary, entry.get("numbers", ""), entry.get("attached", "").split())
        self.knows_numbers = self._spelled.are_known

    def negations(self, text: str) -> list[GuardWord]:
        return [GuardWord(*found.span(), found[0]) for found in self._negation.finditer(text)]

    def numerals(self, text: str) -> list[GuardWord]:
        roman = ((word, _ROMAN.get(word[0].lower())) for word in _ROMAN_WORD.finditer(text))
        unspaced = self._spelled.in_unspaced_text.finditer(text)
        return [
            *(GuardWord(*found.span(), found[0], _value(found[0])) for found in _NUMBER.finditer(text)),
            *(GuardWord(*word.span(), word[0], value) for word, value in roman if value),
            *(GuardWord(*word.span(), word[0], self._spelled.value(word[0])) for word in unspaced),
        ]

    def words(self, text: str) -> list[GuardWord]:
        """Without case. A word for a number has its value."""
        words = ((found.span(), folded(found[0])) for found in _WORD.finditer(text))
        return [GuardWord(*span, word, self._spelled.value(word)) for span, word in words]


@lru_cache(maxsize=256)
def guard_words(language: str, more_negations: tuple[str, ...] = ()) -> GuardWords:
    return GuardWords(language, more_negations)


@cache
def _entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "guard_words.toml").read_text(encoding="utf-8"))


def _word_patterns(words: list[str]) -> list[str]:
    """The words of spaced scripts share one check of their edges, which is many times quicker than one for each."""
    spaced = "|".join(_spellings(word) for word in words if not regex.match(UNSPACED, word))
    unspaced = [_spellings(word) for word in words if regex.match(UNSPACED, word)]
    return [rf"(?<!{IN_WORD})(?:{spaced})(?!{IN_WORD})", *unspaced] if spaced else unspaced


def _spellings(word: str) -> str:
    """Composed or not, since offsets must be those of the text as it is."""
    spellings = {unicodedata.normalize(form, word) for form in ("NFC", "NFD")}
    return "|".join(regex.escape(each).replace("'", "['’]") for each in sorted(spellings))


def _value(numeral: str) -> str:
    """22,000 and 22.000 and 22 000 are one number, and so are 4,8 and 4.8."""
    plain = "".join(str(unicodedata.decimal(each, each)) for each in numeral).translate(_SAME_MARKS)
    return regex.sub(r"[.\s]", "", plain) if _GROUPED.fullmatch(plain) else regex.sub(r"^(-?)\.", r"\g<1>0.", plain)
