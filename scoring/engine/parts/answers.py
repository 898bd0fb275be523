"""The student's answer to a part, as math that a follow-through rule can use."""

from scoring.engine.reading.arithmetic import literal_value
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.numbers.subunits import COINS
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import MAX_RULE_LENGTH
from scoring.engine.rules.denials import find_denials
from scoring.engine.rules.final_answer import final_answer
from scoring.engine.rules.hedges import result_of
from scoring.engine.spans import Span


def final_values(reading: Reading) -> list[str]:
    """Its final answer, in each of its meanings. Empty if it has none, or offers a choice."""
    result = final_answer(reading, find_denials(reading)).result
    results = [(start, result_of(statement.node)) for start, statement in reading.statements()]
    within = [node for start, node in results if start + node.place[0] in result]
    return _meanings(within[0]) if len(within) == 1 else []


def stated_values(reading: Reading) -> list[str]:
    """All that could be the answer to a part, where the parts cannot be told apart."""
    nodes = [result_of(statement.node) for _, statement in reading.statements()]
    return list(dict.fromkeys(meaning for node in nodes for meaning in _meanings(node)))


def without_operands(reading: Reading, spans: list[Span]) -> list[Span]:
    """Leaves out what a calculation starts from. In 50 - 25 = 35, the 25 is the earlier answer and no new one."""
    calculations = [
        reading.span(start + node.place[0], start + node.place[1])
        for start, stretch in reading.stretches
        for node in stretch.nodes
        if node.op in (Op.SUM, Op.PRODUCT, Op.QUOTIENT, Op.POWER) and not node.is_literal
    ]
    return [
        span
        for span in spans
        if not any(whole != span and whole[0] <= span[0] and span[1] <= whole[1] for whole in calculations)
    ]


def _meanings(node: Node) -> list[str]:
    """A rule may take 25% for 0.25 or for 25, and 75 cents for 75 or for 0.75."""
    text = to_text(node)
    if len(text) > MAX_RULE_LENGTH:
        return []
    if node.is_literal and node.unit in COINS and literal_value(node) is not None:
        return [text, f"{text}/100"]
    if node.is_literal and node.unit in ("%", "°"):
        return [text.removesuffix(node.unit), text]
    if node.is_literal and node.op == Op.MEASURE:
        return [str(literal_value(node))]
    return [text]
