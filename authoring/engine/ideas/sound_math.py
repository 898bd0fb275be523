"""Tells the math that is a step of a sound method from the stray math that some good answers happen to have."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from authoring.engine.ideas.forms import Form, Idea
from authoring.engine.learning.search_space import Booleans
from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import MathRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.formulas import parse_formula

_SHARE_OF_GOOD_ANSWERS = 0.03
_SHARE_WITH_A_METHOD = 0.2
"""What so many good answers have is what the item asks for, even if nobody works it out."""
_FEWEST_WRITERS = 3
_DIGITS = 6


def leads_nowhere(
    ideas: Sequence[Idea], present: csr_array, responses: Sequence[Reading], is_good: Booleans, given: Sequence[Reading]
) -> Booleans:
    """For each idea, whether it is a calculation whose result is of no use, as that of a backwards division is.

    A result is of use if the `given` texts state it, or many good answers, or most of those that have the calculation.
    """
    stated = [_numbers(reading) for reading in responses]
    good = [numbers for numbers, is_one in zip(stated, is_good, strict=True) if is_one]
    known = set[float]().union(*map(_numbers, given))
    stray = np.zeros(len(ideas), np.bool_)
    for number, idea in enumerate(ideas):
        if idea.form != Form.MATH or not is_usable(MathRule(math=idea.parts[0])):
            continue
        node = parse_formula(idea.parts[0]).node
        result = _result(node)
        writers = present.indices[present.indptr[number] : present.indptr[number + 1]]
        if result is None or result in known or is_good[writers].sum() >= _SHARE_WITH_A_METHOD * len(good):
            continue
        finishing = sum(result in stated[writer] for writer in writers)
        is_usual = sum(result in numbers for numbers in good) >= _SHARE_OF_GOOD_ANSWERS * len(good)
        stray[number] = not is_usual and finishing < max(len(writers) / 2, _FEWEST_WRITERS)
    return stray


def _result(node: Node) -> float | None:
    """None for a comparison, and for what has letters."""
    if node.op == Op.RELATION and node.text == "=":
        return _result(node.args[0])
    value = value_of(node)
    return None if value is None else round(value, _DIGITS)


def _numbers(reading: Reading) -> set[float]:
    nodes = (node for _, stretch in reading.stretches for node in stretch.nodes if node.is_literal)
    return {value for node in nodes if (value := _result(node)) is not None}
