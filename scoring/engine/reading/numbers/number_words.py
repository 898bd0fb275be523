"""Numbers written in words, read with text2num and a language's own additions."""

from collections.abc import Sequence
from typing import NamedTuple

from text_to_num import Token, alpha2digit, find_numbers

from scoring.engine.reading.vocabulary import Vocabulary


class SpelledNumber(NamedTuple):
    value: int
    words: int
    is_ordinal: bool


class _Word(Token):  # type: ignore[misc]
    def __init__(self, word: str) -> None:
        self.word = word

    def text(self) -> str:
        return self.word


def leading_number(words: Sequence[str], vocabulary: Vocabulary) -> SpelledNumber | None:
    """The whole number that the first few words spell. They keep their accents, which the library needs."""
    language = vocabulary.number_library
    if not language or len(words[0]) < 2:
        return None
    if len(words) == 1 and alpha2digit(words[0], language, 0) == words[0]:  # A quicker way to hear no.
        return None
    for found in find_numbers([_Word(word) for word in words], language, 0)[:1]:
        if found.start == 0 and found.value.is_integer():
            return SpelledNumber(int(found.value), found.end, found.is_ordinal)
    return None


def number_before_ending(word: str, endings: Sequence[str], vocabulary: Vocabulary) -> int | None:
    """The number in a word such as "Fünftel" or "zweieinhalb"."""
    for ending in endings:
        if word.endswith(ending) and word != ending:
            stem = word.removesuffix(ending)
            # "Doceavo" keeps the number's last vowel, and "veintavo" drops it.
            for spelling in (stem, stem + "e", stem + "a"):
                if (number := leading_number([spelling], vocabulary)) and not number.is_ordinal:
                    return number.value
    return None
