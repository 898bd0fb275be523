"""What a student did not say earns nothing: denials, hedged answers, other words, and lists of guesses."""

import json
from pathlib import Path

import pytest

from scoring.engine.errors import InputError
from scoring.engine.rubric_files import parse_rubric, require_usable
from scoring.engine.scorer import Scorer
from tests.support import holds, rubric, score, trait

LINES = (Path(__file__).parent / "cases" / "claims.tsv").read_text(encoding="utf-8").splitlines()[1:]
PROMPT = "Ana has 2 pizzas with 16 slices each. How many slices does she have in all?"


@pytest.mark.parametrize("line", LINES)
def test_case(line):
    _, rule, response, expected, language = line.split("\t")
    assert holds(json.loads(rule), response, language) == (expected == "met")


def test_the_explanation_quotes_a_denial():
    result = score("48", "I think it is not 48.")
    assert '"48" was found, but denied: “not 48”' in result.explanation_text
    [group] = result.as_data()["tree"]["traits"][0]["evidence"][0]["groups"]
    assert group["denied"]["span"] == (14, 20)


@pytest.mark.parametrize(
    ("response", "remark"),
    [
        ("24 + 2 = 26", "wrote 24, but the final answer was taken to be “26”"),
        ("more than 24", "wrote 24, but no final answer was found"),
        ("2.4", "wrote 2.4; the rubric looks for 24 as the final answer"),
    ],
)
def test_a_near_miss_names_the_final_answer(response, remark):
    assert remark in score({"value": "24", "final": True}, response).explanation_text


def test_negative_evidence_that_is_denied_takes_nothing_away():
    content = {"name": "Answer", "positive_evidence": [{"equations": [["48"]]}]}
    scorer = Scorer(parse_rubric(content | {"negative_evidence": [{"equations": [["18"]]}]}))
    assert scorer.score("48, not 18").score == 1
    assert scorer.score("48 and 18").score == 0


def test_a_pattern_cannot_be_negated():
    with pytest.raises(InputError, match="cannot be negated"):
        require_usable(rubric(trait("Answer", [{"regex": "48", "negated": True}])))


def test_a_negated_math_rule_is_saved_as_one():
    saved = rubric(trait("Answer", [{"math": "48", "negated": True}])).to_data()
    assert saved["traits"][0]["positive_evidence"][0]["equations"] == [[{"math": "48", "negated": True}]]


@pytest.mark.parametrize("response", ["48 or 50", "46, 47, 48, 49, 50", "maybe 46 or 47 or 48"])
def test_credit_for_guesses_is_withheld(response):
    result = score("48", response)
    assert result.score is None
    assert result.flag == "guesses"
    assert result.traits == {}
    assert '"48" matched “48”' in result.explanation_text


def test_guesses_that_earn_nothing_keep_the_lowest_score():
    result = score("48", "40 or 50")
    assert result.score == 0
    assert result.flag == "guesses"


@pytest.mark.parametrize("response", ["1/3 or 3/9", "1/3 or 0.33", "1/3 or 33%", "1/3 (not 1/2 or 1/4)"])
def test_one_answer_in_two_forms_is_no_guess(response):
    assert score("1/3", response).score == 1


def test_a_list_that_the_rubric_asks_for_is_no_guess():
    factors = {"name": "Factors", "positive_evidence": [{"equations": [[n] for n in ("1", "2", "4", "8")]}]}
    scorer = Scorer(parse_rubric(factors))
    assert scorer.score("1, 2, 4, 8").score == 1
    assert scorer.score("1, 2, 3, 4, 5, 6, 7, 8").score is None


def test_credit_for_a_copied_prompt_is_withheld():
    scorer = Scorer(rubric(trait("Slices", ["16"])).model_copy(update={"prompts": {"en": PROMPT}}))
    assert scorer.score(PROMPT).score is None
    assert scorer.score(PROMPT).flag == "copied_prompt"
    assert scorer.score("Each has 16 slices, so 32").score == 1


