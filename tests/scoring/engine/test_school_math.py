"""Intervals, sets, solutions, units, calculus and pupils' wording, each read as one object."""

import json

import pytest

from scoring.engine.errors import InputError
from scoring.engine.flags import Flag
from scoring.engine.reading.printing import to_text
from scoring.engine.rules.formulas import parse_formula
from tests.scoring.engine.support import SCHOOL_MATH
from tests.support import holds, score


@pytest.mark.parametrize("case", SCHOOL_MATH, ids=lambda case: f"{case['rule']} in {case['response']}")
def test_case(case):
    result = score(json.loads(case["rule"]), case["response"], case["language"])
    outcome = "met" if result.score == 1 else "ambiguous" if Flag.AMBIGUOUS in result.flags else "not met"
    assert outcome == case["expected"]


def test_an_ambiguous_response_has_no_score_but_shows_what_was_found():
    result = score({"value": "2150"}, "(2,150)")
    assert result.score is None
    assert result.flags == (Flag.AMBIGUOUS,)
    assert "The rules found this" in result.explanation_text


def test_a_doubtful_form_that_changes_no_score_is_scored():
    result = score("48", "48, at (2,150)")
    assert result.score == 1
    assert result.flags == ()


@pytest.mark.parametrize(
    "math",
    [
        "[2, 9)", "{9, 4}", "(-∞, 1) ∪ [4, ∞)", "x ∈ (1, 2]", "x = 2 or x = 3", "x > 1 and x < 5", "(1 ± √5)/2", "±6",
        "3:5:7", "0.16̅", "2 h 30 min", "dy/dx = 2x", "d²y/dx²", "d/dx(x^2)", "f'(x)", "∫_0^1 (x + 1) dx", "-(-3/4)",
    ],
)  # fmt: skip
@pytest.mark.parametrize("space", ["", " "])
def test_a_printed_object_reads_back_the_same(math, space):
    node = parse_formula(math).node
    assert parse_formula(to_text(node, space)).node.key == node.key


@pytest.mark.parametrize("unit", ["", "slices", "₹"])
def test_converting_needs_a_unit_that_can_be_converted(unit):
    with pytest.raises(InputError, match="convert"):
        holds({"value": "5", "unit": unit, "convert": True}, "5")


def test_a_match_in_a_column_marks_the_column():
    response = "I did\n 47\n+38\n---\n 85\nin my head"
    [mark] = score("47+38=85", response).explanation.marks()
    assert response[mark.start : mark.end] == "47\n+38\n---\n 85"
