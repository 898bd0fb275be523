"""Finds a short formula over some columns that gives the students' answers."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

MOST_COLUMNS = 5
ROUNDING = 0.005
"""An answer that is rounded to two decimal places is this near."""
_EXACT = 1e-9
_FEWEST_RESULTS = 3
_MOST_ROWS = 80
_MOST_LINES = 4

# Each is written so that it can be multiplied as it stands.
_SHAPES: dict[str, Callable[[Sequence[float]], float]] = {
    "{0}": lambda x: x[0],
    "{0}^2": lambda x: x[0] ** 2,
    "{0}^3": lambda x: x[0] ** 3,
    "1/{0}": lambda x: 1 / x[0],
    "{0}*{1}": lambda x: x[0] * x[1],
    "({0}+{1})": lambda x: x[0] + x[1],
    "({0}-{1})": lambda x: x[0] - x[1],
    "{0}/{1}": lambda x: x[0] / x[1],
    "{0}*{1}*{2}": lambda x: x[0] * x[1] * x[2],
    "({0}+{1}+{2})": lambda x: x[0] + x[1] + x[2],
    "({0}*{1}+{2})": lambda x: x[0] * x[1] + x[2],
    "({2}-{0}*{1})": lambda x: x[2] - x[0] * x[1],
    "({0}+{1})*{2}": lambda x: (x[0] + x[1]) * x[2],
    "{0}*{1}/{2}": lambda x: x[0] * x[1] / x[2],
    "({0}-{1})/{2}": lambda x: (x[0] - x[1]) / x[2],
}

Sample = tuple[Mapping[str, float], float]
"""A student's numbers, by column, and their answer."""
_Point = tuple[float, float]


class Formula(NamedTuple):
    text: str
    """As a `value` rule takes it."""
    columns: tuple[str, ...]
    matched: int
    results: int
    """How many different answers it gives rightly."""
    is_rounded: bool


def find_formula(samples: Sequence[Sample], columns: Sequence[str]) -> Formula | None:
    """Give the formula that fits most answers, if it fits half of them, and more than it could by chance."""
    samples = samples[:: len(samples) // _MOST_ROWS + 1]
    if len({answer for _, answer in samples}) < _FEWEST_RESULTS:
        return None
    best: Formula | None = None
    best_worth = 0
    for shape, chosen in _choices(columns[:MOST_COLUMNS]):
        points = list(_points(shape, chosen, samples))
        for factor, offset in _lines(points):
            gaps = [(abs(factor * value + offset - answer), answer) for value, answer in points]
            fitted = [(gap, answer) for gap, answer in gaps if gap <= _allowed_gap(answer)]
            # Each column and each constant could have been chosen to fit one more answer.
            worth = len(fitted) - len(chosen) - (abs(factor) != 1) - (offset != 0)
            if 2 * len(fitted) < len(samples) or worth <= best_worth:
                continue
            results = Counter(answer for _, answer in fitted)
            if len(results) >= _FEWEST_RESULTS and worth - max(results.values()) >= 2:
                text = _written(shape.format(*(f"[[{column}]]" for column in chosen)), factor, offset)
                best = Formula(text, chosen, len(fitted), len(results), any(gap > _EXACT for gap, _ in fitted))
                best_worth = worth
    return best


def _allowed_gap(answer: float) -> float:
    return ROUNDING + _EXACT if answer % 1 else _EXACT


def _choices(columns: Sequence[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The simplest first."""
    for shape in _SHAPES:
        for chosen in permutations(columns, shape.count("{")):
            if "-{1}" in shape or "/{1}" in shape or list(chosen[:2]) == sorted(chosen[:2]):
                yield shape, chosen


def _points(shape: str, columns: Sequence[str], samples: Sequence[Sample]) -> Iterator[_Point]:
    for numbers, answer in samples:
        try:
            value = _SHAPES[shape]([numbers[column] for column in columns])
        except (KeyError, ArithmeticError):
            continue
        if math.isfinite(value):
            yield value, answer


def _lines(points: Sequence[_Point]) -> list[_Point]:
    """The factors and offsets that are worth trying: none, and those that most pairs of points agree on."""
    distinct = list(dict.fromkeys(points))
    lines: Counter[_Point] = Counter()
    for (value, answer), (other_value, other_answer) in combinations(distinct[:: len(distinct) // 10 + 1], 2):
        if value != other_value and answer != other_answer:
            factor = (answer - other_answer) / (value - other_value)
            lines[round(factor, 6), round(answer - factor * value, 6)] += 1
    return [(1.0, 0.0), *(line for line, count in lines.most_common(_MOST_LINES) if count > 1)]


def _written(term: str, factor: float, offset: float) -> str:
    if abs(factor) != 1:
        term = _plain(abs(factor)) + (term[1:] if term.startswith("1/") else f"*{term}")
    if factor < 0:
        return f"{_plain(offset) if offset else ''}-{term}"
    return f"{term}{'+' if offset > 0 else ''}{_plain(offset)}" if offset else term


def _plain(number: float) -> str:
    return f"{number:.6f}".rstrip("0").rstrip(".")
