import pytest

from scoring.engine.flags import Flag
from scoring.engine.rules import patterns
from scoring.engine.scorer import Scorer
from tests.support import holds, rubric, score, trait

FINAL = {"math": "48", "final": True}
CASES = [
    (
        {"value": "1/2"},
        ["0.5", "it is 2/4", "50%", "a half", "½", r"\(\frac{3}{6}\)", "x = .50"],
        ["1/20", "-0.5", "1 ÷ 2", "2 1/2", "5"],
    ),
    ({"value": "3"}, ["3.0", "three", "6/2", "3 + 4"], ["3/4", "13", "2^3", "3 1/2", "sqrt(3)"]),
    ({"value": 4000}, ["4 x 10^3", "4,000", "four thousand"], ["4 x 10^4", "400"]),
    ({"value": "1/3"}, [r"\(0.\overline{3}\)"], ["0.33", "1/0"]),
    ({"value": "3.14", "tolerance": 0.01}, ["3.15", "3.13", "22/7"], ["3.16", "3.1"]),
    (
        {"value": "0.5", "unit": "kg"},
        ["0.5kg", "1/2 kilogram", "half a kilo"],
        ["0.5", "0.5 g", "500 g", "0.5 m and 3 kg"],
    ),
    ({"value": "36", "unit": "cm^2"}, ["36 cm²", "36 square centimetres", "36cm2"], ["36 cm", "36 cm³"]),
    ({"value": "60", "unit": "km/h"}, ["60 km/h", "60 kilometres per hour"], ["60 km"]),
    ({"value": "5", "unit": "m"}, ["5m", "2m + 3m = 5m", "5 metres"], ["5 mm"]),
    ({"value": "35", "unit": "%"}, ["35 percent"], ["35", "0.35"]),
    ({"value": "48", "unit": "slices"}, ["48 slices", "48 large slices"], ["48 pizzas", "48. Slices are big"]),
    ({"equivalent": "2(x+3)"}, ["2x+6", "y = 6 + 2x", "(4x+12)/2"], ["2x+3", "2x+6+1", "2y+6", "12"]),
    ({"equivalent": "y=2x+3"}, ["y - 3 = 2x", "4x + 6 = 2y"], ["y = 2x - 3", "2x+3", "y > 2x+3", "0 = 0", "x+y = y+x"]),
    ({"equivalent": "x<5"}, ["10 > 2x", "-x > -5"], ["x > 5", "x ≤ 5", "-x < -5"]),
    ({"equivalent": "x"}, ["2x - x"], ["sqrt(x^2)", "|x|"]),
    ({"equivalent": "56"}, ["3*12 + 4*5", "56"], ["3*12", "56 + 1"]),
    (
        {"phrase": "common denominator"},
        [
            "Common Denominators",
            "a comon demominator",
            "the common, denominator",
            "<math><mtext>common denominator</mtext></math>",
        ],
        ["denominator common", "common numerator", "common. Denominator", "uncommon denominator"],
    ),
    ({"phrase": "likely"}, ["likley"], ["unlikely"]),
    ({"phrase": "increasing"}, ["it increases"], ["decreasing"]),
    ({"phrase": "hundredths"}, ["hundredth"], ["hundreds"]),
    ({"phrase": "3 parts"}, ["three parts"], ["13 parts"]),
    (
        {"near": ["same", "bottom"], "within": 2},
        ["same bottoms", "same number at bottom"],
        ["same number on the bottom", "bottom is same"],
    ),
    (
        {"near": ["multiply", "2*16", "total"], "within": 1},
        ["multiplied so 16 x 2 in total"],
        ["multiplied so 12*16 in total"],
    ),
    ({"min_words": 4}, ["I got 48 slices"], ["I got 48 !!", "<p><b>so</b> 48</p>"]),
    ({"regex": "added (them|both)"}, ["I ADDED both"], ["I added it"]),
    ({"regex": "divided by"}, ["8 divided by 2"], ["8/2"]),
    ({"regex": r"8\+4"}, ["eight plus four"], ["eight and four"]),
    (
        FINAL,
        [
            "48",
            "32+16=48",
            "48 because 32+16",
            "48 = 32+16",
            "The answer is 48. I used 2 pizzas",
            "I got 50, no wait, 48",
            "48, not 50",
        ],
        ["48 + 2 = 50", "I got 48 then 50", "not 48", "Answer: 50 as 48 is too low", "48 is too low so 50", "no math"],
    ),
    (
        FINAL,
        [
            "To find the answer I did 2*16=32. Then 32+16=48",
            "The answer was 32. Then I added 16 and got 48",
            "48 is my answer, I had 2 pizzas",
            "I thought the answer was 50 but it is 48",
            "48 becuase 32+16",
            "48 (32+16)",
            r"\boxed{48} from 32+16",
            "He eats 48 slices in 3 days.",
            "Answer:\n48\nI used 2 pizzas",
        ],
        ["The answer is 48. No wait, it is 50", "He eats 3 slices in 48 days."],
    ),
    ({"phrase": "y intercept"}, ["the y-intercept"], ["y - intercept"]),
    ({"phrase": "heptagon"}, ["heptegon"], ["hexagon"]),
    ({"phrase": "halve"}, ["halving", "havle"], ["I have"]),
    ({"phrase": "scale"}, ["scal"], ["on sale"]),
    ({"phrase": "shouldn't"}, ["shouldnt"], ["should"]),
    ({"phrase": "kilometers"}, ["kilometres"], ["kilograms"]),
    ({"equivalent": "10000000000"}, ["10^10"], ["10000000001"]),
    ({"value": "0.3"}, ["0.30"], ["0.3 recurring"]),
    ({"value": "60", "unit": "mph"}, ["60 miles an hour"], ["60 miles"]),
    ({"math": "x=12", "final": True}, ["2x=24 so x=12"], ["x=12 or so, x=13"]),
    ({"phrase": "likely", "final": True}, ["Hmm. It is likely"], ["Likely? No, certain."]),
]


