"""Equivalence rules: math that is equal to the rule's, by the equality of its own kind."""

from collections.abc import Iterator

from scoring.engine.errors import InputError
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.objects.lists import subject_of
from scoring.engine.rules.equality.algebra import (
    Equality,
    NoValueError,
    SameClaim,
    SameClaims,
    SameValue,
    steps_as_relations,
)
from scoring.engine.rules.equality.antiderivatives import SameAntiderivative, has_constant_of_integration
from scoring.engine.rules.equality.collections import SamePoint, SameRatio, SameSolutions, has_both_signs, solutions_of
from scoring.engine.rules.equality.regions import SameRegion, region_of
from scoring.engine.rules.formulas import parse_formula


class Equivalence:
    """Only a whole side or a whole statement counts: 2x+6+1 holds nothing equal to 2(x+3)."""

    def __init__(self, text: str) -> None:
        self.node = node = parse_formula(text).node
        if node.op == Op.RELATION and len(node.args) > 2 and "=" in node.text:
            raise InputError("Write one expression, or one equation with two sides.")
        try:
            self._equalities = _equalities(node)
        except NoValueError:
            raise InputError(f'"{text}" has no value that can be worked out.') from None

    @property
    def is_by_value(self) -> bool:
        """Whether it is a plain expression or claim, which an equal one's values are enough to shortlist."""
        return isinstance(self._equalities[-1], SameValue | SameClaim)

    def equals(self, whole: Node) -> bool:
        """For one of the `wholes` of a statement."""
        return any(equality.equals(whole) for equality in self._equalities)

    def find(self, root: Node) -> Iterator[tuple[int, int]]:
        return (whole.place for whole in wholes(root) if self.equals(whole))


def wholes(root: Node) -> list[Node]:
    """The parts of a statement that stand on their own: itself, the members of a list, each step and each side."""
    if root.op in (Op.AND, Op.OR):
        return [root, *[whole for member in root.args for whole in wholes(member)]]
    if root.op != Op.RELATION:
        return [root]
    if len(root.args) > 2:
        return [*root.args, *steps_as_relations(root), *([] if "=" in root.text else [root])]
    # Without their letter, the values of y = ±6 would pass for those of x.
    names_its_letter = root.text in ("∈", "∉") or (subject_of(root) and has_both_signs(root))
    return [root] if names_its_letter else [*root.args, root]


def _equalities(node: Node) -> list[Equality]:
    """(1, 5) has two, since it may be a point or an interval."""
    if solutions := solutions_of(node):
        return [SameSolutions(solutions)]
    region = region_of(node) if node.text != "=" else None
    equalities: list[Equality] = [SameRegion(region)] if region else []
    if node.op == Op.TUPLE:
        return [*equalities, SamePoint(node)]
    if node.op == Op.RATIO:
        return [SameRatio(node)]
    if node.op in (Op.AND, Op.OR) or (node.op == Op.RELATION and len(node.args) > 2):
        return equalities or [SameClaims(node)]
    if equalities and (node.op != Op.RELATION or node.text == "∈"):
        return equalities
    equalities.append(SameClaim(node) if node.op == Op.RELATION else SameValue(node))
    return [*equalities, SameAntiderivative(node)] if has_constant_of_integration(node) else equalities
