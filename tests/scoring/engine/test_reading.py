import csv
import time
from pathlib import Path

import pytest

from scoring.engine.flags import MAX_CHARACTERS, Flag
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import Stretch
from scoring.engine.reading.vocabulary import available_languages, load_vocabulary
from tests.scoring.engine.support import extracted_math
from tests.support import holds, score

with (Path(__file__).parent / "cases" / "reading.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['rule']} in {case['response'][:40]}")
def test_reading_case(case):
    assert holds(case["rule"], case["response"], case["language"]) == (case["expected"] == "match")


def test_cutting_into_stretches_loses_no_math():
    for case in CASES:
        reading = Reading(case["response"], case["language"])
        sentences = ([lexeme.in_math for lexeme in reading.lexemes[at.start : at.stop]] for at in reading.sentences())
        whole = [each.node for lexemes in sentences for each in Stretch(lexemes, reading.lexicon).statements]
        in_stretches = [each.node.key for _, each in reading.statements() if each.node.args]
        assert in_stretches == [node.key for node in whole if node.args], case["response"]


@pytest.mark.parametrize(
    ("response", "normalised"),
    [
        ("Eight plus four is twelve apples.", "8+4=12 apples."),
        ("I divided 91 by 7 to get 13", "I 91/7=13"),
        ("He has 2 pizzas times 16 slices", "He has 2 pizzas*16 slices"),
        (r"about \(\frac{3}{4}\) of 1,200.50", "about 3/4*1200.5"),
        ("the one who ran is the first", "the one who ran is the first"),
        ("<math><mi>t</mi><mi>h</mi><mi>e</mi></math> end", "the end"),
    ],
)
def test_normalised_text(response, normalised):
    assert " ".join(Reading(response).normalised.text.split()) == normalised


def test_an_unknown_operator_is_kept_as_a_function():
    assert extracted_math(Reading("<math><apply><curl/><ci>F</ci></apply></math>")) == "curl(F)"
    assert extracted_math(Reading(r"\(\binom{5}{2}\)")) == "binom(5, 2)"


@pytest.mark.parametrize("code", available_languages())
def test_every_operator_phrase_of_a_language_is_read(code):
    vocabulary = load_vocabulary(code)
    for name, phrases in vocabulary.after.items():
        rule = {"square": "9^2", "cube": "9^3", "double": "2*9", "halve": "9/2", "sqrt": "sqrt(9)", "negative": "-9"}
        assert all(holds(rule[name], f"9 {phrase}", code) for phrase in phrases if name != "power"), name
    for table in (vocabulary.operators, vocabulary.verbs):
        for symbol, phrases in table.items():
            for phrase in phrases:
                assert holds(f"9{symbol.replace('fraction', '/')}4", f"9 {phrase} 4", code), phrase


@pytest.mark.parametrize(
    ("response", "flag"),
    [
        ("1" * (MAX_CHARACTERS + 1), Flag.TOO_LONG),
        ("(" * 101 + "48" + ")" * 101, Flag.TOO_DEEP),
        ("2^" * 200 + "2", Flag.TOO_DEEP),
        ("1/" * 200 + "2", Flag.TOO_DEEP),
        (r"\(" + r"\sqrt{" * 101 + "4" + "}" * 101 + r"\)", Flag.TOO_DEEP),
        ("<math>" + "<mrow>" * 101 + "<mn>48</mn>" + "</mrow>" * 101 + "</math>", Flag.TOO_DEEP),
        ("48 <math><mn>48</mn>", Flag.UNREADABLE),
        ("<math><apply><cn>48</apply></math>", Flag.UNREADABLE),
        ("<math><mfrac><mn>48</mn></mfrac></math>", Flag.UNREADABLE),
        (r"48 \(\frac{3}{\)", Flag.UNREADABLE),
        ('<img src="work.png"> 48', Flag.UNREADABLE),
        ('<!DOCTYPE m [<!ENTITY a "48"><!ENTITY b "&a;&a;">]><math><mn>&b;</mn></math>', Flag.UNREADABLE),
    ],
    ids=lambda value: value[:20],
)
def test_a_failure_is_flagged_and_never_scored(response, flag):
    result = score("48", response)
    assert result.score is None
    assert result.flags == (flag,)
    assert result.traits == {}
    assert result.explanation_text.startswith("Not scored.")


def test_an_external_entity_is_not_read(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("swordfish")
    result = score("48", f'<math><!DOCTYPE m [<!ENTITY e SYSTEM "{secret.as_uri()}">]><mtext>&e;</mtext></math>')
    assert result.flags == (Flag.UNREADABLE,)
    assert "swordfish" not in result.explanation_text


def test_stray_markup_characters_in_prose_are_no_failure():
    assert holds("3<5", "a & b: 3<5 and 7>2 &nbsp; R&D; C:\\temp costs $5")


def test_a_tower_of_powers_has_no_value_and_costs_nothing():
    assert not holds({"equivalent": "5"}, "9^9^9^9 = 1")


@pytest.mark.parametrize(
    "unit",
    [
        "1+",
        "2x3=",
        "word ",
        " ",
        "1,",
        "1 ",
        "(1)",
        "(",
        "\\(",
        "$a ",
        "<b ",
        "&a",
        "one ",
        "times ",
        "-",
        "x ",
        "\\cdot ",
        "1 or ",
        "\n",
    ],
)
@pytest.mark.slow
def test_time_grows_about_linearly_with_length(unit):
    def seconds(length):
        for attempt in range(3):
            start = time.process_time()
            result = score({"value": "48"}, f"{attempt} " + unit * (length // len(unit)))
            assert result.explanation_text
            yield time.process_time() - start

    limit = 24 * min(seconds(2000)) + 0.02
    assert any(taken < limit for taken in seconds(16_000))


def test_a_final_sigma_keeps_its_form_in_lower_case():
    assert Reading("ΟΔΟΣ", "el").lexemes[0].spelling == "οδος"


def test_the_normalised_text_is_made_once():
    reading = Reading("two plus two")
    assert reading.normalised is reading.normalised
