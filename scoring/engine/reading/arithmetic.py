"""The values of expressions. Floats keep this cheap: 9^9^9^9 overflows at once and simply has no value."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Final

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.numbers.numerals import exact_value
from scoring.engine.reading.numbers.subunits import SUBUNITS

_NO_VARIABLES: Mapping[str, float] = {}


def _root(radicand: float, degree: float) -> float:
    return -math.pow(-radicand, 1 / degree) if radicand < 0 and degree % 2 == 1 else math.pow(radicand, 1 / degree)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt, "root": _root, "abs": abs, "exp": math.exp, "ln": math.log,
    "log": lambda operand, base=10: math.log(operand, base), "factorial": lambda operand: math.gamma(operand + 1),
    "sin": math.sin, "cos": math.cos, "tan": math.tan, "arcsin": math.asin, "arccos": math.acos, "arctan": math.atan,
    "sec": lambda angle: 1 / math.cos(angle), "csc": lambda angle: 1 / math.sin(angle),
    "cot": lambda angle: 1 / math.tan(angle), "sinh": math.sinh, "cosh": math.cosh, "tanh": math.tanh,
}  # fmt: skip
_OF_ANGLES: Final = ("sin", "cos", "tan", "sec", "csc", "cot")


def value_of(node: Node, variables: Mapping[str, float] = _NO_VARIABLES, *, percent: float = 0.01) -> float | None:
    """None where there is no real value. `percent` is what the sign % counts for."""
    try:
        value = _value(node, variables, percent)
    except (ArithmeticError, ValueError, KeyError, TypeError):
        return None
    return value if math.isfinite(value) else None


def are_close(left: float, right: float, precision: float = 1e-12) -> bool:
    return math.isclose(left, right, rel_tol=precision, abs_tol=0 if left and right else 1e-12)


def literal_value(node: Node) -> Fraction | None:
    """The exact value of one stated number, leaving its unit aside."""
    if node.op == Op.NUMBER:
        return exact_value(node.text)
    if node.op == Op.MEASURE:
        return _in_largest_unit(node)
    if node.op == Op.NEGATION:
        negative = literal_value(node.args[0])
        return None if negative is None else -negative
    left, right = map(literal_value, node.args)
    if left is None or right is None:
        return None
    if node.op == Op.QUOTIENT:
        return left / right if right else None
    return left - right if node.args[0].text.startswith("-") else left + right


def _in_largest_unit(measure: Node) -> Fraction | None:
    total, size, unit = Fraction(0), 1, ""
    for part in measure.args:
        value = literal_value(part)
        if value is None:
            return None
        size *= SUBUNITS[unit][part.unit] if unit else 1
        total += value / size
        unit = part.unit
    return total


def _literal_float(node: Node) -> float:
    if node.op == Op.QUOTIENT:
        return _literal_float(node.args[0]) / _literal_float(node.args[1])
    if node.op == Op.NUMBER and node.text[-1] != ")":
        return float(node.text)
    if (exact := literal_value(node)) is None:
        raise ValueError(node.key)
    return float(exact)


def _value(node: Node, variables: Mapping[str, float], percent: float) -> float:
    op = node.op
    if node.is_literal:
        value = float(node.text) if op == Op.NUMBER and node.text[-1] != ")" else _literal_float(node)
        return value * percent if node.unit == "%" else value
    if op == Op.VARIABLE or (op == Op.CALL and node.text == "_"):
        return math.pi if node.key == "π" else variables[node.key]
    values = []
    for part in node.args:
        values.append(_value(part, variables, percent))
    if op == Op.SUM:
        return math.fsum(values)
    if op == Op.PRODUCT:
        return math.prod(values)
    if op == Op.QUOTIENT or (op == Op.RATIO and len(values) == 2):
        return values[0] / values[1]
    if op in (Op.SUBTRACTED, Op.NEGATION):
        return -values[0]
    if op == Op.POWER:
        return math.pow(*values)
    if node.text in _OF_ANGLES and _is_in_degrees(node.args[0]):
        values[0] = math.radians(values[0])
    return _FUNCTIONS[node.text](*values)


def _is_in_degrees(angle: Node) -> bool:
    """Nobody means radians by the 30 of sin 30, which is more than a full turn."""
    if angle.op == Op.NUMBER and not angle.unit:
        return angle.text.lstrip("-").isdigit() and abs(float(angle.text)) > math.tau
    return any(part.unit == "°" for part in angle.walk())
