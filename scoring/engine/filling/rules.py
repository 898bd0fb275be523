"""Fills a rule in for one response. What is filled in is only ever a number, or words that are taken as they stand."""

import math
import re
from collections.abc import Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import regex

from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import number_in_cell
from scoring.engine.filling.placeholders import PLACEHOLDER, placeholder_key
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.parts.names import part_in_column
from scoring.engine.reading.arithmetic import literal_value, value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rule_kinds import (
    EquivalentRule,
    MathRule,
    NearRule,
    PhraseRule,
    RegexRule,
    Rule,
    TogetherRule,
    ValueRule,
)
from scoring.engine.rules.equivalence import Equivalence
from scoring.engine.rules.formulas import is_formula, parse_formula

_NO_ANSWERS: Mapping[str, str] = {}
_NO_VALUE = frozenset({"", "na", "n/a", "nan", "null", "none"})
_PLAIN_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_JOINS_A_NUMBER = re.compile(r"[\d.\[\]]")
_LONGEST_WORDS = 100
_HIGHEST_POWER = 20
_MOST_DIGITS = 60
_SAMPLES = ("7", "3", "2", "11", "5")


class Filled(NamedTuple):
    rule: Rule
    shown: Rule
    """Only for its wording: a value has the calculation that gave it."""


class NoAnswerError(Exception):
    """A follow-through rule cannot be worked out from the student's earlier answer, so it is not met."""


def fill_rule(
    rule: Rule, cells: Cells, language: str = DEFAULT_LANGUAGE, answers: Mapping[str, str] = _NO_ANSWERS
) -> Rule:
    """The rule with a response's values in it. `answers` has the student's final answer to each part, as math.

    Raises `UnscorableError` if a cell is missing or bad, and `NoAnswerError` if an answer is.
    """
    return filled_in(rule, cells, language, tuple(answers.items())).rule if rule.placeholders else rule


@lru_cache(maxsize=8192)
def filled_in(rule: Rule, cells: Cells, language: str, answers: Cells) -> Filled:
    """As `fill_rule` does, with the rule as people are shown it."""
    values, answer_to = dict(cells), dict(answers)
    filled = rule.with_texts(lambda text: _filled_text(rule, text, values, language, answer_to))
    try:
        if isinstance(filled, ValueRule):
            return _with_value(filled)
        _require_readable(filled)
    except InputError as error:
        if any(map(part_in_column, rule.placeholders)):
            raise NoAnswerError(str(error)) from error
        raise UnscorableError(Flag.BAD_COLUMN, f"{rule.wording} cannot be worked out") from error
    return Filled(filled, filled)


@lru_cache(maxsize=8192)
def require_cells(rule: Rule, cells: Cells, language: str) -> None:
    """Raises `UnscorableError` if a cell that the rule uses is missing or bad, whatever the student has answered."""
    answers = {part: _SAMPLES[0] for part in map(part_in_column, rule.placeholders) if part}
    for text in rule.texts:
        _filled_text(rule, text, dict(cells), language, answers)


def _with_value(rule: ValueRule) -> Filled:
    value = worked_out(rule.value)
    if not value:
        raise InputError(
            'This does not work out to one number. For an expression with letters, use an "equal to" rule.'
        )
    calculation = value if value == rule.value else f"{rule.value} = {value}"
    return Filled(rule.model_copy(update={"value": value}), rule.model_copy(update={"value": calculation}))


def _require_readable(rule: Rule) -> None:
    if isinstance(rule, MathRule):
        parse_formula(rule.math)
    elif isinstance(rule, EquivalentRule):
        Equivalence(rule.equivalent)


def sample_rule(rule: Rule) -> Rule:
    """The rule with made-up numbers in it, by which it can be checked. Raises `InputError` if none give it a value."""
    problem: BaseException | None = None
    for shift in range(len(_SAMPLES)):
        samples = {key: _SAMPLES[(shift + at) % len(_SAMPLES)] for at, key in enumerate(rule.placeholders)}
        answers = {part: sample for key, sample in samples.items() if (part := part_in_column(key))}
        try:
            return fill_rule(rule, tuple(samples.items()), answers=answers)
        except (UnscorableError, NoAnswerError) as error:
            problem = error.__cause__
    raise InputError(str(problem))


