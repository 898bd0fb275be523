import math

import pytest

from scoring.engine.answer import Answer
from scoring.engine.sequences.observed import Observed, with_seen
from scoring.engine.sequences.study import Study, sweep
from scoring.engine.sequences.tolerance import RescueCase, learn_by_language, learn_tolerance
from tests.highlighting import outcome, reference_rubric, scorer


@pytest.mark.parametrize(
    ("reference", "response", "expected"),
    [
        ("the river delta", "The river-delta.", (1, "")),
        ("the river delta", "the rivr detla", (1, "")),
        ("the river delta", "a mountain", (0, "")),
        ("351", "35", (0, "number")),
        ("48", "-48", (0, "number")),
        ("48", "4.8", (0, "number")),
        ("48", "17", (0, "")),
        ("about 22,000 birds", "about 22000 birds", (1, "")),
        ("about seven little birds", "about 7 little birds", (1, "")),
        ("about seven birds", "about sevn birds", (1, "")),
        ("about seven birds", "about eleven birds", (0, "number")),
        ("the first amendment", "the fifth amendment", (0, "number")),
        ("King Henry VIII", "king henry viii", (1, "")),
        ("it rose by $500", "it rose by 500%", (0, "number")),
        ("it rose by $500", "it rose by 500", (1, "")),
        ("safe", "not safe", (0, "negation")),
        ("it is not safe to drink", "it isn't safe to drink", (1, "")),
        ("possible", "impossible", (0, "negation")),
    ],
)
def test_short_answers(reference, response, expected):
    assert outcome(scorer(reference_rubric(reference)).score(response)) == expected


def test_a_response_takes_the_score_of_its_nearest_reference_even_a_wrong_one():
    rubric = reference_rubric({"response": "meiosis", "score": 0}, {"response": "mitosis", "score": 2}, "cells divide")
    results = [scorer(rubric).score(text) for text in ("mitossis", "meiossis", "cells devide")]
    assert list(map(outcome, results)) == [(2, ""), (0, ""), (1, "")]
    assert "wrong answer “meiosis”" in results[1].explanation_text


def test_extra_words_are_an_option_and_leave_the_guards_on():
    texts = ["I think the rivr delta is it", "it is not the river delta at all", "a screwdriver deltas"]
    assert [scorer(reference_rubric("river delta", tolerance=0.1)).score(text).score for text in texts] == [0, 0, 0]
    lenient = scorer(reference_rubric("river delta", tolerance=0.1, extra_words=True))
    assert [outcome(lenient.score(text)) for text in texts] == [(1, ""), (0, "negation"), (0, "")]


def test_actions_are_whole_symbols_with_no_guards():
    actions = scorer(reference_rubric("start set_1 no set_2 run end", symbols="actions"))
    result = actions.score("start set_1 set_2 run end", "ja")
    assert (*outcome(result), str(result.slips[0])) == (1, "", "Infix omission “no”")
    assert actions.score("start set_2 no set_1 run end").score == 0


def test_references_hold_for_their_own_language():
    french = scorer(reference_rubric({"response": "le pont", "language": "fr-FR"}))
    assert [outcome(french.score("le pont", tag)) for tag in ("fr-CA", "es")] == [(1, ""), (None, "no_reference")]


def observed(text, earlier=None, human=None, student="", country="IE", spans=()):
    return Observed(Answer(text, "en", spans, earlier), human, student, {"Country": country})


def test_earlier_automatic_scores_alone_are_enough():
    responses = [
        observed("the old stone bridge", 1, spans=((22, 42),)),
        observed("The old stone bridge.", 1, spans=((22, 43),)),
    ]
    rubric = with_seen(reference_rubric(earlier_column="auto"), [*responses, observed("in winter", 0)])
    assert [(each.response, each.seen) for each in rubric.references] == [("the old stone bridge", 2)]
    score = scorer(rubric).score
    assert outcome(score("he old stone bridg", "en", [(23, 41)], 0)) == (1, "")
    assert outcome(score("the old stone bridge", "en", [(145, 165)], 0)) == (0, "elsewhere")
    assert outcome(score("something never seen", "en", (), 1)) == (1, "")


