"""The uniform form of a response: the sequence of symbols that LCS compares."""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from itertools import filterfalse, islice, pairwise
from typing import NamedTuple

import regex

from clustering.engine.guards import NEGATION, guard_of, scope_of
from scoring.engine.flags import MAX_CHARACTERS, Flag, UnscorableError
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.sequences.symbols import GRAPHEME, UNSPACED, characters, folded, packed
from scoring.engine.sequences.symbols import Symbols as Symbols
from scoring.engine.sequences.words.letter_case import Cased, cased_terms
from scoring.engine.sequences.words.wording import wording_of
from scoring.engine.spans import Span

_WORD = regex.compile(UNSPACED + r"\p{M}*|[\p{L}\p{M}\p{N}]+|\S")
# Punctuation goes, unless it is a number's sign, point or bar.
_DROPPED = regex.compile(r"[\s\p{P}\p{Cf}](?<![*%])(?!(?<=\d[./]|-)\d)")
_UNCASED = Cased()


class UniformForm(NamedTuple):
    symbols: Sequence[str]
    """A string if each is one character, which takes an eighth of the memory, and otherwise a tuple."""
    guard: str = ""
    """What must be equal for two responses to share a cluster, however alike they look: their math and negations."""
    flag: str = ""
    """Why it cannot be read, or that it is blank."""
    spans: tuple[Span, ...] = ()
    """Where a highlight lies in the stimulus, in order and with no overlaps."""
    scope: str = ""
    """What its negations deny. Forms that differ in it are never grouped, but a rater may merge them."""
    words: tuple[str, ...] = ()
    """As `Wording.words` gives them. An action sequence has none."""
    language: str = ""
    cased: Cased = _UNCASED
    links: tuple[str, ...] = ()
    """The words that can join two numbers in either order, which the math no longer shows: "divide 3 into 12"."""
    variant: tuple[str, ...] = ()
    """The response's cells that are part of the question. Responses that differ in them answer different questions."""

    @property
    def is_negated(self) -> bool:
        return NEGATION in self.guard

    @property
    def is_readable(self) -> bool:
        return self.flag in ("", Flag.BLANK)

    @property
    def digest(self) -> str:
        """Equal for equal forms, and short enough to store."""
        # The symbols leave out spaces, so alone they would make "a biotic" a copy of "abiotic".
        spaced = filter(wording_of(self.language).would_be_prefixed, pairwise(self.words))
        content = (tuple(self.symbols), self.guard, self.flag, self.spans, *spaced, *self.cased.terms, *self.links)
        content += (self.variant,) if self.variant else ()
        return hashlib.blake2b(repr(content).encode(), digest_size=8).hexdigest()

    def in_variant(self, variant: tuple[str, ...]) -> "UniformForm":
        """A blank is the same answer to any question."""
        return self._replace(variant=variant) if variant and self.flag != Flag.BLANK else self

    def shares_place_with(self, representative: "UniformForm") -> bool:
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
) -> UniformForm:
    form = _form_of_text(response, language, symbols)
    if not (joined := _joined(spans)):
        return form
    if not response.strip():  # With its words unknown, a highlight is the places that it covers.
        places = islice((place for start, end in joined for place in range(start, end)), MAX_CHARACTERS)
        form = UniformForm(packed(list(map(str, places))))
    return form._replace(spans=joined)


def _joined(spans: Iterable[Sequence[int]]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in sorted(map(tuple, spans)):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        elif start < end:
            joined.append((start, end))
    return tuple(joined)


def _form_of_text(response: str, language: str, symbols: Symbols) -> UniformForm:
    if symbols is Symbols.ACTIONS:
        return UniformForm(packed(response.split()))
    try:
        reading = Reading(response, language)
    except UnscorableError as error:
        return UniformForm((response,), guard="unreadable", flag=error.flag.value)
    text = folded(reading.normalised.text)
    if symbols is Symbols.WORDS:
        sequence = packed(_WORD.findall(_DROPPED.sub(" ", text)))
    else:
        text = _DROPPED.sub("", text)
        sequence = text if text.isascii() else packed(GRAPHEME.findall(text))
    guard, flag = guard_of(reading, language), Flag.BLANK.value if reading.is_blank else ""
    scope, words = scope_of(reading, language), _words(reading, language)
    cased = cased_terms(reading.plain.text, wording_of(language))
    cased = cased if any(cased) else _UNCASED
    return UniformForm(sequence, sys.intern(guard), flag, (), scope, words, language, cased, _links(reading))


def _links(reading: Reading) -> tuple[str, ...]:
    two_way = reading.lexicon.vocabulary.tacit.get("/", ())
    numbers = (LexemeKind.NUMBER, LexemeKind.NUMBER_WORD)
    return tuple(
        link.word for link, after in pairwise(reading.lexemes) if link.word in two_way and after.kind in numbers
    )


def _words(reading: Reading, language: str) -> tuple[str, ...]:
    """A unit has one name, so that "48 kg" has the words of "48 kilograms"."""
    words = wording_of(language).words(reading.normalised.text)
    units = {lexeme.text.lower(): unit for lexeme in reading.lexemes for rest, unit in lexeme.units if not rest}
    if not units:
        return words
    pairs = pairwise(("", *words))
    return tuple(units.get(word.lower(), word) if before[-1:].isdecimal() else word for before, word in pairs)


class GrowingAlphabet(dict[str, str]):
    """Gives each symbol one character. It grows, unlike a scorer's, so any two of its spellings can be compared.

    ASCII stands for itself, so most forms are their own spelling.
    """

    def __init__(self) -> None:
        self._codes = filterfalse(str.isascii, characters())

    def __missing__(self, symbol: str) -> str:
        character = self[symbol] = symbol if len(symbol) == 1 and symbol.isascii() else next(self._codes)
        return character

    def spell(self, form: UniformForm) -> str:
        if isinstance(form.symbols, str) and form.symbols.isascii():
            return form.symbols
        return "".join(map(self.__getitem__, form.symbols))
