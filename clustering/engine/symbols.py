"""The uniform form of a response: the sequence of symbols that LCS compares."""

import hashlib
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import count, islice
from typing import NamedTuple

import regex

from scoring.engine.flags import MAX_CHARACTERS, Flag, UnscorableError
from scoring.engine.markup.plain import Span
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.reader import Reading
from scoring.engine.sequences.lexicon import guard_words

_GRAPHEME = regex.compile(r"\X")
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\p{M}*|[\p{L}\p{M}\p{N}]+|\S")
# Punctuation goes, unless it is a number's sign, point or bar.
_DROPPED = regex.compile(r"(?!(?<=\d)[./]\d|-\d|[*%])[\s\p{P}\p{Cf}]")
_SHORTEST_NEGATED_WORD = 5
_SURROGATES = range(0xD800, 0xE000)


class Symbols(StrEnum):
    GRAPHEMES = "graphemes"
    WORDS = "words"
    ACTIONS = "actions"


class Form(NamedTuple):
    symbols: tuple[str, ...]
    guard: str = ""
    """What must be equal for two responses to share a cluster, however alike they look: their math and negations."""
    flag: str = ""
    """Why it cannot be read, or that it is blank."""
    spans: tuple[Span, ...] = ()
    """Where a highlight lies in the stimulus, in order and with no overlaps."""

    @property
    def is_readable(self) -> bool:
        return self.flag in ("", Flag.BLANK)

    @property
    def digest(self) -> str:
        """Equal for equal forms, and short enough to store."""
        return hashlib.blake2b(repr(tuple(self)).encode(), digest_size=8).hexdigest()

    def shares_place_with(self, representative: "Form") -> bool:
        """Whether it covers more than half of the other's highlight. Any two that do so overlap each other."""
        if not (self.spans and representative.spans):
            return self.spans == representative.spans
        shared = sum(
            max(min(end, other_end) - max(start, other_start), 0)
            for start, end in self.spans
            for other_start, other_end in representative.spans
        )
        return 2 * shared > sum(end - start for start, end in representative.spans)


def uniform_form(
    response: str, language: str, symbols: Symbols = Symbols.GRAPHEMES, spans: Iterable[Sequence[int]] = ()
) -> Form:
    form = _form_of_text(response, language, symbols)
    if not (joined := _joined(spans)):
        return form
    if not response.strip():  # With its words unknown, a highlight is the places that it covers.
        places = islice((place for start, end in joined for place in range(start, end)), MAX_CHARACTERS)
        form = Form(tuple(sys.intern(str(place)) for place in places))
    return form._replace(spans=joined)


def _joined(spans: Iterable[Sequence[int]]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in sorted(map(tuple, spans)):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        elif start < end:
            joined.append((start, end))
    return tuple(joined)


def _form_of_text(response: str, language: str, symbols: Symbols) -> Form:
    if symbols is Symbols.ACTIONS:
        return Form(tuple(map(sys.intern, response.split())))
    try:
        reading = Reading(response, language)
    except UnscorableError as error:
        return Form((response,), guard="unreadable", flag=error.flag.value)
    text = unicodedata.normalize("NFC", reading.normalised.text.casefold())
    if symbols is Symbols.WORDS:
        sequence = _WORD.findall(_DROPPED.sub(" ", text))
    else:
        text = _DROPPED.sub("", text)
        sequence = list(text) if text.isascii() else _GRAPHEME.findall(text)
    # Interned, or every symbol of every response would be an object of its own.
    return Form(
        tuple(map(sys.intern, sequence)), _guard(reading, language), Flag.BLANK.value if reading.is_blank else ""
    )


def _guard(reading: Reading, language: str) -> str:
    math = sorted({each.node.key for _, each in reading.statements() if each.node.op != Op.VARIABLE})
    vocabulary = reading.lexicon.vocabulary
    words = [lexeme.word for lexeme in reading.lexemes if lexeme.is_word]
    # "Unlikely" is two letters from "likely". A word that only looks negated, as "united" does, merely splits more.
    prefixed = {
        prefix
        for word in words
        for prefix in vocabulary.negating_prefixes
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST_NEGATED_WORD
    }
    negations = sum(word in vocabulary.negations for word in words)
    if not vocabulary.negations:  # The reader has no words of this language, and the guards of rescue may.
        known, text = guard_words(language), reading.plain.text
        negations = len(known.negations(text))
        spelled = (each.value for each in (*known.words(text), *known.numerals(text)) if not each.text.isdecimal())
        math += sorted(filter(None, spelled))
    return " ".join([*math, *sorted(prefixed), "¬" * negations])


class Alphabet(dict[str, str]):
    """Gives each symbol one character, with the lowest codes first: rapidfuzz is quickest below 256."""

    def __init__(self) -> None:
        self._codes = (code for code in count(1) if code not in _SURROGATES)

    def __missing__(self, symbol: str) -> str:
        character = self[symbol] = chr(next(self._codes))
        return character

    def spell(self, form: Form) -> str:
        return "".join(map(self.__getitem__, form.symbols))