def test_near_misses_that_an_earlier_rule_failed_do_not_outvote_the_true_form():
    responses = [observed("stone bridge", 1), *[observed("stone bridge.", 0)] * 3]
    assert (
        scorer(with_seen(reference_rubric(earlier_column="auto"), responses)).score("stone bridge.", earlier=0).score
        == 1
    )


def test_a_form_that_people_mostly_refused_is_not_rescued_by_a_rare_neighbour():
    responses = [observed("a b c d e", human=1), *[observed("a b c d", human=0)] * 2]
    rubric = with_seen(reference_rubric(symbols="actions", use_human_scores=True), responses)
    assert [scorer(rubric).score(text).score for text in ("a b c d", "a b c d e e")] == [0, 1]


def test_a_seen_response_is_true_by_most_of_its_scores_and_never_judges_itself():
    responses = [observed("a kite", human=score) for score in (1, 0, 0)] + [observed("a diamond", human=1)]
    rubric = with_seen(reference_rubric("rhombus", use_human_scores=True), responses)
    assert [(each.response, each.score) for each in rubric.references] == [
        ("rhombus", 1),
        ("a kite", 0),
        ("a diamond", 1),
    ]
    assert scorer(rubric).score("a diamond").score == 1
    assert Study(rubric, responses).rows[-1].result.score == 0


@pytest.mark.parametrize(
    ("true", "false", "expected"),
    [
        ([0.05, 0.19], [0.2, 0.6], 0.19),
        ([0.1, 0.3, 0.35, 0.8], [0.2, 0.5, 0.6], 0.35),
        ([1 / 3, math.inf], [0.5], 0.3334),
        ([], [0.3], None),
        ([0.5], [0.1, 0.2], None),
    ],
)
def test_learning_a_tolerance(true, false, expected):
    assert (
        learn_tolerance([RescueCase(delta, True) for delta in true] + [RescueCase(delta, False) for delta in false])
        == expected
    )


def test_a_language_gets_its_own_tolerance_only_with_the_data_for_it():
    common, wider = (
        [RescueCase(0.1, True), RescueCase(0.3, False)] * 30,
        [RescueCase(0.3, True), RescueCase(0.6, False)],
    )
    assert learn_by_language({"en": common, "ja": wider * 8, "fr": wider * 2}) == (0.1, {"ja": 0.3})


def test_the_tables_of_a_study():
    responses = [
        observed("nonsense", 0, 0, student="a"),
        observed("the old stone bridge", 1, 1, student="a"),
        observed("The old stone bridge", 1, 1),
        observed("he old stone bridge", 0, 1),
        observed("he old stone bridge.", 0, 1),
        observed("", 0, 0),
        observed("not heated at winter", 0, 0),
        observed("the old stne bridge", 0, 1, country="GB"),
        observed("old stone", 0, 1, country="GB"),
        observed("walkers can also go", 0, 0, country="GB"),
    ]
    study = Study(with_seen(reference_rubric(earlier_column="auto"), responses), responses, "country")
    assert study.counts(study.groups["IE · en"]) == (6, 4, 3, 3, 2, 2, 2, 1, 0)
    methods = {each.name: each.tally for each in study.methods(*study.split("IE"))}
    assert list(methods.values()) == [(1, 0, 1, 1), (1, 0, 1, 1), (0, 0, 2, 1), (1, 1, 1, 0)]
    tally = methods["LCS alone"]
    assert tally.accuracy == 2 / 3
    assert tally.precision == 1
    assert tally.recall == 0.5
    assert tally.true_negative_rate == 1
    assert [(cut, rescued) for cut, rescued, _ in sweep(study.rows, 0.2)][:3] == [(0, 0), (0.2, 3), (0.4, 4)]
