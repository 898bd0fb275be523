import pytest

from scoring.engine.errors import InputError
from scoring.engine.parts.names import part_in_column, part_name
from tests.scoring.engine.scoring_guides.support import outcome, scorer_with

UNCLEAR = "unclear_parts"
NESTED = scorer_with({"value": "7", "part": "a(i)"}, {"value": "12", "part": "(a)(ii)"}, {"value": "5", "part": "b"})
ANSWERS = {
    7: [
        "(a)(i) 7 (ii) 12 (b) 5",
        "(a)(i) 7 (a)(ii) 12 (b) 5",
        "a(i) 7 a(ii) 12 b) 5",
        "ai) 7\naii) 12\nb) 5",
        "a) i) 7 ii) 12 b) 5",
        "a i) 7, a ii) 12, b) 5",
        "a.i. 7\na.ii. 12\nb. 5",
        "Part A:\n(i) 7\n(ii) 12\nPart B: 5",
        "(i) 7 (ii) 12 (b) 5",
        "(b) 5 (a)(ii) 12 (a)(i) 7",
        "(a)(i) 7 (b) 5 (a)(ii) 12",
        "(a)(i) f(x) = 7 (ii) 12 (b) using (a)(i), 12 - 7 = 5",
        "<p>(a)(i) 7</p><p>(a)(ii) 12</p><p>(b) 5</p>",
    ],
    4: ["(a)(i) 12 (ii) 7 (b) 5", "a(i) 12 a(ii) 7 b) 5", "(a) 3 (b)(i) 7 (ii) 12 = 5 + 7"],
    3: ["(a)(i) 7 (a)(ii) 12", "(a)(i) 7 (ii) 12 (b) 9"],
    0: ["(a)(i) 5 (ii) 7 (b) 12", "", "(a)(i) not 7 (ii) 3 (b) 1"],
    UNCLEAR: ["7, 12, 5", "(a) 7 and 12 (b) 5", "(i) 7 (ii) 12", "(a)(i) 7 and then 12 (b) 5", "(a) 7 (b) 12 (c) 5"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, score) for score, texts in ANSWERS.items() for text in texts])
def test_parts_within_parts(text, expected):
    assert outcome(NESTED.score(text)) == expected


def test_a_match_is_marked_where_the_student_wrote_it():
    text = "<p>(a)(i) so 7 </p><p>(a)(ii)  12 (b) 5</p>"
    explanation = NESTED.score(text).explanation
    assert [text[mark.start : mark.end] for mark in explanation.marks()] == ["7", "12", "5"]


def test_numbers_outside_and_follow_through():
    scorer = scorer_with(
        {"value": "7", "part": "1a"}, {"value": "2*[[part 1(a)]]", "part": "1b"}, {"value": "5", "part": "2"}
    )
    assert [outcome(scorer.score(text)) for text in ("1a) 8 1b) 16 2) 5", "1. (a) 7 (b) 14\n2. 6")] == [6, 3]


@pytest.mark.parametrize(
    "cells", [{"part a(i)": "7", "part a ii": "12", "part b": "5"}, {"part a": "(i) 7 (ii) 12", "part b": "5"}]
)
def test_in_columns(cells):
    assert outcome(NESTED.score("", cells=tuple(cells.items()))) == 7


@pytest.mark.parametrize("names", [("a", "b", "c"), ("1", "2", "3"), ("i", "ii", "iii")])
def test_a_rubric_with_one_level_leaves_them_to_a_person(names):
    scorer = scorer_with(*({"value": value, "part": name} for value, name in zip(("7", "12", "5"), names, strict=True)))
    assert outcome(scorer.score("(a)(i) 7 (ii) 12 (b)(i) 5")) == UNCLEAR


def test_names():
    assert {part_name(written) for written in ("a(ii)", "(a)(ii)", "Part A.ii", "a ii")} == {"a(ii)"}
    assert [part_in_column(name) for name in ("part_ii", "part 12", "part no", "part a b")] == ["ii", "12", None, None]
    with pytest.raises(InputError, match="must be all"):
        scorer_with({"value": "7", "part": "a(i)"}, {"value": "7", "part": "a(2)"})
