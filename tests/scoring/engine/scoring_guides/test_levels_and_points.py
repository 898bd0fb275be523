import json

import pytest

from scoring.engine.errors import InputError
from scoring.engine.rubric_files import read_rubric
from tests.scoring.engine.scoring_guides.support import scorer_with

RULES = ("2*16", "48", {"phrase": "guess"})
LEVELS = [
    {"score": 1, "descriptor": "A start", "traits": ["T0", "T1"], "at_least": 1},
    {"score": 2.5, "descriptor": "Complete", "traits": ["T0", "T1"], "unless": ["T2"]},
]


@pytest.mark.parametrize(
    ("response", "score", "reached", "lack"),
    [
        ("7", 0, "• No level is reached", 'Level 1 (“A start”) needs 1 of "T0" and "T1"'),
        ("48", 1, "• Level 1 is reached (“A start”)", 'Level 2.5 (“Complete”) needs "T0"'),
        ("2*16 so I guess 48", 1, "• Level 1 is reached (“A start”)", 'Level 2.5 (“Complete”) is ruled out by "T2"'),
        ("2*16 so 48", 2.5, "• Level 2.5 is reached (“Complete”)", 'Scorable Trait "T0" earned'),
    ],
)
def test_the_highest_level_that_holds_gives_the_score(response, score, reached, lack):
    result = scorer_with(*RULES, levels=LEVELS).score(response)
    assert result.score == score
    assert [line.strip(" •") for line in result.explanation_text.split("\n")[:2]] == [reached.strip(" •"), lack]


def test_a_level_is_withheld_from_a_list_of_guesses():
    result = scorer_with(*RULES, levels=LEVELS).score("48 or 50")
    assert result.score is None
    assert "Level 1 would be reached" in result.explanation_text


@pytest.mark.parametrize(
    ("response", "written"),
    [("48", "1.25"), ("2*16 so 48", "2"), ("2*16 so I guess 48", "1"), ("I guess 2*16", "0")],
)
def test_points_add_exactly_and_never_fall_below_the_lowest_score(response, written):
    assert str(scorer_with(*RULES, points=[0.75, 1.25, -1]).score(response).score) == written


def test_a_penalty_does_not_lower_the_highest_score():
    assert scorer_with(*RULES, points=[0.5, 1, -1]).rubric.max_score == 1.5


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"points": [1.3, 1, 1]}, "a half or a quarter"),
        ({"points": [0, 1, 1]}, "some points"),
        ({"levels": [{"score": 1, "traits": ["T9"]}]}, 'Level 1: There is no trait "T9"'),
        ({"levels": [{"score": 1, "traits": ["T0"], "at_least": 2}]}, "at least 2 traits and has 1"),
        ({"levels": [{"score": 1}]}, "every response would reach it"),
        ({"levels": [{"score": -1, "traits": ["T0"]}]}, "below the lowest score"),
    ],
)
def test_points_and_levels_that_cannot_work_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        scorer_with(*RULES, **keys)


@pytest.mark.parametrize(
    ("rule", "keys", "number"),
    [
        ("48", {"points": [2.0]}, 1),
        ("48", {"points": [0.5]}, 2),
        ("48", {"levels": [{"score": 1, "traits": ["T0"]}]}, 2),
        ({"math": "48", "part": "(A)"}, {}, 2),
        ({"phrase": "[[city]]"}, {}, 2),
        ({"value": "3", "decimal_places": 0}, {}, 2),
    ],
)
def test_a_file_has_the_lowest_format_that_holds_it_and_reads_back_the_same(rule, keys, number):
    rubric = scorer_with(rule, **keys).rubric
    assert json.loads(rubric.to_json())["format"] == number
    assert ".0" not in rubric.to_json()
    assert read_rubric(rubric.to_json().encode()) == rubric
