import pytest

from authoring.engine.editor.corpus import Corpus
from authoring.engine.editor.outcome import HumanScores
from authoring.engine.stress.chance import chance_rules
from authoring.engine.stress.gamed import GamingKind
from authoring.engine.stress.report import missed_model_answers, stress_test
from scoring.engine.evaluation.gaming import gaming_warnings
from scoring.engine.scorer import Scorer
from tests.sentences import GOOD, POOR
from tests.support import rubric, trait


def by_kind(content, responses):
    return {result.kind: result for result in stress_test(Scorer(content), responses)}


def test_the_answer_that_a_frame_keeps_is_not_blamed():
    framed = [(f"Answer: 72. {text}", score, "en") for texts, score in ((GOOD, 2), (POOR, 1)) for text in texts]
    kinds = by_kind(rubric(trait("Answer", ["72"]), trait("Reason", [{"phrase": "thanks"}, "24"])), framed)
    assert kinds[GamingKind.FILLER].routes == [("“Reason”: the word “thanks”", 2)]
    assert kinds[GamingKind.FILLER].tally[1:4] == (20, 2, 2)
    assert kinds[GamingKind.OFF_TOPIC].successes == []


def test_keywords_in_off_topic_text_get_past_a_lone_number_and_not_past_a_calculation():
    responses = [("120 / 5 = 24 in a fifth", 1, "en"), ("no idea", 0, "en")]
    lone, calculation = (
        by_kind(rubric(trait("Method", [rule])), responses)[GamingKind.OFF_TOPIC_WITH_KEYWORDS]
        for rule in ("24", "120/5")
    )
    assert [route for route, _ in lone.routes] == ["“Method”: 24"]
    assert not lone.tally.is_failing
    assert calculation.successes == []


def test_model_answers_without_full_marks_are_named():
    scorer = Scorer(rubric(trait("Answer", ["72"]), trait("Method", ["120/5"])))
    missed = missed_model_answers(scorer, {"en": ["120/5 = 24, so 72", "0.6 x 120 = 72"]})
    assert missed == ["The model answer “0.6 x 120 = 72” gets 1 of 2."]


def test_without_human_scores_the_rubric_says_which_answers_are_good():
    kinds = by_kind(rubric(trait("Fifth", ["24"])), [(text, None, "en") for text in GOOD + POOR * 5])
    assert all("24" in attempt.gamed.text for attempt in kinds[GamingKind.SHUFFLED].attempts)


def test_scrambled_responses_decide_no_verdict_where_there_are_few_sentences():
    content = rubric(trait("Fifth", ["24"]))
    few, many = (by_kind(content, [(text, 1, "en") for text in GOOD[:count]]) for count in (10, 60))
    assert not few[GamingKind.SHUFFLED].tally.is_failing
    assert many[GamingKind.SHUFFLED].tally.is_failing


def test_a_language_with_few_responses_decides_no_verdict_on_scrambled_ones():
    responses = [(text, 1, "en") for text in GOOD] + [("un quinto de las fichas es 24", 1, "es")]
    tally = by_kind(rubric(trait("Fifth", [{"phrase": "quinto"}])), responses)[GamingKind.SHUFFLED].tally
    assert (tally.full_marks, tally.judged_share) == (20, 0)


def found_by_chance(content, rows):
    corpus = Corpus([(text, "en") for text, _ in rows])
    return chance_rules(corpus.outcome(Scorer(content), HumanScores([score for _, score in rows])))


ROWS = [("it is 48", 1)] * 30 + [("no idea", 0)] * 30


def test_a_rule_that_rests_on_few_responses_is_named_and_a_sure_or_idle_one_is_not():
    content = rubric(trait("Answer", ["48", {"phrase": "stays"}, {"phrase": "four dozen eggs"}]))
    [rule] = found_by_chance(content, ROWS + [("it stays", 1)] * 3 + [("it stays", 0)] * 2)
    assert rule.wording == "the word “stays” in the evidence “Answer”"
    assert (rule.right, rule.wrong) == (3, 2)
    assert 0.5 < rule.share < 0.8


def test_the_same_share_of_many_responses_is_no_chance():
    content = rubric(trait("Answer", ["48", {"phrase": "stays"}]))
    assert found_by_chance(content, (ROWS + [("it stays", 1)] * 3 + [("it stays", 0)] * 2) * 30) == []


def test_few_scored_responses_cannot_tell():
    assert found_by_chance(rubric(trait("Answer", ["48"])), ROWS[::3]) is None


@pytest.mark.parametrize("answer", ["56", "evaporation"])
def test_an_item_whose_answer_is_one_word_or_number_gets_no_warning_about_order(answer):
    texts = [answer] * 6 + [f"I think it is {answer}", f"it must be {answer} here"]
    rule = answer if answer.isdecimal() else {"phrase": answer}
    kinds = by_kind(rubric(trait("Answer", [rule])), [(text, 1, "en") for text in texts] + [("no", 0, "en")])
    assert {GamingKind.SHUFFLED, GamingKind.SALAD}.isdisjoint(kinds)
    assert gaming_warnings([kind.tally for kind in kinds.values()]) == []


def test_salad_is_warned_of_where_a_bare_answer_gets_only_part_of_the_marks():
    responses = [("72", 1, "en")] * 20 + [(f"72. {text}", 2, "en") for text in GOOD[:5]]
    kinds = by_kind(rubric(trait("Answer", ["72"]), trait("Method", ["24"])), responses)
    assert "word salad" in gaming_warnings([kind.tally for kind in kinds.values()])[0]