@pytest.mark.parametrize(("rule", "accepted", "rejected"), CASES, ids=[str(case[0]) for case in CASES])
def test_rule(rule, accepted, rejected):
    assert [text for text in accepted if not holds(rule, text)] == []
    assert [text for text in rejected if holds(rule, text)] == []


def test_phrases_follow_the_language_of_the_response():
    assert holds({"phrase": "dénominateur commun"}, "les denominateurs communs", "fr")
    assert holds({"phrase": "équation"}, "l'équation", "fr")
    assert holds({"phrase": "通分"}, "まず通分します", "ja")


def test_traits_evidence_and_groups_combine():
    scorer = Scorer(
        rubric(
            trait("Both", ["1+1", "2*1"], ["7"], points=2, negative_evidence=[{"equations": [["13"]]}]),
            {"name": "Two of three", "positive_evidence": [{"equations": [["7"], ["8"], ["9"], []], "at_least": 2}]},
            {"name": "Empty", "positive_evidence": [{"equations": [[]]}]},
            min_score=1,
        )
    )
    scores = {text: scorer.score(text).score for text in ("", "1+1", "2*1, 7", "1+1, 7, 13", "8 and 9", "1+1, 7, 9")}
    assert scores == {"": 1, "1+1": 1, "2*1, 7": 3, "1+1, 7, 13": 1, "8 and 9": 2, "1+1, 7, 9": 4}


def test_a_pattern_that_times_out_flags_the_response(monkeypatch):
    monkeypatch.setattr(patterns, "TIMEOUT_SECONDS", 0.02)
    result = score({"regex": "(a|aa)+$"}, "a" * 80 + "!")
    assert result.score is None
    assert result.flags == (Flag.TIMEOUT,)


PROMPT = "A baker fills 2 long tins and 2 short tins with rolls. What number of rolls is that?"


@pytest.mark.parametrize(
    ("response", "flag"),
    [
        ("", "blank"),
        (" <p>&nbsp;</p> <math></math>", "blank"),
        ("46 or 48 or 50", "guesses"),
        ("maybe 48 or 50", "guesses"),
        ("45, 46, 47, 48, 49, 50", "guesses"),
        (PROMPT.lower(), "copied_prompt"),
        ("46? 47? 48? 49?", "guesses"),
        ("x=1 x=2 x=3 x=48", "guesses"),
        (r"\placeholder{}", "blank"),
        ("the factors are 1, 2, 3, 4, 6, 12", ""),
        ("1/2 or 0.5", ""),
        ("x = 2 or x = -2", ""),
        ("The sides are 9, 12, 15", ""),
        ("It is not 46 or 50", ""),
        ("A baker fills 2 long tins and 2 short tins so 2*16 + 2*8 = 48 rolls", ""),
    ],
)
def test_a_flag_withholds_any_credit(response, flag):
    result = Scorer(rubric(trait("T", ["48"]), prompts={"en": PROMPT})).score(response)
    assert result.flag == flag
    assert result.score == (0 if "48" not in response else None if flag else 1)
