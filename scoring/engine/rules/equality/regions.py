"""The equality of parts of the number line, whether they are written as intervals or as inequalities."""

import math
from itertools import pairwise
from typing import Final, NamedTuple

from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.rules.equality.algebra import Equality, steps_as_relations
from scoring.engine.rules.equality.sampling import WITH_E

_MOST_PARTS: Final = 8
_MIRRORED: Final = {"<": ">", ">": "<", "≤": "≥", "≥": "≤", "=": "=", "≠": "≠"}
_BRACKETS: Final = ("()", "[]", "[)", "(]")
_PROBES: Final = (0.0, 1.0, -73.7, 211.3)


class _Interval(NamedTuple):
    low: float
    high: float
    has_low: bool = False
    has_high: bool = False

    def holds(self, point: float) -> bool:
        is_above = point > self.low or (self.has_low and point == self.low)
        return is_above and (point < self.high or (self.has_high and point == self.high))


class Region(NamedTuple):
    variable: str
    """Empty for an interval, which names none."""
    intervals: list[_Interval]

    def holds(self, point: float) -> bool:
        return any(interval.holds(point) for interval in self.intervals)


class SameRegion(Equality):
    """It equals whatever allows the same numbers, of the same variable if both name one."""

    def __init__(self, region: Region) -> None:
        self._region = region

    def equals(self, theirs: Node) -> bool:
        ours, region = self._region, region_of(theirs)
        if region is None or (ours.variable and region.variable and ours.variable != region.variable):
            return False
        intervals = ours.intervals + region.intervals
        ends = sorted({end for part in intervals for end in (part.low, part.high) if math.isfinite(end)} | {0.0})
        between = [(low + high) / 2 for low, high in pairwise(ends)]
        probes = [*ends, *between, 2 * ends[0] - 1, 2 * ends[-1] + 1]
        return all(ours.holds(point) == region.holds(point) for point in probes)


def region_of(node: Node) -> Region | None:
    """None unless the node is made of intervals, or of linear inequalities in one variable."""
    if len(node.args) > _MOST_PARTS:
        return None
    if node.op == Op.TUPLE:
        return _of_interval(node)
    if node.op in (Op.UNION, Op.OR, Op.INTERSECTION, Op.AND):
        return _combined([region_of(part) for part in node.args], is_union=node.op in (Op.UNION, Op.OR))
    if node.op != Op.RELATION:
        return None
    if node.text == "∈":
        region = region_of(node.args[1])
        return Region(node.args[0].key, region.intervals) if region and node.args[0].op == Op.VARIABLE else None
    return _combined([_of_claim(claim) for claim in steps_as_relations(node)], is_union=False)


def _rounded(value: float) -> float:
    """So that two ways of working out one end give the same number."""
    return float(f"{value:.11g}")


def _end(node: Node) -> float | None:
    if node.key in ("∞", "-∞"):
        return math.inf if node.key == "∞" else -math.inf
    value = value_of(node, {"e": math.e})
    return None if value is None else _rounded(value)


def _of_interval(node: Node) -> Region | None:
    low, high = _end(node.args[0]), _end(node.args[-1])
    has_low, has_high = node.text[0] == "[", node.text[1] == "]"
    if len(node.args) != 2 or node.text not in _BRACKETS or low is None or high is None or low >= high:
        return None
    if (has_low and math.isinf(low)) or (has_high and math.isinf(high)):
        return None
    return Region("", [_Interval(low, high, has_low, has_high)])


def _of_claim(claim: Node) -> Region | None:
    variables = WITH_E.variables(claim) - {"∞"}
    if len(variables) != 1 or claim.text not in _MIRRORED:
        return None
    variable = variables.pop()
    solved = _solved(claim, variable)
    if solved is None:
        return None
    sign, end = solved
    below = _Interval(-math.inf, end, False, sign == "≤")
    above = _Interval(end, math.inf, sign == "≥", False)
    if sign in "=≠":
        return Region(variable, [below, above] if sign == "≠" else [_Interval(end, end, True, True)])
    return Region(variable, [below if sign in "<≤" else above])


def _solved(claim: Node, variable: str) -> tuple[str, float] | None:
    """The sign and the number that a claim has once its variable stands alone on the left."""
    left, right = claim.args
    if left.key == variable and (end := _end(right)) is not None:
        return claim.text, end
    if right.key == variable and (end := _end(left)) is not None:
        return _MIRRORED[claim.text], end
    gaps = []
    for probe in _PROBES:
        point = {variable: probe, "e": math.e}
        first, second = value_of(left, point), value_of(right, point)
        if first is None or second is None:
            return None
        gaps.append(first - second)
    slope = gaps[1] - gaps[0]
    if not slope or not all(are_close(gap, gaps[0] + slope * at, 1e-9) for gap, at in zip(gaps, _PROBES, strict=True)):
        return None
    return claim.text if slope > 0 else _MIRRORED[claim.text], _rounded(-gaps[0] / slope)


def _combined(parts: list[Region | None], *, is_union: bool) -> Region | None:
    regions = [part for part in parts if part is not None]
    variables = {region.variable for region in regions} - {""}
    if len(regions) < len(parts) or len(variables) > 1:
        return None
    intervals = regions[0].intervals
    for region in regions[1:]:
        if is_union:
            intervals = intervals + region.intervals
        else:
            overlaps = [_overlap(first, second) for first in intervals for second in region.intervals]
            intervals = [part for part in overlaps if part.low < part.high or part.holds(part.low)]
        if not 0 < len(intervals) <= _MOST_PARTS:
            return None
    return Region("".join(variables), intervals)


def _overlap(first: _Interval, second: _Interval) -> _Interval:
    low, high = max(first.low, second.low), min(first.high, second.high)
    return _Interval(low, high, first.holds(low) and second.holds(low), first.holds(high) and second.holds(high))
