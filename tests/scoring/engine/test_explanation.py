import re

import pytest
from lxml import etree

from scoring.engine.markup.drawing import draw
from scoring.engine.scorer import Scorer
from tests.scoring.engine.support import extracted_math
from tests.support import rubric, score, trait


def equation(operator, left, right, result):
    return f"<math><apply><eq/><apply><{operator}/><cn>{left}</cn><cn>{right}</cn></apply>{result}</apply></math>"


def test_the_papers_worked_example():
    """The math, markup and rubric of its Table 1 and Figure 1, in prose of our own."""
    response = (
        f"Large ones give 32 as {equation('times', 2, 15, 32)}. Small ones give 16 as {equation('times', 2, 8, 16)}. "
        f"That is 48 pieces as {equation('plus', 32, 16, 48)}."
    )
    evidence = {"name": "Correct equations", "equations": [["2*16", "16+16"], ["2*8", "8+8"]]}
    result = Scorer(rubric({"name": "Modeling", "positive_evidence": [evidence]})).score(response)
    reading = result.explanation.reading
    assert (
        reading.normalised.text
        == "Large ones give 32 as 2*15=32. Small ones give 16 as 2*8=16. That is 48 pieces as 32+16=48."
    )
    assert extracted_math(reading) == "32 2 * 15 = 32 16 2 * 8 = 16 48 32 + 16 = 48"
    assert result.explanation_text.splitlines() == [
        '• Scorable Trait "Modeling" scored 0',
        '  • Evidence "Correct equations" not found',
        '    • Group ["2*16", "16+16"] not found',
        "      • Near miss: wrote 2*15; the rubric looks for 2*16",
        '    • Group ["2*8", "8+8"] found',
        '      • "2*8" matched “2×8”',
        "• False statement: 2*15=32",
    ]


@pytest.mark.parametrize(
    ("rule", "response", "marked"),
    [
        ("2*16", "😀 so sixteen times two = 32", "sixteen times two"),
        ("3/4", r"so \(x=\frac{3}{4}+1\)", r"\frac{3}{4}"),
        ("2*16", "a &amp; <b>2 &times; 16</b>", "2 &times; 16"),
        ("x+1", r"\(\frac{x+1}{2}\)", "x+1"),
        ("48", r"\sqrt{48}", "48"),
        ("2*15", equation("times", 2, 15, 32), "<apply><times/><cn>2</cn><cn>15</cn></apply>"),
        ({"regex": r"8\+4"}, "it is eight plus four.", "eight plus four"),
        ({"phrase": "large slices"}, r"\(48\text{ large slices now}\)", "large slices"),
    ],
)
def test_spans_point_into_the_original(rule, response, marked):
    data = score(rule, response).explanation.as_data()
    [(start, end)] = data["traits"][0]["evidence"][0]["groups"][0]["matches"][0]["spans"]
    assert response[start:end] == marked


@pytest.mark.parametrize(
    "response",
    [r"\(2\times16+7=39\)", "<math><mn>2</mn><mo>×</mo><mn>16</mn><mo>+</mo><mn>7</mn><mo>=</mo><mn>39</mn></math>"],
)
def test_only_the_matching_part_of_a_formula_is_marked(response):
    explanation = score("2*16", response).explanation
    html = draw(explanation.reading.plain, explanation.marks())
    assert html.startswith("<math")
    assert ["".join(mark.itertext()) for mark in etree.XML(html).iterfind(".//*[@class]")] == ["2×16"]


def test_a_response_is_drawn_as_text():
    response = '<script>alert(1)</script> <math><mtext href="x">&lt;b&gt;</mtext></math> 48'
    explanation = score({"regex": '"?script'}, response).explanation
    html = draw(explanation.reading.plain, explanation.marks())
    assert set(re.findall(r"<(\w+)", html)) <= {"mark", "math", "mrow", "mtext"}
    assert "href" not in html


@pytest.mark.parametrize(
    ("rule", "response", "written"),
    [
        ("2*16", "2+16", "2+16"),
        ("20-8", "8-20", "8-20"),
        ("y=2x+3", "y = 2x + 4", "y=2*x+4"),
        ("48", "-48", "-48"),
        ("48", "4.8", "4.8"),
        ("35%", "35", "35"),
        ("2*16", "3*15", None),
        ("48", "50", None),
    ],
)
def test_near_misses(rule, response, written):
    miss = score(rule, response).explanation.as_data()["traits"][0]["evidence"][0]["groups"][0]["near_miss"]
    assert (miss and miss["text"]) == (written and f"wrote {written}; the rubric looks for {rule}")


@pytest.mark.parametrize(
    ("response", "false"),
    [
        ("2 x 15 is 32", ["2*15=32"]),
        ("1/3 + 2/5 = 3/8", ["1/3+2/5=3/8"]),
        ("20/5=5 and 1/4=0.4", ["20/5=5", "1/4=0.4"]),
        ("32 slices + 16 slices = 50 slices", ["32+16=50"]),
        ("9 < 4", ["9<4"]),
        ("120/5=25x3=75", ["120/5=25*3"]),
        ("120/5=24x3=72", []),
        ("10/3 = 3.33", []),
        ("0.1+0.2=0.3", []),
        ("3/5 x 100 = 60%", []),
        ("2 x 30 min = 1 hour", []),
        ("1/5 = 24", []),
        ("2x = 7", []),
        ("7 ÷ 2 = 3 remainder 1", []),
    ],
)
def test_false_statements(response, false):
    assert [remark["text"] for remark in score("1", response).explanation.as_data()["false_statements"]] == false


def test_feedback_names_the_misconception_if_there_is_one():
    adds = {"equations": [["2+16"]], "feedback": "Multiply, do not add."}
    scorer = Scorer(
        rubric(trait("T", ["2*16"], feedback="Show it.", feedback_if_earned="Good.", negative_evidence=[adds]))
    )
    assert [scorer.score(text).feedback for text in ("2*16", "32", "2+16")] == [
        "Good.",
        "Show it.",
        "Multiply, do not add.",
    ]
