"""The fixed points at which expressions are compared."""

import cmath
import math
import random
from functools import lru_cache
from typing import Final

from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.rules.equality.complex_numbers import complex_value_of

_POINTS: Final = 16
_FEWEST_POINTS: Final = 3
_LOGARITHMS: Final = ("ln", "log")

Values = list[complex | None]
"""One for each point, or None where there is none."""


class _Point(dict[str, float]):
    """Gives every variable a value that depends on its name alone, so that results never vary."""

    def __init__(self, number: int, constants: frozenset[str], is_whole: bool) -> None:
        self.number = number
        self.constants = constants
        self.is_whole = is_whole

    def __missing__(self, name: str) -> float:
        if name not in self.constants:
            return _coordinate(name, self.number, self.is_whole)
        if name == "e":
            return math.e
        raise KeyError(name)


@lru_cache(maxsize=4096)
def _coordinate(name: str, point: int, is_whole: bool) -> float:
    draw = random.Random(f"{name} {point}")
    if is_whole:
        return float(draw.randint(1, 12))
    # Half the points are positive, for roots and logarithms; the rest tell x from |x|.
    size = draw.uniform(0.1, 0.9) * (1, 5, 40, 400)[point % 4]
    return size if point < _POINTS // 2 else draw.choice((size, -size, -size))


class Sample:
    """The points, and the letters that are constants at them."""

    def __init__(self, constants: str, *, is_whole: bool = False) -> None:
        self._constants = frozenset(constants)
        self._points = [_Point(number, self._constants, is_whole) for number in range(_POINTS)]

    def variables(self, node: Node) -> set[str]:
        return {part.key for part in node.walk() if part.op == Op.VARIABLE or part.text == "_"} - self._constants

    def values(self, node: Node) -> Values:
        if self.variables(node):
            return [self._value(node, point) for point in self._points]
        return [self._value(node, self._points[0])] * _POINTS

    def loses_domain(self, ours: Values, node: Node) -> bool:
        """Whether the node takes the logarithm of a negative number at a point where the rule has a value.

        With several letters in logarithms they are taken as positive, as the laws of logarithms take them.
        """
        operands = [part.args[0] for part in node.walk() if part.op == Op.CALL and part.text in _LOGARITHMS]
        if len({name for operand in operands for name in self.variables(operand)}) != 1:
            return False
        points = [point for point, value in zip(self._points, ours, strict=True) if value is not None]
        return any((value_of(operand, point) or 0.0) < 0 for operand in operands for point in points)

    def _value(self, node: Node, point: _Point) -> complex | None:
        if "i" in self._constants:
            return complex_value_of(node, point)
        value = value_of(node, point)
        return None if value is None else complex(value)


REAL: Final = Sample("π")
_WHOLE: Final = Sample("π", is_whole=True)
WITH_E: Final = Sample("πe")
_COMPLEX: Final = Sample("πei")


def sample_for(node: Node) -> Sample | None:
    """The first at which the node has values. (-3)^n has them only at whole numbers, and √-4 only as a complex one."""
    return next((sample for sample in (REAL, _WHOLE, _COMPLEX) if has_values(sample.values(node))), None)


def with_constants(ours: Node, theirs: Node) -> list[Sample]:
    """The sample to try next if a small e or i is written. Either may be a constant as well as a variable."""
    letters = {part.text for node in (ours, theirs) for part in node.walk() if part.op == Op.VARIABLE}
    return [_COMPLEX] if "i" in letters else [WITH_E] if "e" in letters else []


def has_values(values: Values) -> bool:
    return sum(value is not None for value in values) >= _FEWEST_POINTS


def are_near(left: complex, right: complex, precision: float) -> bool:
    return cmath.isclose(left, right, rel_tol=precision, abs_tol=0 if left and right else 1e-12)


def agree(ours: Values, theirs: Values, factor: complex = 1 + 0j) -> bool:
    """Whether theirs are ours times the factor, wherever both have a value."""
    precision = 1e-13 if len(set(ours)) == 1 else 1e-9  # Working out a constant loses next to nothing.
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a is not None and b is not None]
    return len(pairs) >= _FEWEST_POINTS and all(
        cmath.isfinite(a * factor) and are_near(a * factor, b, precision) for a, b in pairs
    )
