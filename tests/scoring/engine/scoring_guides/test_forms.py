import pytest

from scoring.engine.errors import InputError
from tests.scoring.engine.scoring_guides.support import scorer_with

# A rule, then answers that meet it, that have the right value in the wrong form, and that have a wrong value.
CASES = [
    ({"value": "3/4", "form": "lowest_terms"}, "3/4; 6/8 = 3/4; three quarters; ¾", "6/8; 0.75; 75%", "1/2; not 3/4"),
    ({"value": "3/4", "form": "lowest_terms", "final": True}, "6/8 = 3/4", "3/4 = 6/8", "3/4 + 1 = 7/4"),
    ({"value": "7/3", "form": "mixed_number"}, "2 1/3; 2 2/6; two and a third", "7/3", "2 1/2"),
    ({"value": "-7/3", "form": "simplest_mixed_number"}, "-2 1/3", "-2 2/6; -7/3", "2 1/3"),
    ({"value": "2.4962", "decimal_places": 2}, "2.50; $2.50; 2.50 (2 d.p.)", "2.5; 2.496; 2.500", "2.49; 2.503; 2.6"),
    ({"value": "-2.25", "decimal_places": 1}, "-2.3", "-2.25; -2", "-2.2; 2.3"),
    ({"value": "33.333%", "decimal_places": 1}, "33.3%", "33%; 33.33%", "33.4%"),
    ({"value": "1234.5", "significant_figures": 2}, "1200; 1,200; 1.2 x 10^3; 1.2e3", "1230; 1200.0", "1300; 1210"),
    ({"value": "0.00302", "significant_figures": 2}, "0.0030; 3.0 × 10^-3", "0.003; 0.00302", "0.030"),
    ({"equivalent": "2x^2-8", "form": "factored"}, "2(x-2)(x+2); -2(2-x)(x+2)", "2(x^2-4); (2x-4)(x+2); 2x^2-8", "x"),
    ({"equivalent": "6x^2y+9xy", "form": "factored"}, "3xy(2x+3)", "3x(2xy+3y); xy(6x+9)", "3xy(2x+1)"),
    ({"equivalent": "(x+1)^2", "form": "expanded"}, "1+2x+x²", "(x+1)^2; x^2+x+x+1; x(x+2)+1", "x^2+1"),
    ({"equivalent": "3:4", "form": "lowest_terms"}, "3:4", "6:8; 1.5:2", "4:3"),
    ({"equivalent": "(x+1)/2", "form": "lowest_terms"}, "(x+1)/2", "(2x+2)/4; (x^2-1)/(2x-2)", "x/2"),
    ({"value": "14", "true_steps": True}, "14; 3+4=8 is wrong. 7*2=14", "3+4=8, 7*2=14; 3+4=7*2=14", "7*2=15"),
    ({"value": "14", "true_steps": True, "part": "b"}, "a) 3+4=8 b) 7*2=14", "a) 7 b) 8*2=14", "a) 14 b) 2"),
    ({"equivalent": "x=3", "true_steps": True}, "2x+1=7\n2x=6\nx=3", "2x+1=7\n2x=8\nx=3", "2x=8\nx=4"),
    ({"equivalent": "2x+6", "true_steps": True}, "2(x+3)=2x+6; f(x)=2x+6", "2(x+3)=2x+3=2x+6", "2x+3"),
]


@pytest.mark.parametrize(("rule", "right", "in_wrong_form", "wrong"), CASES)
def test_a_wrong_form_is_told_from_a_wrong_value(rule, right, in_wrong_form, wrong):
    scorer = scorer_with(rule)
    kinds = {right: (1, False), in_wrong_form: (0, True), wrong: (0, False)}
    expected = {text: kind for texts, kind in kinds.items() for text in texts.split("; ")}
    results = {text: scorer.score(text) for text in expected}
    assert {
        text: (result.score, "Wrong form" in result.explanation_text) for text, result in results.items()
    } == expected


def test_places_are_counted_after_a_decimal_comma():
    scorer = scorer_with({"value": "[[n]]/4", "decimal_places": 2})
    assert [scorer.score(text, "de", (("n", "5002"),)).score for text in ("1.250,50", "1250,5")] == [1, 0]


@pytest.mark.parametrize(
    "rule",
    [
        {"value": "3", "form": "factored"},
        {"value": "3", "decimal_places": 1, "significant_figures": 2},
        {"value": "3/4", "form": "lowest_terms", "negated": True},
        {"phrase": "half", "form": "lowest_terms"},
    ],
)
def test_a_form_that_cannot_be_met_is_refused(rule):
    with pytest.raises(InputError):
        scorer_with(rule)
