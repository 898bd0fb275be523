"""What can be recognised in a text whatever its language: numbers, names, brackets and the ends of sentences."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from scoring.engine.sequences.symbols import UNSPACED
from scoring.engine.sequences.words.guard_words import guard_words

Floats = NDArray[np.float64]
_WORD = regex.compile(rf"(?:(?!{UNSPACED})[\p{{L}}\p{{M}}])+|[\p{{Katakana}}ー]+")
# A full stop after an initial or a digit, or before a small letter, ends no sentence.
_STOP = regex.compile(
    r"[。！？।؟]+|(?<!\b\p{L}|\b\p{Lu}\p{Ll})[.!?]+(?=[\p{Pe}\p{Pf}\"]*\s+[^\p{Ll}\s])|(?<!\p{P}\s*)\n+"
)
_MARKS = {"(": "[(（]", ")": "[)）]", "%": "[%％٪]", '"': '["“”„«»「」]', ":": r"[:：](?!\d)"}
_SPELLINGS = (("ph", "f"), ("th", "t"), ("x", "ks"), ("c(?=[eiy])", "s"), ("mp", "b"), ("[aeiouyhw]|[^a-z]", ""))
_ALIKE = str.maketrans("cqgjzbvdl", "kkkkspptr")
_HAN_NUMERALS = "〇一二三四五六七八九十"
_FEWEST_CONSONANTS = 3


class Landmark(NamedTuple):
    place: float
    """Of its middle, in code points."""
    kind: str
    """number, word, mark or stop."""
    value: str


@lru_cache(maxsize=50_000)
def sound_of(text: str) -> str:
    """Its consonants in Latin letters, with those merged that scripts confuse: Μπρόνκος and Broncos are one."""
    sound = anyascii(text).lower()
    for spelling, replacement in _SPELLINGS:
        sound = regex.sub(spelling, replacement, sound)
    return regex.sub(r"(.)\1+", r"\1", sound.translate(_ALIKE))


def numbers_in(text: str, language: str) -> list[Landmark]:
    known = guard_words(language)
    found = [*known.numerals(text), *(word for word in known.words(text) if word.value)]
    return [Landmark((each.start + each.end) / 2, "number", _digits(each.value)) for each in found]


def _digits(value: str) -> str:
    """A single Han numeral has its value. A longer one is left as it is."""
    return str(_HAN_NUMERALS.index(value)) if len(value) == 1 and value in _HAN_NUMERALS else value


def landmarks_of(text: str, language: str) -> list[Landmark]:
    found = numbers_in(text, language)
    for word in _WORD.finditer(text):
        if len(sound := sound_of(word[0])) >= _FEWEST_CONSONANTS:
            found.append(Landmark(sum(word.span()) / 2, "word", sound))
    for value, pattern in _MARKS.items():
        found += [Landmark(mark.start(), "mark", value) for mark in regex.finditer(pattern, text)]
    found += [
        Landmark(stop.end(), "stop", ".") for stop in _STOP.finditer(text.rstrip()) if stop.end() < len(text.rstrip())
    ]
    return sorted(found)


def likeness(first: list[str], second: list[str]) -> Floats:
    """Of each with each, from 0 to 1."""
    return np.asarray(process.cdist(first, second, scorer=Indel.normalized_similarity), np.float64)
