"""The equality of math that has several values: points, ratios, sets and solutions."""

from typing import Final, NamedTuple

from scoring.engine.reading.expressions import PLUS_OR_MINUS, Node, Op, binary, commutative, subtracted
from scoring.engine.reading.objects.lists import subject_of
from scoring.engine.rules.equality.algebra import Equality, SameValue

_MOST_MEMBERS: Final = 100


class SamePoint(Equality):
    """It equals another with the same brackets and equal parts, in the same order."""

    def __init__(self, node: Node) -> None:
        self._brackets = node.text
        self._parts = [_of_member(part) for part in node.args]

    def equals(self, theirs: Node) -> bool:
        theirs = point_of(theirs) or theirs
        if theirs.op != Op.TUPLE or theirs.text != self._brackets or len(theirs.args) != len(self._parts):
            return False
        return all(ours.equals(part) for ours, part in zip(self._parts, theirs.args, strict=True))


def point_of(node: Node) -> Node | None:
    """The (3, -2) of "x = 3, y = -2", in either order. Other letters than x, y and z have no order to give a point."""
    values = {subject_of(member): member.args[-1] for member in node.args} if node.op == Op.AND else {}
    letters = sorted(values)
    if letters not in (["x", "y"], ["x", "y", "z"]):
        return None
    return Node(Op.TUPLE, node.key, node.first, node.last, [values[letter] for letter in letters], "()")


class SameRatio(Equality):
    """It equals another ratio whose parts are in the same proportion. It is no fraction."""

    def __init__(self, node: Node) -> None:
        self._key = node.key
        self._units = _units(node)
        self._shares = [SameValue(share) for share in _shares(node)]

    def equals(self, theirs: Node) -> bool:
        if theirs.op == Op.RATIO and theirs.is_sealed:  # A time of day is no proportion.
            return theirs.key == self._key
        if theirs.op != Op.RATIO or len(theirs.args) != len(self._shares) or _units(theirs) != self._units:
            return False
        return all(ours.equals(share) for ours, share in zip(self._shares, _shares(theirs), strict=True))


class Solutions(NamedTuple):
    subject: str
    """The letter that has these values, or empty."""
    members: list[Node]


class SameSolutions(Equality):
    """A set, a list or a ± equals another with the same members, and of the same letter if both name one."""

    def __init__(self, solutions: Solutions) -> None:
        self._subject = solutions.subject
        self._members = [_of_member(member) for member in solutions.members]

    def equals(self, theirs: Node) -> bool:
        solutions = solutions_of(theirs)
        if solutions is None or (self._subject and solutions.subject not in ("", self._subject)):
            return False
        if not all(any(ours.equals(member) for ours in self._members) for member in solutions.members):
            return False
        return all(any(ours.equals(member) for member in solutions.members) for ours in self._members)


def solutions_of(node: Node) -> Solutions | None:
    """None unless the node gives several values, as {4, 9}, "x = 4 or x = 9" and x = ±6 do."""
    if node.op == Op.RELATION and node.text == "∈":
        members = node.args[1]
        return Solutions(node.args[0].key, _values(list(members.args))) if members.op == Op.SET else None
    if node.op == Op.SET:
        return Solutions("", _values(list(node.args))) if len(node.args) <= _MOST_MEMBERS else None
    if node.op != Op.OR and (node.op == Op.TUPLE or not has_both_signs(node)):
        return None
    entries = list(node.args) if node.op == Op.OR else [node]
    subjects = {subject_of(entry) for entry in entries if entry.op == Op.RELATION}
    if "" in subjects or len(subjects) > 1 or len(entries) > _MOST_MEMBERS:
        return None
    values = [entry.args[1] if entry.op == Op.RELATION else entry for entry in entries]
    return Solutions("".join(subjects), _values(values))


def has_both_signs(node: Node) -> bool:
    return any(part.text == PLUS_OR_MINUS for part in node.walk())


def _values(members: list[Node]) -> list[Node]:
    """The members, with each one that has a ± as two."""
    values: list[Node] = []
    for member in members:
        values += [_signed(member, True), _signed(member, False)] if has_both_signs(member) else [member]
    return values


def _signed(node: Node, is_plus: bool) -> Node:
    """The node with one sign for every ±. It is made only to be worked out."""
    if node.is_literal or not node.args:
        return node
    parts = [_signed(part, is_plus) for part in node.args]
    if node.text == PLUS_OR_MINUS:
        return commutative(Op.SUM, parts if is_plus else [*parts[:-1], subtracted(parts[-1])])
    signed = Node(node.op, node.key, node.first, node.last, parts, node.text)
    signed.is_sealed = node.is_sealed
    return signed


def _of_member(node: Node) -> Equality:
    return SamePoint(node) if node.op == Op.TUPLE else SameValue(node)


def _shares(ratio: Node) -> list[Node]:
    total = commutative(Op.SUM, list(ratio.args))
    return [binary(Op.QUOTIENT, part, total) for part in ratio.args]


def _units(ratio: Node) -> list[str]:
    """Empty if the parts share one unit, which then cancels."""
    units = [part.unit for part in ratio.args]
    return units if len(set(units) - {""}) > 1 else []
