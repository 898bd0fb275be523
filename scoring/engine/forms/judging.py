"""Tells an answer in the form that a rule asks for from the right value in another form."""

from scoring.engine.forms.rounding import rounding_of
from scoring.engine.forms.shapes import fault_of_shape
from scoring.engine.forms.steps import first_false_step
from scoring.engine.reading.expressions import Node
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import EqualityRule, MathematicalRule, Rule
from scoring.engine.rules.equivalence import wholes
from scoring.engine.rules.found import Note
from scoring.engine.spans import Span
from scoring.engine.text import shortened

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
    nodes = _nodes_by_span(reading)
    faults: dict[str, str | None] = {}
    kept, fault = [], None
    for span in spans:
        written = reading.plain.text[span[0] : span[1]]
        if written not in faults:
            faults[written] = _fault(rule, nodes.get(span, []), written)
        if faults[written]:
            fault = Note(f"“{shortened(written)}” has the right value, but {faults[written]}", span)
        elif faults[written] is not None:
            kept.append(span)
    if kept and isinstance(rule, MathematicalRule) and rule.true_steps:
        matched = [node for span in kept for node in nodes.get(span, [])]
        if step := first_false_step(reading, matched):
            written = reading.plain.text[step[0] : step[1]]
            return [], Note(f"the answer is right, but the step “{shortened(written)}” is not true", step)
    return kept, None if kept else fault


def _fault(rule: Rule, readings: list[Node], written: str) -> str | None:
    """Empty if one of the readings of a match has the form, and None if none has even the right value."""
    if rounding := rounding_of(rule):
        faults = [rounding.fault(node, written) for node in readings if rounding.is_right_value(node)]
    elif isinstance(rule, EqualityRule) and rule.form:
        faults = [fault_of_shape(rule.form, node) for node in readings]
    else:
        return ""
    return min(faults, key=bool, default=None)


def _nodes_by_span(reading: Reading) -> dict[Span, list[Node]]:
    """All that a match may be. One span has several where it can be read in several ways."""
    nodes: dict[Span, list[Node]] = {}
    for start, stretch in reading.stretches:
        roots = [statement.node for statement in stretch.statements] + [root for _, root in stretch.alternatives]
        for node in [node for root in roots for node in (*root.walk(), *wholes(root))]:
            first, last = node.place
            nodes.setdefault(reading.span(start + first, start + last), []).append(node)
    return nodes
