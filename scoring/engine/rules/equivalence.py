"""Equivalence rules: algebraic equality, decided by comparing values at fixed points."""

import math
import random
from collections.abc import Iterator
from functools import lru_cache

from scoring.engine.errors import InputError
from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.steps import Step, written_steps

_POINTS = 16
_FEWEST_POINTS = 3
_DIRECTIONS = {
    "=": ("=", 1),
    "≈": ("=", 1),
    "≠": ("≠", 1),
    "<": ("<", 1),
    ">": ("<", -1),
    "≤": ("≤", 1),
    "≥": ("≤", -1),
}

Values = list[float | None]


class _Point(dict[str, float]):
    """Gives every variable a value that depends on its name alone, so that results never vary."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __missing__(self, name: str) -> float:
        return _coordinate(name, self.number)


@lru_cache(maxsize=4096)
def _coordinate(name: str, point: int) -> float:
    draw = random.Random(f"{name} {point}")
    # Half the points are positive, for roots and logarithms; the rest tell x from |x|.
    size = draw.uniform(0.1, 0.9) * (1, 5, 40, 400)[point % 4]
    return size if point < _POINTS // 2 else draw.choice((size, -size, -size))


_SAMPLE = [_Point(number) for number in range(_POINTS)]


class Equivalence:
    """Only a whole side or a whole equation counts: 2x+6+1 holds nothing equal to 2(x+3)."""

    def __init__(self, text: str) -> None:
        self.node = node = parse_formula(text).node
        if node.op == Op.RELATION and len(node.args) > 2:
            raise InputError("Write one expression, or one equation or inequality with two sides.")
        self.step = next(written_steps(node)) if node.op == Op.RELATION else None
        self.variables = _variables(node)
        self.values = _differences(self.step) if self.step else _values(node)
        if sum(value is not None for value in self.values) < _FEWEST_POINTS:
            raise InputError(f'"{text}" has no value that can be worked out.')

    def find(self, root: Node) -> Iterator[tuple[int, int]]:
        if self.step is None:
            for side in root.args if root.op == Op.RELATION else (root,):
                if bool(_variables(side)) == bool(self.variables) and _agree(self.values, _values(side), 1):
                    yield side.place
        elif root.op == Op.RELATION:
            for step in written_steps(root):
                if self._is_same_claim(self.step, step):
                    yield step.left.first, step.right.last

    def _is_same_claim(self, own: Step, step: Step) -> bool:
        sign = _DIRECTIONS[own.sign][0]
        if _DIRECTIONS[step.sign][0] != sign or _variables(step.left) | _variables(step.right) != self.variables:
            return False
        values = _differences(step)
        ratios = [
            theirs / ours for ours, theirs in zip(self.values, values, strict=True) if ours and theirs is not None
        ]
        if not ratios or not self.variables:
            # Every true identity has a difference of zero, so here the sides themselves must agree.
            pairs = ((step.left, step.right), (step.right, step.left))
            return any(
                _agree(_values(own.left), _values(left), 1) and _agree(_values(own.right), _values(right), 1)
                for left, right in pairs
            )
        factor = ratios[0]
        return (factor > 0 or (factor < 0 and sign in "=≠")) and _agree(self.values, values, factor)


def _variables(node: Node) -> set[str]:
    return {part.key for part in node.walk() if part.op == Op.VARIABLE or part.text == "_"} - {"π"}


def _values(node: Node) -> Values:
    return [value_of(node, point) for point in _SAMPLE] if _variables(node) else [value_of(node)] * _POINTS


def _differences(step: Step) -> Values:
    direction = _DIRECTIONS[step.sign][1]
    return [
        None if left is None or right is None else 0 if are_close(left, right) else direction * (left - right)
        for left, right in zip(_values(step.left), _values(step.right), strict=True)
    ]


def _agree(ours: Values, theirs: Values, factor: float) -> bool:
    precision = 1e-13 if len(set(ours)) == 1 else 1e-9  # Working out a constant loses next to nothing.
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a is not None and b is not None]
    return len(pairs) >= _FEWEST_POINTS and all(
        math.isfinite(a * factor) and are_close(a * factor, b, precision) for a, b in pairs
    )