def _filled_text(rule: Rule, text: str, cells: Mapping[str, str], language: str, answers: Mapping[str, str]) -> str:
    is_words = isinstance(rule, PhraseRule | RegexRule)
    if isinstance(rule, NearRule | TogetherRule):
        is_words = bool(PLACEHOLDER.fullmatch(text.strip())) or not is_formula(PLACEHOLDER.sub("(7)", text))

    def value_for(found: re.Match[str]) -> str:
        key = placeholder_key(found[1])
        part = part_in_column(key)
        if part and part not in answers:
            raise NoAnswerError(f"part {part} has no final answer")
        value = answers[part] if part else _cell_value(found[1].strip(), cells.get(key, ""), language, is_words)
        if isinstance(rule, RegexRule):
            return f"(?:{regex.escape(value)})"
        neighbours = text[: found.start()].rstrip()[-1:] + text[found.end() :].lstrip()[:1]
        is_bare = bool(_PLAIN_NUMBER.fullmatch(value)) and not _JOINS_A_NUMBER.search(neighbours)
        return value if is_words or is_bare or found[0] == text.strip() else f"({value})"

    return PLACEHOLDER.sub(value_for, text)


def _cell_value(column: str, cell: str, language: str, may_be_words: bool) -> str:
    """A bad cell is not quoted. An author may name any column, and one may hold held-out answers to another item."""
    if cell.casefold() in _NO_VALUE:
        raise UnscorableError(Flag.BAD_COLUMN, f"“{column}” is empty")
    if (number := number_in_cell(cell, language)) is not None:
        return written_number(number, as_fraction="/" in cell)
    are_words = any(map(str.isalpha, cell)) and not (cell.startswith(("#", "=")) or "[[" in cell or is_formula(cell))
    if may_be_words and are_words and len(cell) <= _LONGEST_WORDS:
        return cell
    raise UnscorableError(
        Flag.BAD_COLUMN, f"“{column}” is not {'a number or a few words' if may_be_words else 'a number'}"
    )


def written_number(number: Fraction, *, as_fraction: bool = False) -> str:
    """As a decimal if that is exact, and else as a fraction."""
    decimal = Context(prec=_MOST_DIGITS).divide(Decimal(number.numerator), Decimal(number.denominator))
    return str(number) if as_fraction or Fraction(decimal) != number else f"{decimal:f}"


@lru_cache(maxsize=8192)
def worked_out(calculation: str) -> str:
    """The number that a calculation comes to. Empty if it has none. Raises `InputError` if it cannot be read."""
    node = parse_formula(calculation).node
    if node.is_literal:
        return calculation if literal_value(node) is not None else ""
    approximate = value_of(node)
    if approximate is None or (approximate and abs(math.log10(abs(approximate))) > _MOST_DIGITS / 2):
        return ""
    exact = _exact_value(node)
    is_short = exact is not None and exact.denominator < 10 ** (_MOST_DIGITS // 2)
    return written_number(exact if exact is not None and is_short else Fraction(f"{approximate:.12g}"))


def _exact_value(node: Node) -> Fraction | None:
    """So that 0.1*3 is 0.3. None where floating point must do, as for a root."""
    if node.is_literal:
        value = literal_value(node)
        return value / 100 if value is not None and node.unit == "%" else value
    values = [value for value in map(_exact_value, node.args) if value is not None]
    is_huge = any(max(abs(value.numerator), value.denominator) > 10**_MOST_DIGITS for value in values)
    if not values or len(values) < len(node.args) or is_huge:
        return None
    match node.op:
        case Op.SUM:
            return sum(values, Fraction(0))
        case Op.PRODUCT:
            return math.prod(values, start=Fraction(1))
        case Op.SUBTRACTED | Op.NEGATION:
            return -values[0]
        case Op.QUOTIENT if values[1]:
            return values[0] / values[1]
        case Op.POWER if values[0] and values[1].denominator == 1 and abs(values[1]) <= _HIGHEST_POWER:
            return values[0] ** int(values[1])
    return None
