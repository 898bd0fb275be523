"""Shortlists the responses that have a math, value or "equal to" rule, without going through them.

Answers to one item repeat the same numbers and expressions. Each distinct one is kept once, as a specimen, with the
responses that have it, and a rule is tried on the specimens.
"""

import math
import zlib
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from authoring.engine.editor.index import Mask, Postings, Shortlist
from scoring.engine.cache import BoundedCache
from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Node, Op, operand_keys
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch, stretch_cache
from scoring.engine.rule_kinds import EquivalentRule, MathRule, ValueRule
from scoring.engine.rules.equivalence import Equivalence, wholes
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.steps import steps_of, written_steps
from scoring.engine.rules.values import ValueIndex, parse_target, stated_numbers

_HAS_UNIT = ("unit",)


class _Term(NamedTuple):
    term: Hashable
    first: int
    last: int


class MathIndex:
    def __init__(self, readings: Sequence[Reading], results: Sequence[range]) -> None:
        """`results` are the lexemes of each response's final answer."""
        self._anywhere, self._finally = Postings(len(readings)), Postings(len(readings))
        self._numbers: dict[Hashable, Node] = {}
        self._wholes: dict[Hashable, Node] = {}
        terms_of = stretch_cache(lambda stretch: list(self._terms(stretch)))
        for row, (reading, result) in enumerate(zip(readings, results, strict=True)):
            for start, stretch in reading.stretches:
                terms = terms_of[stretch]
                self._anywhere.add(row, [each.term for each in terms])
                if result and start <= result[0]:
                    first, last = result[0] - start, result[-1] - start
                    self._finally.add(row, [each.term for each in terms if each.first <= first and last <= each.last])
        self._whole_terms = list(self._wholes)
        self._fingerprints = np.array([_fingerprint(node) for node in self._wholes.values()])

    def shortlist(self, rule: MathRule | ValueRule | EquivalentRule) -> Shortlist:
        postings = self._finally if rule.final else self._anywhere
        nobody = postings.any_of(())
        if isinstance(rule, EquivalentRule):
            equivalence = Equivalence(rule.equivalent, final=rule.final)
            equal = postings.any_of(self._equal_to(equivalence))
            return Shortlist(nobody, equal) if equivalence.takes_unsolved else Shortlist(equal, nobody)
        if isinstance(rule, ValueRule):
            target, index = parse_target(rule), ValueIndex()
            index.add(0, target)
            stating = postings.any_of(term for term, node in self._numbers.items() if any(index.find(node)))
            return Shortlist(nobody, stating) if target.thing else Shortlist(stating, nobody)
        readings = parse_formula(rule.math).readings
        whole = postings.any_of(node.key for node in readings if node.op != Op.RELATION or len(node.args) == 2)
        in_parts = np.any([self._with_parts(node, postings) for node in readings], axis=0)
        if any(part.unit for node in readings for part in node.walk()):
            return Shortlist(nobody, (whole | in_parts) & self._anywhere.any_of([_HAS_UNIT]))
        return Shortlist(whole, in_parts)

    def _with_parts(self, node: Node, postings: Postings) -> Mask:
        """Where it may stand inside a longer sum, product or chain."""
        if node.op in (Op.SUM, Op.PRODUCT):
            return postings.all_of((node.op, key) for key in operand_keys(node.op, node.args))
        if node.op == Op.RELATION and len(node.args) > 2:
            return self._anywhere.all_of(step.key for step in written_steps(node))
        return postings.any_of(())

    def _equal_to(self, equivalence: Equivalence) -> Iterator[Hashable]:
        theirs = self._fingerprints
        ours = _fingerprint(equivalence.node) if equivalence.is_by_value else math.nan
        alike = np.isclose(theirs, ours, rtol=1e-6, atol=1e-9) | np.isnan(theirs) | math.isnan(ours)
        for term in (self._whole_terms[at] for at in np.flatnonzero(alike)):
            if equivalence.equals(self._wholes[term]):
                yield term

    def _terms(self, stretch: Stretch) -> Iterator[_Term]:
        second_readings = [root for _, root in stretch.alternatives]
        regrouped = [node for root in second_readings for node in root.walk() if node.op != Op.NUMBER or node.unit]
        for node in (*stretch.nodes, *regrouped):
            yield _Term(node.key, *node.place)
            if node.unit:
                yield _Term(_HAS_UNIT, *node.place)
            if node.op == Op.RELATION and (len(node.args) > 2 or node.args[1].args):
                yield from (_Term(step.key, step.left.first, step.right.last) for step in steps_of(node))
            elif node.op in (Op.SUM, Op.PRODUCT) and len(node.args) > 2:
                yield from (_Term((node.op, key), node.first, node.last) for key in operand_keys(node.op, node.args))
        for root in (*(statement.node for statement in stretch.statements), *second_readings):
            for node, _ in stated_numbers(root):
                yield _Term(_keep(self._numbers, "number", node), *node.place)
            for whole in wholes(root):
                yield _Term(_keep(self._wholes, "whole", whole), *whole.place)


def _keep(specimens: dict[Hashable, Node], kind: str, node: Node) -> Hashable:
    """Units tell specimens apart, because they change a value: 50% is not 50.

    So does the way a statement is written, which its key leaves out: E is no constant, and 4 = x lists no solution.
    """
    details = [(part.key, part.unit, part.text) for part in node.walk() if part.unit or part.op == Op.VARIABLE]
    sides = [part.args[0].key for part in node.walk() if part.op == Op.RELATION]
    term = (kind, node.key, node.is_literal, *details, *sides)
    specimens.setdefault(term, node)
    return term


def _fingerprint(node: Node) -> float:
    """A number that equal expressions share, and equivalent equations too. NaN if there is no telling."""
    if any(part.op == Op.VARIABLE and part.key in ("e", "i", "∞") for part in node.walk()):
        return math.nan
    if node.op != Op.RELATION:
        return _value(node, 0)
    if len(node.args) > 2:
        return math.nan
    (left, right), (left_again, right_again) = ([_value(side, point) for side in node.args] for point in (0, 1))
    if (left, right) == (left_again, right_again) and not any(part.op == Op.VARIABLE for part in node.walk()):
        return left + right
    return math.nan if are_close(left_again, right_again, 1e-6) else (left - right) / (left_again - right_again)


def _value(node: Node, point: int) -> float:
    """With each variable at a value that depends on its name and the point alone."""
    value = value_of(node, BoundedCache(lambda name: 0.3 + zlib.crc32(f"{name} {point}".encode()) / 2**31, size=1000))
    return math.nan if value is None else value
