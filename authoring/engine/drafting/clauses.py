"""Cuts a text into clauses, each with the words that say something of its subject."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from authoring.engine.drafting.vocabulary import Meaning, Stems, vocabulary_of
from authoring.engine.ideas.words import words_of
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, LexemeKind
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.denials import denying_word, find_denials
from scoring.engine.rules.matcher import Matcher

_LONGEST_WORDING = 3


class ClauseTerm(NamedTuple):
    """A word, or a few words that a list has as one wording."""

    text: str
    stems: Stems
    place: int
    meaning: Meaning
    denied_by: int | None
    """The place of the word that denies it."""
    is_general: bool
    """Whether it says something only beside another term, as "more" does."""

    @property
    def is_denied(self) -> bool:
        return self.denied_by is not None


class Clause(NamedTuple):
    text: str
    places: range
    terms: list[ClauseTerm]
    numbers: list[str]
    compared: tuple[str, ...]
    """Its first term, its "than", and the term after that. It is empty if it compares nothing."""


def clauses_of(reading: Reading, skipped: Iterable[int] = ()) -> list[Clause]:
    """A clause ends with its sentence, or before a word such as "because". The `skipped` places give no terms."""
    links = vocabulary_of(reading.lexicon).links
    terms = list(_terms(reading, set(skipped)))
    clauses = []
    start = 0
    for at, lexeme in enumerate(reading.lexemes):
        if lexeme.kind in STOPS or lexeme.word in links or lexeme.text == ";":
            if places := range(start, at):
                first, end = reading.span(start, at - 1)
                text = reading.plain.text[first:end].strip(" ,:")
                numbers = [word.text for word in reading.lexemes[start:at] if word.kind == LexemeKind.NUMBER]
                within = [term for term in terms if term.place in places]
                clauses.append(Clause(text, places, within, numbers, _compared(reading, within)))
            start = at + 1
    return clauses


def distinct(terms: list[ClauseTerm]) -> list[ClauseTerm]:
    """The first of each term that is stated, and of each that is denied."""
    firsts: dict[object, ClauseTerm] = {}
    for term in terms:
        firsts.setdefault((term.stems, term.is_denied), term)
    return list(firsts.values())


def is_met(rule: Rule, readings: Sequence[Reading]) -> bool:
    """Whether any of the texts meets a rule."""
    matcher = Matcher([rule])
    return any(matcher.find(reading) for reading in readings)


def _compared(reading: Reading, terms: list[ClauseTerm]) -> tuple[str, ...]:
    than = vocabulary_of(reading.lexicon).than
    for earlier, later in pairwise(terms[1:]):
        if than and any(lexeme.word == than for lexeme in reading.lexemes[earlier.place : later.place]):
            return terms[0].text, than, later.text
    return ()


def _terms(reading: Reading, skipped: set[int]) -> Iterator[ClauseTerm]:
    words = words_of(reading.lexicon)
    vocabulary = vocabulary_of(reading.lexicon)
    denials = find_denials(reading)
    stems = tuple(lexeme.term for lexeme in reading.lexemes)
    end = 0
    for at, lexeme in enumerate(reading.lexemes):
        if at < end or at in skipped or not lexeme.is_word or lexeme.term.isdigit() or at in denials.values():
            continue
        if stems[at - 1 : at + 1] in vocabulary.negations and at:
            continue
        runs = (stems[at : at + length] for length in range(_LONGEST_WORDING, 1, -1))
        run = next((run for run in runs if vocabulary.meaning(run).same), stems[at : at + 1])
        if len(run) == 1 and (words.is_small(lexeme) or lexeme.kind == LexemeKind.ONE):
            continue
        end = at + len(run)
        text = " ".join(word.text for word in reading.lexemes[at:end])
        yield ClauseTerm(
            text.lower() if text.istitle() and at == 0 else text,
            run,
            at,
            vocabulary.meaning(run),
            denying_word(denials, at, end - 1),
            vocabulary.is_general(text),
        )
