"""Whether every step that a student wrote is true. A step that cannot be checked passes."""

import math
from collections.abc import Iterator, Sequence

from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch
from scoring.engine.rules.denials import denying_word, find_denials
from scoring.engine.rules.equality.algebra import NoValueError, SameValue
from scoring.engine.rules.equality.sampling import REAL
from scoring.engine.rules.false_statements import false_steps
from scoring.engine.rules.steps import Step, run_on_result, written_steps
from scoring.engine.spans import Span

_ROUNDED = 0.02
"""How far apart the sides of an equation may be at a solution that is given as a decimal."""


def first_false_step(reading: Reading, answers: Sequence[Node]) -> Span | None:
    """`answers` is the math that met the rule. A step that the student calls wrong is not held against them."""
    denials = find_denials(reading)
    solution = _solution(reading, answers)
    for start, stretch in reading.stretches:
        for step in (*false_steps(stretch), *_false_in_other_ways(stretch, answers, solution)):
            first, last = start + step.left.first, start + step.right.last
            if denying_word(denials, first, last) is None:
                return reading.span(first, last)
    return None


def _false_in_other_ways(
    stretch: Stretch, answers: Sequence[Node], solution: tuple[str, Node] | None
) -> Iterator[Step]:
    """A run-on such as 3+4 = 7×2 = 14, a rewriting of the answer, and an equation that its solution does not meet."""
    for statement in stretch.statements:
        chain = statement.node
        if chain.op != Op.RELATION or not statement.is_whole:
            continue
        is_symbolic = all(token.infix.is_symbol for token in statement.tokens if token.infix)
        is_rewriting = any(side in answers and REAL.variables(side) for side in chain.args)
        for step in written_steps(chain):
            is_false = (
                (is_symbolic and run_on_result(step) is not None)
                or (is_rewriting and _are_unequal(step))
                or (solution is not None and _fails_at(step, *solution))
            )
            if step.sign == "=" and is_false:
                yield step


def _solution(reading: Reading, answers: Sequence[Node]) -> tuple[str, Node] | None:
    """The letter and the number of an answer such as x = 3, unless the response has another right value for it."""
    for _, statement in reversed(list(reading.statements())):
        chain = statement.node
        if chain.op == Op.RELATION and set(chain.text) == {"="} and chain.args[0].op == Op.VARIABLE:
            is_answer = any(
                answer is chain or answer is chain.args[-1] or chain.args[-1] in answer.args for answer in answers
            )
            if is_answer and chain.args[-1].is_literal:
                return chain.args[0].key, chain.args[-1]
    return None


def _are_unequal(step: Step) -> bool:
    """A side that is one letter or f(x) only names the other side."""
    sides = (step.left, step.right)
    if any(side.op == Op.VARIABLE for side in sides) or REAL.variables(step.left) != REAL.variables(step.right):
        return False
    try:
        SameValue(step.right)
        return not SameValue(step.left).equals(step.right)
    except NoValueError:
        return False


def _fails_at(step: Step, letter: str, number: Node) -> bool:
    """A step such as x = -3 may give another solution, so it is not judged."""
    value = value_of(number)
    is_solved = step.left.op == Op.VARIABLE and step.right.is_literal
    if value is None or is_solved or REAL.variables(step.left) | REAL.variables(step.right) != {letter}:
        return False
    left, right = value_of(step.left, {letter: value}), value_of(step.right, {letter: value})
    slack = _ROUNDED if "." in number.text else 1e-9
    return left is not None and right is not None and not math.isclose(left, right, rel_tol=slack, abs_tol=slack)
