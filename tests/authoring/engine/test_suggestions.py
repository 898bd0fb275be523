"""What the editor says of a rule, and the rules that it offers."""

import pytest

from authoring.engine.editor.accepted_forms import also_accepted
from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.diff import Reasons
from authoring.engine.editor.outcome import CorpusOutcome, HumanScores
from authoring.engine.editor.selections import kind_of_text, rules_from
from authoring.engine.editor.suggestions import suggest
from authoring.engine.paths import places_in
from scoring.engine.plain_words import in_plain_words
from scoring.engine.scorer import Scorer
from tests.support import PIZZA, rubric, trait


def rule(data):
    return next(rubric(trait("T", [data])).rules())[1]


@pytest.mark.parametrize(
    ("data", "examples"),
    [
        ("2*16", ["16 × 2", "2 times 16", "2 x 16", "multiply 2 by 16"]),
        ("4<9", ["9 > 4", "4 is less than 9"]),
        ("20-8", ["20 minus 8", "take 8 from 20"]),
        ({"value": "1/2"}, ["0.5", "2/4", "50%", "3/6"]),
        ({"value": "1/3"}, ["2/6", "3/9"]),
        ({"equivalent": "y=2x"}, ["2 * x = y", "y - (2 * x) = 0", "2(y) = 2(2 * x)"]),
        ({"phrase": "simplify"}, ["simplified", "simpify"]),
        ({"phrase": "then"}, []),
        ({"phrase": "same"}, []),
        ({"phrase": "bigger"}, ["biger"]),
        ({"phrase": "total"}, ["totals"]),
        ({"regex": "a+"}, []),
    ],
)
def test_examples_of_what_else_a_rule_accepts(data, examples):
    assert list(also_accepted(rule(data))) == examples


@pytest.mark.parametrize(
    ("selection", "language", "first"),
    [
        ("16 times 2", "en", ['"16*2"']),
        ("common denominator,", "en", ['phrase "common denominator"']),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "en", ['"1/2"', "value 1/2"]),
        ("2,5 kg", "fr", ['"2.5"', "value 2.5", "value 2.5 kg"]),
        ("2(x+3)", "en", ['"2*(x+3)"', 'anything equal to "2*(x+3)"']),
    ],
)
def test_rules_made_of_a_selection(selection, language, first):
    assert [str(each) for each in rules_from(selection, language)][: len(first)] == first


@pytest.mark.parametrize("selection", ["", " ?! ", "<math><mi>x", "word " * 500])
def test_a_selection_that_makes_no_rule(selection):
    assert rules_from(selection, "en") == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("2 times 16", "math"),
        ("2 times", ""),
        ("2*(3", ""),
        ("add", "phrase"),
        ("3 are shaded", "phrase"),
        ("x+1", "math"),
    ],
)
def test_typed_text_is_math_or_words(text, kind):
    assert kind_of_text(text) == kind


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"math": "16 x 2", "final": True}, "16 × 2 as its final answer"),
        ("5 kg", "5 kg"),
        ({"phrase": "seven left"}, "the words “seven left” (7 counts as “seven”)"),
        ({"phrase": "seventy-two"}, "the word “seventy-two”"),
        ({"phrase": "7 left"}, "the words “7 left”"),
        ({"min_words": 1}, "at least 1 word"),
        ({"value": "3.14", "tolerance": 0.01, "unit": "cm"}, "a number within 0.01 of 3.14 cm"),
        ({"near": ["same", "bottom"], "within": 0}, "“same” followed at once by “bottom”"),
    ],
)
def test_rules_in_plain_words(data, words):
    assert in_plain_words(rule(data)) == words


def suggested(kinds, content, **options):
    corpus = Corpus([(text, "en") for text, _, count in kinds for _ in range(count)])
    labels = HumanScores([score for _, score, count in kinds for _ in range(count)])
    outcome = CorpusOutcome(content, corpus.find, labels, corpus.is_read)
    found = suggest(corpus, outcome, list(places_in(content)), **options)
    return [(str(each.rule), each.place[1:], *list(each.effect.counts().values())[1:]) for each in found]


def test_the_most_helpful_rule_comes_first_in_the_place_where_it_helps():
    kinds = [("2*16 so 48", 2, 9), ("16+16, 48", 2, 7), ("48", 1, 3), ("48, guessed", 0, 4), ("guessed", 0, 2)]
    assert suggested(kinds, PIZZA)[:2] == [
        ('"16+16"', (0, "positive_evidence", 0, "equations", 0), 7, 0),
        ('phrase "guessed"', (1, "negative_evidence", 0), 4, 0),
    ]


def test_a_trait_is_not_offered_another_traits_rule():
    assert suggested([("2*16", 1, 3), ("48", 2, 9)], PIZZA) == []


def test_nothing_is_offered_that_gives_up_a_rare_score():
    kinds = [("2*16 so 48", 2, 30), ("48 I think", 2, 6), ("48 I think", 1, 4), ("no", 0, 10)]
    assert suggested(kinds, PIZZA) == []


def test_a_fix_for_one_response_says_what_it_would_break():
    kinds = [("48 by doubling", 2, 1), ("48 by doubling", 1, 5), ("48", 1, 2), ("2*16, 48", 2, 6)]
    assert suggested(kinds, PIZZA) == []
    assert suggested(kinds, PIZZA, row=0)[0][2:] == (1, 5)


@pytest.mark.parametrize(
    ("method", "reason"),
    [
        (trait("Method", ["3*16"]), "It no longer earns “Method”: no rule there matches “16 x 2” now."),
        (trait("Method", ["2*16"], ["32"]), "It no longer earns “Method”: it lacks 32."),
        (trait("Method", ["2*16"], points=2), "“Method” is now worth 2, not 1."),
        (trait("Other", ["7"]), "It earned “Method”, which is gone."),
        (
            trait("Method", ["2*16"], negative_evidence=[{"equations": [[{"phrase": "guess"}]]}]),
            "It no longer earns “Method”: the rubric now holds “guess” against it.",
        ),
    ],
)
def test_why_a_score_changes(method, reason):
    new = rubric(method, trait("Answer", ["48"]))
    before, after = (Scorer(each).score("I guess 16 x 2, so 48").explanation.as_data() for each in (PIZZA, new))
    assert Reasons(PIZZA, new).between(before, after) == [reason]
