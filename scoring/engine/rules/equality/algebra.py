"""The equality of expressions, and of equations and inequalities."""

from typing import Final

from scoring.engine.reading.expressions import Node, Op, commutative, relation
from scoring.engine.rules.equality.sampling import Sample, Values, agree, are_near, sample_for, with_constants
from scoring.engine.rules.steps import written_steps

_DIRECTIONS: Final = {
    "=": ("=", 1), "≈": ("=", 1), "≠": ("≠", 1), "<": ("<", 1), ">": ("<", -1), "≤": ("≤", 1), "≥": ("≤", -1),
}  # fmt: skip
_NOT_VALUES: Final = (Op.RELATION, Op.RATIO, Op.TUPLE, Op.SET, Op.UNION, Op.INTERSECTION, Op.AND, Op.OR)


class NoValueError(Exception):
    """A rule's math has no value that can be worked out."""


class Equality:
    """The test that one kind of math puts to a student's."""

    def equals(self, theirs: Node) -> bool:
        raise NotImplementedError


def usable_sample(node: Node) -> Sample:
    sample = sample_for(node)
    if sample is None:
        raise NoValueError
    return sample


class SameValue(Equality):
    """An expression equals another that has its values."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._sample = usable_sample(node)
        self._values = self._sample.values(node)

    def equals(self, theirs: Node) -> bool:
        if theirs.op in _NOT_VALUES:
            return False
        return self._agrees(theirs, self._sample, self._values) or any(
            self._agrees(theirs, sample, sample.values(self._node)) for sample in with_constants(self._node, theirs)
        )

    def _agrees(self, theirs: Node, sample: Sample, ours: Values) -> bool:
        if bool(sample.variables(theirs)) != bool(sample.variables(self._node)):
            return False
        return agree(ours, sample.values(theirs)) and not sample.loses_domain(ours, theirs)


class SameClaim(Equality):
    """An equation or an inequality with two sides equals another that is a multiple of it."""

    def __init__(self, node: Node) -> None:
        if node.text not in _DIRECTIONS:
            raise NoValueError
        self._node = node
        self._sample = usable_sample(commutative(Op.SUM, list(node.args)))
        self._differences = _differences(node, self._sample)

    def equals(self, theirs: Node) -> bool:
        if theirs.op != Op.RELATION or theirs.text not in _DIRECTIONS:
            return False
        if _DIRECTIONS[theirs.text][0] != _DIRECTIONS[self._node.text][0]:
            return False
        return self._agrees(theirs, self._sample, self._differences) or any(
            self._agrees(theirs, sample, _differences(self._node, sample))
            for sample in with_constants(self._node, theirs)
        )

    def _agrees(self, theirs: Node, sample: Sample, ours: Values) -> bool:
        variables = sample.variables(self._node)
        if sample.variables(theirs) != variables:
            return False
        values = _differences(theirs, sample)
        ratios = [value / our for our, value in zip(ours, values, strict=True) if our and value is not None]
        if not ratios or not variables:
            # Every true identity has a difference of zero, so here the sides themselves must agree.
            left, right = _sides(self._node, sample)
            first, second = _sides(theirs, sample)
            if agree(left, first) and agree(right, second):
                return True
            return self._is_symmetric() and agree(left, second) and agree(right, first)
        factor = ratios[0]
        is_allowed = factor != 0 and (self._is_symmetric() or factor.real > 0)
        return is_allowed and agree(ours, values, factor) and not sample.loses_domain(ours, theirs)

    def _is_symmetric(self) -> bool:
        return self._node.text in "=≈≠"


class SameClaims(Equality):
    """A chain such as a < x < b equals another, or bounds joined by "and", that makes the same claims."""

    def __init__(self, node: Node) -> None:
        self._op = Op.OR if node.op == Op.OR else Op.AND
        self._claims = [SameClaim(claim) for claim in _claims(node, self._op)]
        if not self._claims:
            raise NoValueError

    def equals(self, theirs: Node) -> bool:
        claims = _claims(theirs, self._op)
        if len(claims) != len(self._claims):
            return False
        return all(any(ours.equals(claim) for claim in claims) for ours in self._claims)


def steps_as_relations(chain: Node) -> list[Node]:
    return [relation((step.left, step.right), step.sign) for step in written_steps(chain)]


def _claims(node: Node, op: str) -> list[Node]:
    if node.op == op:
        return list(node.args)
    return steps_as_relations(node) if node.op == Op.RELATION and op == Op.AND else []


def _sides(claim: Node, sample: Sample) -> tuple[Values, Values]:
    """The values of its sides, with the smaller side of an inequality first."""
    left, right = sample.values(claim.args[0]), sample.values(claim.args[1])
    return (left, right) if _DIRECTIONS[claim.text][1] > 0 else (right, left)


def _differences(claim: Node, sample: Sample) -> Values:
    lefts, rights = _sides(claim, sample)
    return [
        None if left is None or right is None else 0j if are_near(left, right, 1e-12) else left - right
        for left, right in zip(lefts, rights, strict=True)
    ]
