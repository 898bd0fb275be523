"""A text as a sequence of symbols: its uniform form."""

import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import regex

from scoring.engine.spans import Span

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
"""Scripts that put no spaces between words."""
IN_WORD = rf"(?:(?!{UNSPACED})[\p{{L}}\p{{N}}\p{{M}}])"
SIGN = rf"(?<!{IN_WORD})[-−–－](?=\.?\d)"
GRAPHEME = regex.compile(r"\X")

_IN_NUMBER = regex.compile(rf"(?<=\d)[-−–.,/:٫٬．](?=\d)|{SIGN}|(?<![\p{{L}}\p{{N}}\p{{M}}.])\.(?=\d)")
_WORD = regex.compile(rf"(?:(?={IN_WORD})\X|(?<=\p{{L}})['’](?=\p{{L}})|{_IN_NUMBER.pattern})+|\X")
_ACTION = regex.compile(r"\S+")
_SPACE = regex.compile(r"[\s\p{Cf}]+")
_PUNCTUATION = regex.compile(r"\p{P}[\p{Cf}\ufe0e\ufe0f]*")
_MINUS = str.maketrans("−–－", "---")
_SURROGATES = range(0xD800, 0xE000)


class Symbols(StrEnum):
    GRAPHEMES = "graphemes"
    WORDS = "words"
    ACTIONS = "actions"


class Keep(StrEnum):
    """What the uniform form drops unless told to keep it."""

    CASE = "case"
    SPACES = "spaces"
    PUNCTUATION = "punctuation"


class SequenceForm(NamedTuple):
    text: str
    symbols: tuple[str, ...]
    places: tuple[Span, ...]
    """Of each symbol in `text`."""


def uniform(text: str, symbols: Symbols = Symbols.GRAPHEMES, keep: Collection[Keep] = ()) -> SequenceForm:
    """Composed and decomposed text give the same symbols. A number keeps its sign and point. Actions stay whole."""
    if symbols is Symbols.ACTIONS:
        actions = list(_ACTION.finditer(text))
        return SequenceForm(text, tuple(_composed(each[0]) for each in actions), tuple(each.span() for each in actions))
    kept = frozenset(keep)
    in_numbers = set() if Keep.PUNCTUATION in kept else {found.start() for found in _IN_NUMBER.finditer(text)}
    sequence, places, start = [], [], 0
    for written in (_WORD if symbols is Symbols.WORDS else GRAPHEME).findall(text):
        end = start + len(written)
        is_mark = start in in_numbers and len(written) == 1
        for symbol in (written.translate(_MINUS),) if is_mark else _symbols_of(written, symbols, kept):
            sequence.append(symbol)
            places.append((start, end))
        start = end
    return SequenceForm(text, tuple(sequence), tuple(places))


@lru_cache(maxsize=50_000)
def _symbols_of(written: str, symbols: Symbols, keep: frozenset[Keep]) -> tuple[str, ...]:
    if _SPACE.fullmatch(written):
        return (written,) if Keep.SPACES in keep and symbols is Symbols.GRAPHEMES else ()
    if Keep.PUNCTUATION not in keep:
        if _PUNCTUATION.fullmatch(written):
            return ()
        written = written.translate(_MINUS).replace("'", "").replace("’", "")
    symbol = _composed(written) if Keep.CASE in keep else folded(written)
    return (symbol,) if symbols is Symbols.WORDS else tuple(GRAPHEME.findall(symbol))  # ß folds to two.


def packed(symbols: Sequence[str]) -> Sequence[str]:
    """A string if each symbol is one character, which takes an eighth of the memory, and otherwise a tuple."""
    joined = "".join(symbols)
    # Interned, or every symbol of every response would be an object of its own.
    return joined if len(joined) == len(symbols) else tuple(map(sys.intern, symbols))


def folded(text: str) -> str:
    """Without case. Turkish pairs I with ı and İ with i, and other languages I with i, so all four are one."""
    if text.isascii():
        return text.lower()
    return _composed(unicodedata.normalize("NFD", text).casefold().replace("i\u0307", "i").replace("ı", "i"))


def is_space(grapheme: str) -> bool:
    return bool(_SPACE.fullmatch(grapheme))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def characters() -> Iterator[str]:
    """To spell symbols with, the lowest codes first: rapidfuzz is quickest below 256."""
    return (chr(code) for code in count(1) if code not in _SURROGATES)


class FixedAlphabet:
    """Spells sequences with one character a symbol, for rapidfuzz.

    All symbols that it was not made from share one character, so one side of a comparison must be of its own.
    """

    def __init__(self, symbols: Iterable[str]) -> None:
        self._characters = dict(zip(dict.fromkeys(symbols), characters(), strict=False))

    def spell(self, symbols: Iterable[str]) -> str:
        return "".join([self._characters.get(symbol, "\0") for symbol in symbols])
