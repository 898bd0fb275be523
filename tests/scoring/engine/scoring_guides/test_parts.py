import pytest

from scoring.engine.errors import InputError
from tests.scoring.engine.scoring_guides.support import outcome, scorer_with

UNCLEAR = "unclear_parts"
ANSWERS = {
    ("en", 3): [
        *(
            "(a) 7 (b) 12",
            "a)7b)12",
            "(a)7(b)12",
            "A. 7 B. 12",
            "a: 7, b: 12",
            "Part A: 7\nPart B: 12",
            "A - 7\nB - 12",
        ),
        *(
            "1) 7 2) 12",
            "1. 7 2. 12",
            "(i) 7 (ii) 12",
            "(b) 12 (a) 7",
            "7 (b) 12",
            "a=7 b=12",
            "a 7 b 12",
            "a) 7 b. 12",
            "#1 7 #2 12",
            "a] 7 b] 12",
            "1.seven 2.twelve",
            "1- seven 2- twelve",
            "for A it is 7 and for B it is 12",
        ),
        *("3a) 7 3b) 12", "Q3 a) 7 b) 12", "<p>a) 7</p><p>b) 12</p>", "a) $7 b) $12", "- a) 7\n- b) 12"),
        *("For part a I got 7. For part b I got 12.", "I think a is 7 and b is 12", "a) not 12, it is 7 b) 12"),
        *("(a) 7 (b) using (a), 7+5=12", "a) 7, which I need for part b. b) 12", "a) f(b)=7 b) 12"),
        *("a) 7; b) 12; c) 99; d) 4", "a) (3 + b) is 7 b) 12"),
    ],
    ("en", 2): ["b) 12", "a) b) 12", "a) no b) 12", "a) it is not 7 b) 12"],
    ("en", 1): ["(a) 7", "a) 7 b) idk", "a) 7 b) 7", "a) 3+4=7"],
    ("en", 0): ["(a) 12 (b) 7", "(b) 7 (a) 12", "(a) 12", "5 and 9", "", "1) 12 2) 7", "(a) -7 (b) -12", "not 7"],
    ("en", UNCLEAR): [
        *(
            "7, 12",
            "12 and 7",
            "7",
            "(a) 7 and then 12",
            "7 for part a and 12 for part b",
            "7 (a) 12 (b)",
            "b) 7 b) 12",
            "a) 7 with plastic B. It has 12",
            "7 is certain (1) and so is 12",
        ),
        *("(a) and (b) are 7 and 12", "A square with side b has 7 and 12"),
    ],
    ("es", 3): ["Apartado a: 7. Apartado b: 12", "a.- 7 b.- 12", "Parte A: siete Parte B: doce"],
    ("fr", 3): ["a) il y a 7 pommes b) il y en a 12", "Partie A : 7 Partie B : 12", "1°) 7 2°) 12", "a/ 7 b/ 12"],
    ("fr", UNCLEAR): ["il y a 7 et il y a 12"],
    ("de", 3): ["Teil a: 7 Teil b: 12", "Aufgabe 1a) 7 1b) 12", "a) z.B. 7 b) 12"],
}


def two_parts(**keys):
    return scorer_with({"value": "7", "part": "a", **keys}, {"value": "12", "part": "b", **keys})


@pytest.mark.parametrize("final", [False, True])
@pytest.mark.parametrize(("language", "expected"), ANSWERS)
def test_each_answer_counts_in_its_own_part(language, expected, final):
    scorer, texts = two_parts(final=final), ANSWERS[language, expected]
    assert {text: outcome(scorer.score(text, language)) for text in texts} == dict.fromkeys(texts, expected)


def test_each_part_has_its_own_final_answer():
    assert two_parts(final=True).score("a) 7+1=8 b) 7+5=12").score == 2


def test_a_choice_within_a_part_is_a_guess_although_the_rubric_seeks_both_numbers():
    assert outcome(two_parts().score("a) 7 or 12 b) 7 or 12")) == "guesses"


def test_answers_to_several_parts_are_no_guesses():
    scorer = scorer_with(*({"value": value, "part": part} for part, value in zip("abc", "123", strict=True)))
    result = scorer.score("a) 1 b) 20 c) 30")
    assert (result.score, result.flags) == (1, ())


def test_unclear_parts_leave_a_score_that_does_not_depend_on_them():
    levels = [{"score": 1, "traits": ["T0", "T1"], "at_least": 1}]
    assert scorer_with({"phrase": "add"}, {"value": "7", "part": "a"}, levels=levels).score("add to get 7").score == 1


def test_a_person_decides_if_a_penalty_may_be_in_the_part():
    rules = ({"phrase": "add"}, {"value": "9", "part": "b"})
    assert outcome(scorer_with(*rules, points=[1, -1]).score("add to get 9")) == UNCLEAR


def test_a_match_is_marked_at_its_place_in_the_response():
    text = "<p>a) <b>12</b></p><p>b) &#49;2</p>"
    marks = two_parts().score(text).as_data()["spans"]
    assert [text[mark["start"] : mark["end"]] for mark in marks] == ["&#49;2"]


@pytest.mark.parametrize("response", ["", "(a) 7, see (b) 12\n(b) 5"])
def test_columns_decide_the_parts_whatever_labels_they_hold(response):
    result = two_parts().score(response, cells=(("part_a", "7, see (b) 12"), ("part_b", "5")))
    assert (result.score, result.flags) == (1, ())


def test_a_doubtful_form_in_a_part_is_left_to_a_person():
    scorer = scorer_with({"equivalent": "1/(2x)", "part": "a"}, {"value": "3", "part": "b"})
    alone = scorer_with({"equivalent": "1/(2x)"}).score("1/2x")
    assert outcome(scorer.score("a) 1/2x b) 4")) == outcome(alone) == "ambiguous"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([{"value": "7", "part": "first"}], "names no part"),
        ([{"value": "7", "part": "a"}, {"value": "7", "part": "2"}], "must be all letters"),
        ([{"value": "[[part a]]", "part": "a"}], "that same part"),
    ],
)
def test_parts_that_cannot_work_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        scorer_with(*rules)