@pytest.mark.parametrize(
    "response", [f"{PROMPT} I do not know how to do this one, sorry miss", "How many slices does she have in all"]
)
def test_credit_for_a_copy_with_more_or_less_than_the_prompt_is_withheld(response):
    scorer = Scorer(rubric(trait("Slices", [{"phrase": "slices"}])).model_copy(update={"prompts": {"en": PROMPT}}))
    result = scorer.score(response)
    assert result.score is None
    assert 'Scorable Trait "Slices" would score 1' in result.explanation_text


def test_labelled_numbers_are_no_guesses_if_the_prompt_has_parts():
    prompts = {"en": "a) How many are red? b) How many are blue? c) How many are there in all?"}
    scorer = Scorer(rubric(trait("Blue", ["24"])).model_copy(update={"prompts": prompts}))
    assert scorer.score("a) 12 b) 24 c) 36").score == 1


def test_the_options_of_a_prompt_are_guesses():
    prompts = {"en": "How many are blue? a) 12 b) 24 c) 36"}
    scorer = Scorer(rubric(trait("Blue", ["24"])).model_copy(update={"prompts": prompts}))
    assert scorer.score("a) 12 b) 24 c) 36").flag.startswith("guesses")


def test_labelled_numbers_earn_part_of_a_rubric_that_has_a_number_for_each():
    scorer = Scorer(rubric(trait("Red", ["12"]), trait("Blue", ["24"]), trait("All", ["36"])))
    assert scorer.score("a) 12 b) 24 c) 35").score == 2


@pytest.mark.parametrize(
    "response",
    [
        "a) acute b) obtuse c) right",
        "1. acute angle\n2. obtuse angle\n3. right angle",
        "acute, obtuse, right, reflex",
    ],
)
def test_credit_for_a_list_of_words_is_withheld(response):
    result = score({"phrase": "obtuse"}, response)
    assert result.score is None
    assert result.flag == "guesses"


def test_labelled_sentences_are_no_guesses():
    response = "1. I measured the angle 2. It was over ninety 3. So it is obtuse"
    assert score({"phrase": "obtuse"}, response).score == 1


def test_labelled_words_earn_part_of_a_rubric_that_has_a_group_for_each():
    scorer = Scorer(rubric(*[trait(word, [{"phrase": word}]) for word in ("solid", "liquid", "gas")]))
    assert scorer.score("a) solid b) liquid c) steam").score == 2


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("a) Name the first angle. b) Name the second angle. c) Name the third angle.", 1),
        ("What kind of angle is it? a) acute b) obtuse c) right", None),
    ],
)
def test_labelled_words_answer_the_parts_of_a_prompt_but_not_its_options(prompt, expected):
    scorer = Scorer(rubric(trait("Kind", [{"phrase": "obtuse"}])).model_copy(update={"prompts": {"en": prompt}}))
    assert scorer.score("a) reflex b) obtuse c) straight").score == expected


def test_a_split_word_is_marked_whole():
    assert "matched “photo synthesis”" in score({"phrase": "photosynthesis"}, "by photo synthesis").explanation_text


@pytest.mark.parametrize(
    "response",
    [
        "<s>46</s> 48", "~~46~~ 48", "4\u03366\u0336 48", r"\(\frac{\cancel{96}48}{1}\)",
        '<math><menclose notation="horizontalstrike"><mn>46</mn></menclose><mo>,</mo><mn>48</mn></math>',
    ],
)  # fmt: skip
def test_the_explanation_says_that_struck_work_was_left_out(response):
    assert "Struck-out work was left out" in score("48", response).explanation_text


@pytest.mark.parametrize("response", ["48", r"<b>48</b> \(x^2\)", "48 =\u0338 46", r"\(48\not=46\)"])
def test_the_explanation_names_no_struck_work_where_there_is_none(response):
    assert "Struck-out" not in score("48", response).explanation_text
