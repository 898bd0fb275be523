"""Signs that a response should not be trusted to rules alone. Any credit for one that has them is withheld."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rubric import EquivalentRule, MathRule, Rubric, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.equality.collections import solutions_of
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.hedges import may_be_same, result_of
from scoring.engine.spreadsheet_damage import forms_sought, is_damaged

_BETWEEN_GUESSES = re.compile(r"[,.]*|[,!.]*r+[^.]{0,3}")
_MAY_OFFER = re.compile(r"r[^ncf1d.]{0,4}+[ncf1d]")
_MAY_LIST = re.compile(r"[^ncf]{0,5}+(?:[ncf][,.ushv]*+){4}")
_FEWEST_OFFERED = 3
_FEWEST_LISTED = 4
_MOST_OTHER_WORDS = 12
_FEWEST_COPIED_WORDS = 5


def _lists_guesses(reading: Reading, wanted: frozenset[float]) -> bool:
    """Several different numbers offered as the answer: "48 or 50", or "46, 47, 48, 49, 50" and little else.

    They are no guesses if the rubric looks for every one, as it does for the factors of 12.
    """
    if not (_MAY_OFFER.search(reading.kinds) or _MAY_LIST.match(reading.kinds)):
        return False
    numbers = [
        (start + each.node.first, start + each.node.last, _offered(each.node)) for start, each in reading.statements()
    ]
    lists = [numbers[:1]]
    for (_, last, before), entry in pairwise(numbers):
        if before.is_literal and entry[2].is_literal and _BETWEEN_GUESSES.fullmatch(reading.kinds, last + 1, entry[0]):
            lists[-1].append(entry)
        else:
            lists.append([entry])
    negations = reading.lexicon.vocabulary.negations
    for entries in lists:
        if len(entries) < 2 or all(value_of(node) in wanted for *_, node in entries):
            continue
        first, last = entries[0][0], entries[-1][1]
        values = 1 + sum([not may_be_same(before[2], entry[2]) for before, entry in pairwise(entries)])
        if LexemeKind.ALTERNATIVE not in reading.kinds[first:last] or "=" in (
            lexeme.word for lexeme in reading.lexemes[first:last]
        ):
            is_guessing = values >= _FEWEST_LISTED and len(lists) == 1 and (first <= 1 or _is_called_answer(reading))
        else:
            is_the_point = len(reading.kinds) - (last - first) <= _MOST_OTHER_WORDS
            is_many = values >= _FEWEST_OFFERED and (
                is_the_point or reading.kinds.count(LexemeKind.ALTERNATIVE, first, last) > 1
            )
            is_guessing = is_many or (values > 1 and len(lists) == 1 and is_the_point)
        if is_guessing and negations.isdisjoint(lexeme.word for lexeme in reading.lexemes[max(first - 4, 0) : first]):
            return True
    return False


def _offered(node: Node) -> Node:
    """The 3 of x=3."""
    return node.args[1] if node.text == "=" and node.args[0].op == Op.VARIABLE else node


def _is_called_answer(reading: Reading) -> bool:
    return any(lexeme.word in reading.lexicon.vocabulary.answer_words for lexeme in reading.lexemes)


class _PromptCopies:
    """Recognises a response that is mostly a prompt's own words in their own order."""

    def __init__(self, prompts: Iterable[tuple[str, str]]) -> None:
        self._pairs: list[set[tuple[str, str]]] = []
        self._terms = {""}
        for language, prompt in prompts:
            try:
                terms = _terms(Reading(prompt, language))
            except UnscorableError:
                continue  # A prompt that cannot be read cannot be recognised either.
            self._pairs.append(set(pairwise(terms)))
            self._terms.update(terms)

    def copied_by(self, reading: Reading) -> bool:
        if not self._pairs or sum([lexeme.term in self._terms for lexeme in reading.lexemes]) < 0.8 * len(
            reading.lexemes
        ):
            return False
        own = list(pairwise(_terms(reading)))
        return len(own) >= _FEWEST_COPIED_WORDS and any(
            sum(pair in prompt for pair in own) >= 0.85 * len(own)
            and len(prompt.intersection(own)) >= 0.4 * len(prompt)
            for prompt in self._pairs
        )


class FlagBasis(NamedTuple):
    """All of a rubric that its flags depend on."""

    prompts: tuple[tuple[str, str], ...] = ()
    numbers: frozenset[float] = frozenset()
    """Those that its positive evidence looks for."""
    forms: frozenset[str] = frozenset()
    """The forms of dates and times that its rules look for."""


def flag_basis(rubric: Rubric) -> FlagBasis:
    numbers: set[float | None] = set()
    for path, rule in rubric.rules():
        if isinstance(rule, MathRule | ValueRule) and "positive_evidence" in path and is_usable(rule):
            node = parse_formula(rule.math if isinstance(rule, MathRule) else rule.value).node
            numbers.add(value_of(result_of(node)) if _offered(node).is_literal and not rule.negated else None)
        if isinstance(rule, EquivalentRule) and "positive_evidence" in path and is_usable(rule) and not rule.negated:
            solutions = solutions_of(parse_formula(rule.equivalent).node)
            numbers.update([value_of(member) for member in solutions.members] if solutions else [])
    wanted = frozenset([number for number in numbers if number is not None])
    forms = forms_sought(" ".join([rule.model_dump_json() for _, rule in rubric.rules()]))
    return FlagBasis(tuple(rubric.prompts.items()), wanted, forms)


class ReviewFlags:
    def __init__(self, basis: FlagBasis) -> None:
        self._prompts = _PromptCopies(basis.prompts)
        self._numbers = basis.numbers
        self._forms = basis.forms

    def of(self, reading: Reading) -> tuple[Flag, ...]:
        if not reading.stretches and reading.is_blank:
            return (Flag.BLANK,)
        if is_damaged(reading.plain.original, self._forms):
            return (Flag.SPREADSHEET,)
        flags = (Flag.GUESSES,) if _lists_guesses(reading, self._numbers) else ()
        return (*flags, Flag.COPIED_PROMPT) if self._prompts.copied_by(reading) else flags


def _terms(reading: Reading) -> list[str]:
    return [lexeme.term for lexeme in reading.lexemes if lexeme.term]
