"""What is worth saying about a response's math beyond the rules it meets: near misses and false statements."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.engine.memo import Memo
from scoring.engine.reading.expressions import relation
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.stretches import Stretch
from scoring.engine.rubric import MathRule, Rule, ValueRule
from scoring.engine.rules.false_statements import false_steps
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.near_misses import NearMissIndex

FALSE_STATEMENT = -1


class Remark(NamedTuple):
    rule: int
    """The rule that was nearly met, or `FALSE_STATEMENT`."""
    text: str
    first: int
    last: int


class Remarks(Memo[Stretch, list[Remark]]):
    def __init__(self, rules: Sequence[Rule | None]) -> None:
        super().__init__(self._find, size=10_000)
        self._near_misses = NearMissIndex()
        self._wanted: dict[int, str] = {}
        for number, rule in enumerate(rules):
            if isinstance(rule, MathRule | ValueRule):
                self._wanted[number] = rule.math if isinstance(rule, MathRule) else rule.value
                self._near_misses.add(number, parse_formula(self._wanted[number]).node)

    def _find(self, stretch: Stretch) -> list[Remark]:
        remarks = [
            Remark(rule, f"wrote {to_text(node)}; the rubric looks for {self._wanted[rule]}", node.first, node.last)
            for rule, node in self._near_misses.find(stretch.nodes)
        ]
        for left, sign, right in false_steps(stretch):
            remarks.append(Remark(FALSE_STATEMENT, to_text(relation((left, right), sign)), left.first, right.last))
        return remarks
