"""Tells a solution, such as x = 3 or 1 < x < 4, from an equation or inequality that is still to be solved."""

from typing import Final

from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.objects.lists import is_letter

_CONSTANTS: Final = ("π", "e", "i", "∞")


def solved_letter(node: Node) -> str:
    """The letter that stands alone against numbers, in a relation or in each one of a list. Empty if there is none."""
    if node.op in (Op.AND, Op.OR):
        letters = {solved_letter(member) for member in node.args if member.op == Op.RELATION}
        return letters.pop() if len(letters) == 1 else ""
    if node.op != Op.RELATION:
        return ""
    sides = [side for side in node.args if _has_unknown(side)]
    return sides[0].key if len(sides) == 1 and is_letter(sides[0]) else ""


def is_unsolved(node: Node) -> bool:
    """Whether it is, or lists, a relation that is no solution."""
    if node.op in (Op.AND, Op.OR):
        return any(is_unsolved(member) for member in node.args)
    return node.op == Op.RELATION and not solved_letter(node)


def _has_unknown(side: Node) -> bool:
    return any(is_letter(part) and part.key not in _CONSTANTS for part in side.walk())
