"""What is worth saying about a response's math beyond the rules it meets: near misses and false statements."""

from collections.abc import Sequence
from functools import lru_cache

from scoring.engine.reading.expressions import Node, relation
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch, stretch_cache
from scoring.engine.rule_kinds import MathRule, Rule, ValueRule
from scoring.engine.rules.denials import find_denials
from scoring.engine.rules.false_statements import false_steps
from scoring.engine.rules.final_answer import FinalAnswer, final_answer
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.rules.near_misses import NearMissIndex

NearMiss = tuple[int, int, Node]
"""A rule's number, the place from which the node counts, and the math that nearly meets the rule."""


class Remark:
    """`first` and `last` are lexemes."""

    def __init__(self, text: str, first: int, last: int) -> None:
        self.text = text
        self.first = first
        self.last = last


class Remarks:
    """Each kind is worked out when first asked for, and once for each stretch."""

    def __init__(self, rules: Sequence[Rule | None]) -> None:
        self.skipped = frozenset(number for number, rule in enumerate(rules) if rule is None)
        self._index = NearMissIndex()
        self._wanted: dict[int, str] = {}
        self._final_keys: dict[int, str] = {}
        for number, rule in enumerate(rules):
            if isinstance(rule, MathRule | ValueRule) and not rule.negated and not rule.placeholders:
                math, unit = (rule.math, "") if isinstance(rule, MathRule) else (rule.value, rule.unit)
                self._wanted[number] = f"{math} {unit}".rstrip() + (" as the final answer" if rule.final else "")
                node = parse_formula(math).node
                self._index.add(number, node)
                if rule.final:
                    self._final_keys[number] = node.key
        self._near_misses = stretch_cache(self._find_near_misses)
        self._false_statements = stretch_cache(_find_false_statements)

    def near_misses(self, reading: Reading) -> list[NearMiss]:
        """Every place where the response nearly meets a rule, in order."""
        return [
            (rule, start, node) for start, stretch in reading.stretches for rule, node in self._near_misses[stretch]
        ]

    def first_of(
        self, misses: list[NearMiss], rules: list[int], reading: Reading, final: FinalAnswer | None
    ) -> Remark | None:
        """The first of a response's near misses that is of one of the rules. `final` is given if it is known."""
        for rule, start, node in misses:
            if any(rule == number for number in rules):
                first, last = node.place
                reason = self._reason(reading, rule, node, range(start + first, start + last + 1), final)
                return Remark(f"wrote {_with_unit(node)}{reason}", start + first, start + last)
        return None

    def _reason(self, reading: Reading, rule: int, node: Node, place: range, final: FinalAnswer | None) -> str:
        """Why what was written does not meet a rule."""
        if self._final_keys.get(rule) == node.key:
            result = (final or final_answer(reading, find_denials(reading))).result
            if not result:
                return ", but no final answer was found"
            if result[0] not in place or result[-1] not in place:
                start, end = reading.span(result[0], result[-1])
                return f", but the final answer was taken to be “{reading.plain.text[start:end]}”"
        return f"; the rubric looks for {self._wanted[rule]}"

    def false_statements(self, reading: Reading) -> list[Remark]:
        remarks = []
        for start, stretch in reading.stretches:
            if stretch.has_relation:
                for remark in self._false_statements[stretch]:
                    remarks.append(Remark(remark.text, start + remark.first, start + remark.last))
        return remarks

    def _find_near_misses(self, stretch: Stretch) -> list[tuple[int, Node]]:
        return self._index.find(stretch.nodes)


@lru_cache(maxsize=1024)
def remarks_for(rule: Rule) -> Remarks:
    """Of one rule alone, as number 0, such as one that is filled in for a response."""
    return Remarks([rule])


def _with_unit(node: Node) -> str:
    text = to_text(node)
    return text if text.endswith(node.unit) else f"{text} {node.unit}"


def _find_false_statements(stretch: Stretch) -> list[Remark]:
    return [
        Remark(to_text(relation((step.left, step.right), step.sign)), step.left.first, step.right.last)
        for step in false_steps(stretch)
    ]
