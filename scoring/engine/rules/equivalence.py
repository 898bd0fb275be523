"""Equivalence rules: math that is equal to the rule's, by the equality of its own kind."""

from collections.abc import Iterator

from scoring.engine.errors import InputError
from scoring.engine.reading.expressions import Node, Op, relation
from scoring.engine.reading.numbers.units import has_doubtful_unit, same_unit
from scoring.engine.reading.objects.lists import is_one_region, subject_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.equality.algebra import (
    Equality,
    NoValueError,
    SameClaim,
    SameClaims,
    SameValue,
    steps_as_relations,
)
from scoring.engine.rules.equality.antiderivatives import SameAntiderivative, has_constant_of_integration
from scoring.engine.rules.equality.collections import (
    SamePoint,
    SameRatio,
    SameSolutions,
    has_both_signs,
    point_of,
    solutions_of,
)
from scoring.engine.rules.equality.regions import SameRegion, region_of
from scoring.engine.rules.false_statements import false_in
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.solved_forms import is_unsolved, solved_letter


class Equivalence:
    """Only a whole side or a whole statement counts: 2x+6+1 holds nothing equal to 2(x+3)."""

    def __init__(self, text: str, *, final: bool = False) -> None:
        self.node = node = parse_formula(text).node
        self._letter = solved_letter(node)
        self.takes_unsolved = bool(self._letter) and not final and node.op == Op.RELATION and node.text not in "=≈"
        """Whether it is a solved inequality that an unsolved one meets, unless `is_solved_otherwise`."""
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
        if not any(equality.equals(whole) for equality in self._equalities):
            return False
        wanted, written = _stated_unit(self.node), _stated_unit(whole)
        if wanted and written and not same_unit(written, wanted):
            return False
        return not self._letter or self.takes_unsolved or not is_unsolved(whole)

    def is_solved_otherwise(self, reading: Reading, first: int) -> bool:
        """Whether a response gives solutions for the rule's letter from a lexeme on, and none is the rule's."""
        solutions = [
            whole
            for start, statement in reading.statements()
            if start + statement.node.last >= first
            for whole in wholes(statement.node)
            if solved_letter(whole) == self._letter
        ]
        return bool(solutions) and not any(self.equals(solution) for solution in solutions)

    def find(self, root: Node) -> Iterator[tuple[int, int]]:
        return (whole.place for whole in wholes(root) if self.equals(whole))


def wholes(root: Node) -> list[Node]:
    """The parts of a statement that stand on their own: itself, the members of a list, each step and each side.

    A false step is credited only with the result that it states: 7 × 8 = 54 gives 54, and nothing equal to 56.
    """
    parts = [part for part in _parts(root) if not has_doubtful_unit(part)]
    void: set[Node] = set()
    for step in false_in(root):
        is_calculation = step.sign == "=" and step.left.is_literal != step.right.is_literal
        void.update([side for side in (step.left, step.right) if not (is_calculation and side.is_literal)])
    return [part for part in parts if part is root or (part not in void and void.isdisjoint(part.args))]


def _stated_unit(node: Node) -> str:
    """The unit of "5 cm" and of "x = 5 cm". A percentage and an angle are part of the value, so they have none."""
    stated = node.args[1] if subject_of(node) else node
    return stated.unit if stated.is_literal and stated.unit not in ("%", "°") else ""


def _parts(root: Node) -> list[Node]:
    if is_one_region(root):
        sides = [side for member in root.args for side in member.args] if root.op in (Op.AND, Op.OR) else root.args
        return [root] if root.op == Op.UNION else [*sides, root]
    if root.op in (Op.AND, Op.OR):
        return [root, *[whole for member in root.args for whole in wholes(member)]]
    if root.op != Op.RELATION:
        return [root]
    if len(root.args) > 2:
        parts = [*root.args, *steps_as_relations(root)]
        if "=" not in root.text:
            parts.append(root)
        elif set(root.text) == {"="} and root.args[0].op == Op.VARIABLE:  # x = 6/2 = 3 ends in x = 3.
            parts.append(relation((root.args[0], root.args[-1]), "="))
        return parts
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
    if point := point_of(node):
        return [SamePoint(point)]
    if node.op == Op.RATIO:
        return [SameRatio(node)]
    if node.op in (Op.AND, Op.OR) or (node.op == Op.RELATION and len(node.args) > 2):
        return equalities or [SameClaims(node)]
    if equalities and (node.op != Op.RELATION or node.text == "∈"):
        return equalities
    equalities.append(SameClaim(node) if node.op == Op.RELATION else SameValue(node))
    return [*equalities, SameAntiderivative(node)] if has_constant_of_integration(node) else equalities
