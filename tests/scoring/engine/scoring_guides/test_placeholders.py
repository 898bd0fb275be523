import pytest

from scoring.engine.answer import Answer
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from tests.scoring.engine.scoring_guides.support import outcome, scorer_with

SHOP = ({"value": "[[price]]*[[count]]", "part": "a"}, {"value": "50-[[part a]]", "part": "b"})
CELLS = (("count", "4"), ("price", "2,5"))


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("a) 2.5*4=10 b) 50-10=40", 3),
        ("a) 2.5 x 4 = 9 b) 50-9=41", 2),
        ("a) 60 b) -10", 2),
        ("a) -3 b) 53", 2),
        ("a) 12, no wait, 11 b) 39", 2),
        ("a) 10 b) 38", 1),
        ("a) 12 b) 40", 0),
        ("a) idk b) 50", 0),
        ("a) not 12 b) 38", 0),
        ("a) 12 or 11 b) 38", 0),
        ("a) 3x b) 47", 0),
        ("3 and 4", 0),
        ("12 and 38", "unclear_parts"),
    ],
)
def test_one_slip_costs_one_mark(response, expected):
    assert outcome(scorer_with(*SHOP).score(response, cells=CELLS)) == expected


def test_an_expression_can_be_followed_through():
    scorer = scorer_with({"equivalent": "2*[[part a]]", "part": "b"})
    assert [scorer.score(f"a) x+1 b) {answer}").score for answer in ("2x+2", "2x+1")] == [1, 0]


@pytest.mark.parametrize(
    ("rule", "cell", "language", "right", "wrong"),
    [
        ({"value": "[[n]]^2"}, "-3", "en", "9", "-9"),
        ({"value": "10-[[n]]"}, "−3", "en", "13", "7"),
        ({"value": "2[[n]]"}, "3", "en", "6", "23"),
        ({"value": "[[n]]*3"}, "0.1", "en", "0.3", "0.31"),
        ({"value": "1/[[n]]"}, "3/4", "en", "4/3", "1/12"),
        ({"value": "[[n]]"}, "$1,250.50", "en", "1250.5", "1.25"),
        ({"value": "[[n]]*2"}, "1,250", "fr", "2,5", "2500"),
        ({"value": "[[N]]", "unit": "cm"}, "0", "en", "0 cm", "0"),
        ("[[n]]*4", "-2", "en", "4 x -2", "2 x 4"),
        ({"equivalent": "x+[[n]]"}, "-3", "en", "x-3", "x+3"),
        ({"phrase": "in [[n]]"}, "New York", "en", "it is in New York", "it is in York"),
        ({"regex": "^[[n]]$"}, "a.*", "en", "a.*", "abc"),
        ({"near": ["[[n]]", "apples"]}, "5", "en", "5 red apples", "6 red apples"),
    ],
)
def test_a_cell_is_filled_in_as_a_value(rule, cell, language, right, wrong):
    scorer = scorer_with(rule)
    assert [scorer.score(text, language, (("n", cell),)).score for text in (right, wrong)] == [1, 0]


@pytest.mark.parametrize(
    "cell", ["", "N/A", "abc", "2+2", "x", "1)*0+(5", "inf", "[[n]]", "9" * 99, "1/0", "0", "1,2,3"]
)
@pytest.mark.parametrize("response", ["", "2"])
def test_a_bad_cell_is_a_flag_and_no_score(cell, response):
    assert outcome(scorer_with({"value": "8/[[n]]"}).score(response, cells=(("n", cell),))) == "bad_column"


def test_a_bad_cell_is_a_flag_even_where_the_rule_also_lacks_an_earlier_answer():
    assert outcome(scorer_with({"value": "[[n]]-[[part a]]", "part": "b"}).score("b) 3")) == "bad_column"


def test_a_cell_with_two_meanings_is_a_flag():
    assert outcome(scorer_with({"value": "[[n]]"}).score("1250", "de", (("n", "1.250"),))) == "bad_column"


def test_one_text_scores_by_its_own_cells_in_bulk():
    answers = [Answer("6", cells=(("n", cell),)) for cell in "343"]
    assert [result.score for result in scorer_with({"value": "2*[[n]]"}).score_answers(answers)] == [1, 0, 1]


def test_two_solutions_that_vary_are_no_guesses():
    scorer = scorer_with({"value": "[[p]]"}, {"value": "[[q]]"})
    cells = (("p", "3"), ("q", "5"))
    assert [outcome(scorer.score(text, cells=cells)) for text in ("3 or 5", "3 or 6")] == [3, "guesses"]


def test_the_explanation_shows_the_rule_filled_in():
    text = scorer_with(*SHOP).score("a) 9 b) 41", cells=CELLS).explanation_text
    assert "Filled in: value 2.5*4 = 10 in part a" in text
    assert "Filled in: value 50-9 = 41 in part b" in text


def test_only_the_columns_that_are_used_tell_responses_apart():
    picker = CellPicker(scorer_with(*SHOP).rubric)
    attributes = {"Price": " 2 ", "count": "4", "school": "B", "Part A": "8"}
    assert picker.cells(attributes) == (("count", "4"), ("part_a", "8"), ("price", "2"))


@pytest.mark.parametrize("pattern", ["[[:alpha:]]+", "[[a-z]]", r"\[\[1,2\]\]"])
def test_a_character_class_is_no_placeholder(pattern):
    assert scorer_with({"regex": pattern}).rubric.to_data()["format"] == 1


def test_a_value_with_letters_is_refused():
    with pytest.raises(InputError, match="one number"):
        scorer_with({"value": "[[n]]*x"})
