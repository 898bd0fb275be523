"""Reads a measure in mixed units, such as "2 hours 30 minutes" or "4 dollars and 50 cents", as one number."""

from typing import Final

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.attempt import Attempt
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.numbers.quantities import read_quantity
from scoring.engine.reading.numbers.subunits import SUBUNITS
from scoring.engine.reading.numbers.units import read_unit
from scoring.engine.reading.tokens import Lexeme, LexemeKind

_STARTS_PART: Final = (LexemeKind.NUMBER, LexemeKind.NUMBER_WORD, LexemeKind.ONE)
_UNWRITTEN: Final = {"h": "min", "€": "¢", "$": "¢", "pound": "p"}
"""The units of the 30 in 2h30 and of the 50 in 3€50."""
_TIMES: Final = ("year", "week", "day", "h", "min")
_POUNDS: Final = {"p": "£", "oz": "lb"}


def read_measure(attempt: Attempt, head: Node) -> Node:
    """The measure that begins with a number and its unit, or else that number. Its unit is the largest one."""
    parts = [head]
    while parts[-1].unit in SUBUNITS and parts[-1].text.isdigit() and (part := _smaller_part(attempt, parts[-1])):
        parts.append(part)
    if len(parts) == 1:
        return head
    if head.unit == "pound":
        head.unit = _POUNDS[parts[1].unit]
    key = " ".join([part.key + part.unit for part in parts])
    measure = Node(Op.MEASURE, f"({key})", head.first, parts[-1].last, parts)
    measure.is_literal = True
    measure.unit = head.unit
    return measure


def _smaller_part(attempt: Attempt, larger: Node) -> Node | None:
    lexemes, at = attempt.lexemes, larger.last + 1
    at += lexemes[at].word == "," and larger.unit in _TIMES  # "2 m, 50 cm" may be two lengths.
    at += lexemes[at].word in attempt.lexicon.vocabulary.mixed_joiners
    part = read_quantity(attempt, at) if lexemes[at].kind in _STARTS_PART else None
    if not part or part.unit:
        return None
    unit, end = read_unit(attempt, part.last + 1)
    if larger.unit == "h" and unit == "m":
        unit = "min"
    elif not unit and at == larger.last + 1 and _is_two_digits(lexemes[at], part):
        unit = _unwritten_unit(attempt, larger, part)
    value = literal_value(part)
    if value is None or value >= SUBUNITS[larger.unit].get(unit, 0):
        return None
    part.unit = unit
    part.last = end - 1
    return part


def _is_two_digits(lexeme: Lexeme, part: Node) -> bool:
    digits = lexeme.text if lexeme.kind == LexemeKind.NUMBER else part.text
    return len(digits) == 2 and digits.isdigit()


def _unwritten_unit(attempt: Attempt, larger: Node, part: Node) -> str:
    """The pence of "3 pounds 50". There are none in "3 pounds 50 people", or in "$3 50"."""
    after = attempt.lexemes[part.last + 1]
    is_last = after.kind in (LexemeKind.STOP, LexemeKind.WORD)
    if larger.unit in ("$", "pound") and (after.is_ordinary or not attempt.lexemes[larger.last].is_word):
        return ""
    return _UNWRITTEN.get(larger.unit, "") if is_last or not attempt.lexemes[part.first].spaced else ""
