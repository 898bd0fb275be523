"""A response, read once."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Final

from scoring.engine.flags import MAX_CHARACTERS, Flag, UnscorableError
from scoring.engine.markup.plain import PlainText
from scoring.engine.reading.attempt import DOUBTS
from scoring.engine.reading.context import (
    doubtful_negations,
    mark_factorials,
    mark_sides,
    mark_times_of_day,
    possible_factorials,
    spoken_intervals,
)
from scoring.engine.reading.expressions import LIMIT
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.normalising import NormalisedText
from scoring.engine.reading.parts import read_parts
from scoring.engine.reading.respelling import respelled
from scoring.engine.reading.runs import Statement
from scoring.engine.reading.tokens import Lexeme, LexemeKind
from scoring.engine.spans import Span

_LONGEST_COUNTED: Final = 40
_NUMBER_AND_MARK: Final = LexemeKind.NUMBER + LexemeKind.EXCLAMATION


class Reading:
    """The words and math of a response. Raises `UnscorableError` if it is past a limit or its markup is broken."""

    def __init__(self, response: str, language: str = DEFAULT_LANGUAGE, *, _defer_steps: bool = False) -> None:
        if len(response) > MAX_CHARACTERS:
            raise UnscorableError(Flag.TOO_LONG)
        self.lexicon = lexicon_for(language)
        self.plain = PlainText(response, self.lexicon.spells_word)
        self._normalised: NormalisedText | None = None
        self._ends: list[int] = []
        self._termless: list[int] = []
        if not _defer_steps:
            self._cut(is_likelier=True)
            self._read_math()

    def _cut(self, *, is_likelier: bool) -> None:
        """`is_likelier` says whether what the context decides is read the likelier way."""
        self.lexemes = self.lexicon.read(respelled(self.plain.text, self.lexicon.number_style))
        self.kinds = "".join([lexeme.kind for lexeme in self.lexemes])
        vocabulary, text = self.lexicon.vocabulary, self.plain.text
        self.doubtful_negations: Sequence[int] = ()
        """The places of the words that are taken for negations, but may be none."""
        if vocabulary.denial.doubtful_halves and is_likelier:
            self.doubtful_negations = doubtful_negations(self.lexemes, vocabulary)
        self._has_doubt = bool(self.doubtful_negations)
        if _NUMBER_AND_MARK in self.kinds and possible_factorials(self.lexemes, self.kinds):
            self._has_doubt = True
            mark_factorials(self.lexemes, self.kinds, vocabulary, is_likelier=is_likelier)
            self.kinds = "".join([lexeme.kind for lexeme in self.lexemes])
        if ":" in text:
            mark_times_of_day(self.lexemes, text, vocabulary)
        if LIMIT in text or "Lim" in text:
            mark_sides(self.lexemes, vocabulary)
            self.kinds = "".join([lexeme.kind for lexeme in self.lexemes])

    def _read_math(self) -> None:
        self.stretches = read_parts(self.lexemes, self.kinds, self.lexicon)
        """Each with the place of its first lexeme, from which its nodes count."""

    def span(self, first: int, last: int) -> Span:
        """Where some lexemes lie in the plain text."""
        if not self._ends:
            self._ends = _ends_of(self.lexemes)
        return self._ends[first] - len(self.lexemes[first].text), self._ends[last]

    def count_terms(self, start: int, end: int) -> int:
        """How many of some lexemes are no punctuation. Many are counted through an index, to keep time linear."""
        if end - start <= _LONGEST_COUNTED:
            return sum(bool(lexeme.term) for lexeme in self.lexemes[start:end])
        self._termless = self._termless or [at for at, lexeme in enumerate(self.lexemes) if not lexeme.term]
        return end - start - bisect_left(self._termless, end) + bisect_left(self._termless, start)

    def statements(self) -> list[tuple[int, Statement]]:
        """Each with the place from which its nodes count."""
        return [(start, statement) for start, stretch in self.stretches for statement in stretch.statements]

    def other_readings(self) -> list["Reading"]:
        """The response as it would be read the less likely way, once for each of the `DOUBTS` that it has.

        There is one more reading if its context decided a doubt, as it does for the ! of 5!.
        """
        others = []
        for opening in self.lexicon.interval_openings:
            if opening in self.plain.text:
                others = self._with_intervals()
        if self._has_doubt:
            other = Reading(self.plain.original, self.lexicon.tag, _defer_steps=True)
            other._cut(is_likelier=False)
            other._read_math()
            others.append(other)
        if not any(stretch.doubts for _, stretch in self.stretches):
            return others
        for doubt in DOUBTS:
            if any(doubt in stretch.doubts for _, stretch in self.stretches):
                other = Reading(self.plain.original, self.lexicon.tag)
                other.stretches = [(start, stretch.doubts.get(doubt, stretch)) for start, stretch in other.stretches]
                others.append(other)
        return others

    def _with_intervals(self) -> list["Reading"]:
        """With "between 2 and 9" as (2; 9) and as [2; 9], since it does not say whether it has its ends."""
        intervals = spoken_intervals(self.lexemes, self.lexicon.vocabulary)
        readings = []
        for opening, closing in (("(", ")"), ("[", "]")) if intervals else ():
            pieces = [" " * lexeme.spaced + (lexeme.text or "\n") for lexeme in self.lexemes]
            for first, link, last in intervals:
                pieces[first], pieces[link] = " " + opening, ";"
                pieces[last] += closing
                if first > 1 and self.lexemes[first - 1].word in self.lexicon.vocabulary.denial.copulas:
                    pieces[first - 1] = " ∈" if self.kinds[first - 2] == LexemeKind.LETTERS else pieces[first - 1]
            with suppress(UnscorableError):
                readings.append(Reading("".join(pieces), self.lexicon.tag))
        return readings

    def sentences(self) -> list[range]:
        """The places of each sentence's lexemes."""
        sentences = []
        start = 0
        for at, lexeme in enumerate(self.lexemes):  # The last one is a stop.
            if lexeme.kind in (LexemeKind.STOP, LexemeKind.EXCLAMATION):
                if at > start:
                    sentences.append(range(start, at))
                start = at + 1
        return sentences

    @property
    def is_blank(self) -> bool:
        return not any(lexeme.text for lexeme in self.lexemes)

    @property
    def normalised(self) -> NormalisedText:
        """The text with its math in symbols, as in the paper's Table 1."""
        if self._normalised is None:  # Compiled, a `cached_property` would remember nothing.
            self._normalised = NormalisedText(self.plain.text, self.statements(), self.span)
        return self._normalised


def _ends_of(lexemes: list[Lexeme]) -> list[int]:
    ends = []
    end = 0
    for lexeme in lexemes:
        end += lexeme.width
        ends.append(end)
    return ends


def read_many(responses: Iterable[tuple[str, str]]) -> list[Reading | UnscorableError]:
    """Reads responses, each given with its language.

    All take one step before any takes the next, which keeps that step's code and tables in the processor's caches.
    """
    readings: list[Reading | UnscorableError] = []
    for response, language in responses:
        try:
            readings.append(Reading(response, language, _defer_steps=True))
        except UnscorableError as error:
            readings.append(error.with_traceback(None))
    for reading in readings:
        if isinstance(reading, Reading):
            reading._cut(is_likelier=True)
    for at, reading in enumerate(readings):
        if isinstance(reading, Reading):
            try:
                reading._read_math()
            except UnscorableError as error:
                readings[at] = error.with_traceback(None)
    return readings
