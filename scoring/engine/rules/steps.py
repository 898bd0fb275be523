"""The separate claims in a chain such as x = 3+2 = 5, or in a student's run-on such as 120/5 = 24*3 = 72."""

from collections.abc import Iterator
from typing import Final

from scoring.engine.reading.arithmetic import are_close, value_of
from scoring.engine.reading.expressions import Node, Op, step_key

_REACH: Final = 8
"""How many sides ahead a side is still paired with. It keeps a very long chain linear."""


class Step:
    def __init__(self, left: Node, sign: str, right: Node) -> None:
        self.left = left
        self.sign = sign
        self.right = right

    @property
    def key(self) -> str:
        return step_key(self.left.key, self.sign, self.right.key)


def written_steps(chain: Node) -> list[Step]:
    return [Step(chain.args[at], chain.text[at], chain.args[at + 1]) for at in range(len(chain.args) - 1)]


def steps_of(chain: Node) -> Iterator[Step]:
    """The steps as written, the true steps of a run-on, and the pairs that a sound chain of = implies."""
    equal_sides = [chain.args[0]]
    for step in written_steps(chain):
        yield step
        if result := run_on_result(step):
            yield Step(step.left, "=", result)
        if step.sign == "=" and not result and not _differ(step.left, step.right):
            for side in equal_sides[-_REACH:-1]:
                yield Step(side, "=", step.right)
            equal_sides.append(step.right)
        else:
            equal_sides = [step.right]


def run_on_result(step: Step) -> Node | None:
    """The 24 of 120/5 = 24*3: the start of the right side, where that alone equals the left."""
    if (
        step.sign != "="
        or (step.left.is_literal and step.right.is_literal)
        or not step.left.args
        or not _differ(step.left, step.right)
    ):
        return None
    value, start = value_of(step.left), step.right
    while value is not None and start.op in (Op.SUM, Op.PRODUCT, Op.QUOTIENT, Op.POWER) and not start.is_sealed:
        start = start.args[0]
        own = value_of(start)
        if own is not None and are_close(own, value):
            return start
    return None


def _differ(left: Node, right: Node) -> bool:
    first, second = value_of(left), value_of(right)
    return first is not None and second is not None and not are_close(first, second)
