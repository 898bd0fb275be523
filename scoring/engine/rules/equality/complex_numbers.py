"""The values of expressions in which i is the square root of -1."""

import cmath
import math
from collections.abc import Mapping
from typing import Final

from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op

_FUNCTIONS: Final = {
    "sqrt": cmath.sqrt, "exp": cmath.exp, "ln": cmath.log, "sin": cmath.sin, "cos": cmath.cos, "tan": cmath.tan,
}  # fmt: skip


def complex_value_of(node: Node, variables: Mapping[str, float]) -> complex | None:
    """None where there is no value. `variables` must have none for i."""
    try:
        value = _value(node, variables)
    except (ArithmeticError, ValueError, KeyError):
        return None
    return value if cmath.isfinite(value) else None


def _value(node: Node, variables: Mapping[str, float]) -> complex:
    if node.key == "i":
        return 1j
    real = value_of(node, variables)
    if real is not None:
        return complex(real)
    if node.is_literal or not node.args:
        raise ValueError(node.key)
    values = [_value(part, variables) for part in node.args]
    if node.op == Op.SUM:
        return complex(sum(values))
    if node.op == Op.PRODUCT:
        return complex(math.prod(values))
    if node.op == Op.QUOTIENT:
        return values[0] / values[1]
    if node.op in (Op.SUBTRACTED, Op.NEGATION):
        return 0 - values[0]  # Unlike a bare minus, it leaves no negative zero to turn a square root over.
    if node.op == Op.POWER:
        return values[0] ** values[1]
    return complex(abs(values[0])) if node.text == "abs" else _FUNCTIONS[node.text](values[0])
