"""A number that must be given to so many decimal places or significant figures."""

import math
import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.rule_kinds import Rule, ValueRule
from scoring.engine.rules.values import parse_target, stated_numbers

_NUMERAL = re.compile(r"\d[\d.,\s'’]*|[.,]\d+")
_DIGIT = re.compile(r"\d")


class Rounding(NamedTuple):
    value: Fraction
    """Before it is rounded. That of a percentage is in percent."""
    tolerance: Fraction
    places: int
    """To which it is rounded. It is negative for tens and hundreds."""
    figures: int | None
    """If it is they that are counted."""
    scale: int
    """100 for a percentage, and else 1."""

    @property
    def wanted(self) -> Fraction:
        return _rounded(self.value, self.places)

    @property
    def reach(self) -> float:
        """A tolerance within which all lies that `is_right_value` takes."""
        return float((self.tolerance + 50 * Fraction(10) ** -self.places) / self.scale)

    def is_right_value(self, node: Node) -> bool:
        """Whether it is the value, unrounded or rightly rounded to some number of places."""
        value = _value_of(node)
        if value is None:
            return False
        if abs(_rounded(value, self.places) - self.wanted) <= self.tolerance:
            last_place = Fraction(10) ** -min(_places(value), _places(self.value))
            return value == self.wanted or abs(value - self.value) <= self.tolerance + last_place
        return bool(value) and any(value == _rounded(self.value, self.places - fewer) for fewer in (1, 2))

    def fault(self, node: Node, written: str) -> str:
        """What is wrong with the way in which the right value is written, if anything."""
        count = self.places if self.figures is None else self.figures
        name = "decimal place" if self.figures is None else "significant figure"
        fault = f"is not given to {count} {name}{'s' * (count != 1)}"
        is_scientific = node.op == Op.PRODUCT
        number = node.args[0] if is_scientific else node
        value = _value_of(node)
        if number.op != Op.NUMBER or "(" in number.text or value is None or abs(value - self.wanted) > self.tolerance:
            return fault
        whole, decimals = _written_digits(number, written)
        if self.figures is None:
            return "" if len(decimals) == count and not is_scientific else fault
        digits = (whole + decimals).lstrip("0")
        fewest = len(digits if decimals else digits.rstrip("0"))  # The zeros of 1200 may or may not count.
        return "" if fewest <= count <= len(digits) or not value else fault


@lru_cache(maxsize=4096)
def rounding_of(rule: Rule) -> Rounding | None:
    """None if the rule asks for no rounding."""
    if not isinstance(rule, ValueRule) or (rule.decimal_places is None and rule.significant_figures is None):
        return None
    target = parse_target(rule)
    scale = 100 if target.is_percentage else 1
    value, places = target.value * scale, rule.decimal_places or 0
    if rule.significant_figures and value:
        places = rule.significant_figures - 1 - math.floor(math.log10(abs(value)))
    return Rounding(value, target.tolerance * scale, places, rule.significant_figures, scale)


def _rounded(value: Fraction, places: int) -> Fraction:
    """A half goes away from zero, as it does at school."""
    unit = Fraction(10) ** -places
    return (1 if value >= 0 else -1) * math.floor(abs(value) / unit + Fraction(1, 2)) * unit


def _places(value: Fraction) -> int:
    """How many decimal places it needs, up to more than anyone writes. 1200 needs -2."""
    return next((places for places in range(-20, 20) if (value * Fraction(10) ** places).denominator == 1), 20)


def _value_of(node: Node) -> Fraction | None:
    if node.is_literal:
        return literal_value(node)
    return next((Fraction(value) for number, value in stated_numbers(node) if number is node), None)


def _written_digits(number: Node, written: str) -> tuple[str, str]:
    """Before and after the decimal sign. The reader has dropped the last zero of 2.50, which counts here."""
    whole, _, decimals = number.text.lstrip("-").partition(".")
    numeral = _NUMERAL.search(written)
    if not numeral:
        return whole, decimals
    *before, after = ["".join(_DIGIT.findall(piece)) for piece in re.split(r"[.,]", numeral[0].rstrip("., "))]
    has_exponent = written[numeral.end() : numeral.end() + 1] in ("e", "E")
    if before and (has_exponent or "".join(before).lstrip("0") == whole.lstrip("0")):
        return "".join(before), after
    return "".join([*before, after]), ""
