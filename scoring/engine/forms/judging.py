"""Tells an answer in the form that a rule asks for from the right value in another form."""

from scoring.engine.forms.rounding import Rounding, rounding_of
from scoring.engine.forms.shapes import fault_of_shape
from scoring.engine.forms.steps import first_false_step
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import EqualityRule, MathematicalRule, Rule
from scoring.engine.rules.equivalence import wholes
from scoring.engine.rules.found import Note
from scoring.engine.spans import Span

_NO_FORM = {"form": "", "decimal_places": None, "significant_figures": None, "true_steps": False}


def formless(rule: Rule) -> Rule:
    """The rule that finds every candidate for `judge_form`: the right value, however it is written or rounded."""
    if not rule.form_wording:
        return rule
    changes: dict[str, object] = {key: value for key, value in _NO_FORM.items() if key in type(rule).model_fields}
    if rounding := rounding_of(rule):
        changes["tolerance"] = rounding.reach
    return rule.model_copy(update=changes)


def judge_form(rule: Rule, reading: Reading, spans: list[Span]) -> tuple[list[Span], Note | None]:
    """Of the places where `formless` was found, those that meet the rule. If none does, what is wrong with the last."""
    rounding, nodes = rounding_of(rule), _nodes_by_span(reading)
    kept, fault = [], None
    for span in spans:
        candidates = nodes.get(span, [])
        if rounding and not any(map(rounding.is_right_value, candidates)):
            continue
        written = reading.plain.text[span[0] : span[1]]
        faults = [_fault(rule, rounding, node, written) for node in candidates]
        if faults and all(faults):
            fault = Note(f"“{written}” has the right value, but {faults[0]}", span)
        else:
            kept.append(span)
    if kept and isinstance(rule, MathematicalRule) and rule.true_steps:
        matched = [node for span in kept for node in nodes.get(span, [])]
        if step := first_false_step(reading, matched):
            written = reading.plain.text[step[0] : step[1]]
            return [], Note(f"the answer is right, but the step “{written}” is not true", step)
    return kept, None if kept else fault


def _fault(rule: Rule, rounding: Rounding | None, node: Node, written: str) -> str:
    if rounding:
        return rounding.fault(node, written)
    return fault_of_shape(rule.form, node) if isinstance(rule, EqualityRule) and rule.form else ""


def _nodes_by_span(reading: Reading) -> dict[Span, list[Node]]:
    """All that a match may be. One span has several where it can be read in several ways."""
    nodes: dict[Span, list[Node]] = {}
    for start, stretch in reading.stretches:
        roots = [statement.node for statement in stretch.statements] + [root for _, root in stretch.alternatives]
        for node in [node for root in roots for node in (*root.walk(), *wholes(root))]:
            first, last = node.place
            nodes.setdefault(reading.span(start + first, start + last), []).append(node)
    return nodes
