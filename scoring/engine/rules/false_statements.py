"""Arithmetic that a response states and that is not so. In doubt it says nothing."""

import operator
from collections.abc import Callable
from typing import Final

from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.attempt import Ambiguity
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.stretches import Stretch
from scoring.engine.rules.steps import Step, run_on_result, written_steps

_HOLDS: dict[str, Callable[[float, float], bool]] = {
    "=": are_close, "≠": lambda left, right: not are_close(left, right),
    "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge,
}  # fmt: skip
_WITH_CLEAR_VALUES: Final = ("sqrt", "root", "abs")


def false_steps(stretch: Stretch) -> list[Step]:
    others = [node for ambiguity, node in stretch.alternatives if ambiguity is not Ambiguity.LIST_OR_NOT]
    others += [statement.node for other in stretch.doubts.values() for statement in other.statements]
    if others and not any(false_in(node) for node in others):
        return []
    false = []
    for statement in stretch.statements:
        if statement.node.op == Op.RELATION and statement.is_whole and (steps := false_in(statement.node)):
            is_symbolic = all(token.infix.is_symbol for token in statement.tokens if token.infix)
            # "1/5 is 24" speaks of a share of something, and "10 is 15" of what became of a number.
            false += [step for step in steps if is_symbolic or not _are_stated(step)]
    return false


def false_in(chain: Node) -> list[Step]:
    """The steps of a statement whose arithmetic is surely wrong."""
    return [step for step in written_steps(chain) if _is_false(step)] if chain.op == Op.RELATION else []


def _are_stated(step: Step) -> bool:
    return (
        step.sign == "=" and step.left.is_literal and step.right.is_literal and not (step.left.args and step.right.args)
    )


def _is_false(step: Step) -> bool:
    left, right = value_of(step.left), value_of(step.right)
    if left is None or right is None or step.sign not in _HOLDS:
        return False
    if _HOLDS[step.sign](left, right):
        return False
    nodes = step.left.walk() + step.right.walk()
    units = {node.unit for node in nodes} - {"", "%"}
    if len(units) > 1 or any(node.op == Op.CALL and node.text not in _WITH_CLEAR_VALUES for node in nodes):
        return False
    if step.sign != "=":
        return True
    low, high = sorted((left, right))
    is_share = abs(low) < 1 < high and high.is_integer()
    if _are_stated(step) and (is_share or not (step.left.args or step.right.args)):
        return False  # "1/5 = 24" and "3 = 192" pair two things up, and claim no equality.
    as_points = (value_of(step.left, percent=1), value_of(step.right, percent=1))  # 3/5*100 = 60%
    return not (
        as_points[0] == as_points[1]
        or _is_rounded(step.right, left)
        or _is_rounded(step.left, right)
        or run_on_result(step)
    )


def _is_rounded(written: Node, exact: float) -> bool:
    value = value_of(written)
    if written.op != Op.NUMBER or value is None or exact.is_integer():
        return False
    last_place = 10.0 ** -len(written.text.partition(".")[2]) / (100 if written.unit == "%" else 1)
    return abs(exact - value) < last_place <= abs(exact)
