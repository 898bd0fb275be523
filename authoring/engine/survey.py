"""The rules that responses propose, and which responses propose each. That is close to where each one matches."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from authoring.engine import proposals
from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import MathRule, NearRule, PhraseRule, Rule, ValueRule
from scoring.engine.rules.checks import is_usable

__all__ = ["Survey", "is_usable", "math_rule"]

_Form = tuple[str, Node | tuple[str, ...]]
_WORTH = {"math": 1, "value": 0.98, "phrase": 0.9, "near": 0.75, "digit": 0.6}
"""By how surely a kind means what it seems to. A lone digit is in many sums, and some near pair always looks good."""


class Survey:
    """Rules are known by number."""

    def __init__(self, readings: Sequence[Reading], rows: Sequence[int]) -> None:
        """`rows` are the readings' places in their corpus."""
        self.rows = np.array(rows, np.intp)
        self._numbers: dict[Hashable, int] = {}
        self._forms: list[_Form] = []
        proposed: list[int] = []
        sizes = []
        for reading in readings:
            own = dict(_proposals(reading))
            for key in [key for key in own if key not in self._numbers]:
                self._numbers[key] = len(self._forms)
                self._forms.append(own[key])
            proposed += [self._numbers[key] for key in own]
            sizes.append(len(own))
        self._proposed, self._proposers = np.array(proposed, np.intp), np.repeat(self.rows, sizes)
        self.worth = np.array([_WORTH[kind] for kind, _ in self._forms])

    def proposed_by(self, reading: Reading) -> NDArray[np.bool_]:
        """One place for each rule."""
        own = np.zeros(len(self._forms), np.bool_)
        own[[self._numbers[key] for key, _ in _proposals(reading) if key in self._numbers]] = True
        return own

    def totals(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each rule, the sum of the weights of the responses that propose it."""
        return np.asarray(np.bincount(self._proposed, weights[self._proposers], len(self._forms)), np.float64)

    def rule(self, number: int) -> Rule:
        kind, form = self._forms[number]
        if isinstance(form, Node):
            return ValueRule(value=to_text(form)) if kind == "value" else math_rule(form)
        if kind == "near":
            return NearRule(near=form, within=proposals.NEAR_WITHIN)
        return PhraseRule(phrase=" ".join(form))


def math_rule(node: Node) -> MathRule:
    """With bare numbers, which match with any unit."""
    return MathRule(math=proposals.bare_text(node))


def _proposals(reading: Reading) -> Iterator[tuple[Hashable, _Form]]:
    for node in proposals.expressions(reading):
        if node.op != Op.VARIABLE:
            yield node.key, ("digit" if len(node.key) == 1 else "math", node)
        if node.is_literal and (value := literal_value(node)) is not None and value.denominator > 1:
            yield (value, node.unit == "%"), ("value", node)
    # A teacher would not want a rule that begins or ends with a small word.
    glue = proposals.glue(reading.lexicon)
    for terms, words in proposals.phrases(reading):
        if words[0] not in glue and words[-1] not in glue:
            yield ("phrase", terms), ("phrase", words)
    for terms, words in proposals.near_pairs(reading):
        if glue.isdisjoint(words) and any(len(word) > 1 for word in words):
            yield ("near", terms), ("near", words)
