"""The work of reading and matching grows in proportion to a response's length. It is counted in lines run."""

import random
import sys

import pytest

from scoring.engine.reading import scanner
from scoring.engine.scorer import Scorer
from tests.support import rubric, trait

pytestmark = pytest.mark.skipif(not scanner.__file__.endswith(".py"), reason="compiled code runs no lines to count")

RULES = [
    "2*16", "1<x<5", {"math": "48", "final": True}, {"value": "5", "unit": "m"}, {"equivalent": "2x+1"},
    {"equivalent": "x=±6"}, {"equivalent": "[1,5)"}, {"phrase": "times"}, {"near": ["is", "5"]},
]  # fmt: skip
PIECES = [
    "5", "12", "500", "0.5", "3/4", "one", "half", "x", "y", "i", "5m", "2 h", "30 min", "kg", "$", "%", "+", "-", "*",
    "/", "=", "<", ">", "±", ":", ",", "∪", "(1,2)", "{3}", "|x|", "sin", "dy/dx", "and", "or", "to", "of", "is", "by",
    "times", "then", "not", "per", "cat", "\n", "\n---\n",
]  # fmt: skip
KNOWN = [
    "5m ",
    "5 m/s ",
    "x=1 or ",
    "x=1, x=2, ",
    "1, ",
    "x<1 and ",
    "2 h 30 min ",
    "1:",
    "(1,2)∪",
    "12 500 ",
    "1\n+2\n--\n",
]


def drawn(seed):
    draw = random.Random(seed)
    return "".join(piece + draw.choice(["", " ", " "]) for piece in draw.choices(PIECES, k=draw.randint(1, 5))) + " "


def lines_run(text):
    scorer, count = Scorer(rubric(trait("T", RULES))), 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        assert scorer.score(text).explanation_text
    finally:
        sys.settrace(earlier)
    return count


@pytest.mark.parametrize("unit", [*KNOWN, *map(drawn, range(40))])
def test_four_times_the_length_is_about_four_times_the_work(unit):
    # Both are too long for the cache of stretches, and the first run fills the caches of words.
    _, short, long = (lines_run(unit * repeats) for repeats in (45, 45, 180))
    assert long < 5 * short
