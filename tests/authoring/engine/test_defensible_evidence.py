"""What `best` refuses to learn though it fits, and what it learns from a guide."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from authoring.engine.ideas.forms import Form
from authoring.engine.learner import learn
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Guidance, Start
from authoring.engine.learning.prepare import PreparedSearch
from scoring.engine.rule_kinds import MathRule, PhraseRule
from scoring.engine.scorer import Scorer
from tests.authoring.engine.support import QUICK
from tests.support import holds, rubric, trait

BEST = QUICK["best"]


def earning(examples, **guidance):
    pool = PreparedSearch(TrainingData(examples, guidance=Guidance(**guidance)), BEST).pool
    return {rule for rule, idea in pool.ideas.items() if idea.allowed[:, 0].any()}


@pytest.mark.parametrize("stray", ["5 ÷ 35", "7 = 7", "9 ÷ 9", "5n"])
def test_math_that_is_no_step_of_a_method_earns_nothing(stray):
    rows = [("35 ÷ 5 = 7", 1)] * 60 + [("7 x 5 = 35", 1)] * 4 + [(stray, 1)] * 4 + [("I guessed", 0)] * 60
    allowed = earning([Example(*row) for row in rows], prompts={"en": "Solve 5n = 35."})
    working = [rule for rule in allowed if isinstance(rule, MathRule) and not rule.final]
    assert not any(holds(rule, stray) for rule in working)
    assert any(holds(rule, "7 x 5") for rule in working)


def test_a_last_number_is_not_called_the_answer_where_everyone_names_another():
    rows = [
        ("Answer: likely. It is nearly 1", 2),
        ("Answer: likely. I guessed", 1),
        ("Answer: impossible. I guessed", 0),
    ]
    assert MathRule(math="1", final=True) not in earning([Example(*row) for row in rows * 40])


def test_one_statement_does_not_count_as_two_ideas():
    random, needs = Random(0), ["bright lamp light", "clean tap water", "rich garden soil", "warm summer air"]
    counts = [random.randrange(4) for _ in range(300)]
    examples = [Example(". ".join(["It grows", *random.sample(needs, count)]), count) for count in counts]
    prepared = PreparedSearch(TrainingData(examples), BEST)
    same_words = np.flatnonzero([("lamp" in str(rule)) for rule in prepared.pool.rules])
    assert len(same_words) > 0
    assert prepared.space.repeats[np.ix_(same_words, same_words)].all()
    scorer = Scorer(learn(examples, BEST).rubric)
    assert {scorer.score(need).score for need in needs} == {1}
    assert {scorer.score(". ".join(pair)).score for pair in combinations(needs, 2)} == {2}


def test_a_rare_idea_may_earn_credit_if_the_guide_states_it():
    rows = [("the roots take in water", 1)] * 150 + [("the stomata let gases in", 1)] * 4 + [("it is green", 0)] * 150
    examples = [Example(*row) for row in rows]
    assert not any("stomata" in str(rule) for rule in earning(examples))
    guided = earning(examples, guides={"en": "Credit roots that take in water, or stomata for gases."})
    assert any("stomata" in str(rule) for rule in guided)


def lone_words(rules):
    return {rule.phrase for rule in rules if isinstance(rule, PhraseRule)}


def test_one_word_of_the_guide_is_no_idea():
    rows = [("roots absorb water", 1)] * 150 + [("certain roots drink rain daily", 1)] * 9 + [("it is green", 0)] * 150
    allowed = earning([Example(*row) for row in rows], guides={"en": "Only certain parts take things in."})
    assert "certain" not in lone_words(allowed)


def test_a_word_is_not_the_answer_because_a_few_short_responses_have_it():
    rows = [("you must say how much acid goes into every beaker before the test", 1)] * 100 + [("the acid", 1)] * 2
    rows += [("the acid made the chalk fizz in the beaker all through the test", 0)] * 80 + [("it is all fine", 0)] * 20
    assert "acid" not in lone_words(earning([Example(*row) for row in rows]))
    assert "acid" in lone_words(earning([Example(*row) for row in rows + [("the acid", 1)] * 20]))


def test_a_word_of_the_prompt_is_an_answer_only_as_an_option():
    prompts = {"en": "Does the moon spin, or is it still?"}
    rows = [("the moon turns", 1)] * 10 + [("spin", 1)] * 5 + [("clouds hide it", 0)] * 15
    assert {"moon", "spin"} & lone_words(earning([Example(*row) for row in rows], prompts=prompts)) == {"spin"}


def test_one_idea_does_not_earn_two_traits():
    """That would fit best, since some top answers word the other idea as nobody else does."""
    top, middle = "vapour condenses, and it is in the cold air there", "vapour condenses, and it is what it is in there"
    rows = [(top, 2), (middle, 1), ("cans leak, and it is what it is in there", 0)] * 30
    verbs = ["liquefies", "settles", "beads", "gathers", "clings", "collects", "sticks", "lands"]
    rows += [(f"It {verb}, and it is in the cold air there", 2) for verb in verbs]
    rows += [("It is so, and it is in the cold air there", 1)] * 5
    rows += [(f"cans leak, and it is what {word} is in there", 0) for word in ("cold", "air")] * 4
    scorer = Scorer(learn([Example(*row) for row in rows], BEST).rubric)
    assert scorer.score(top).score == 2
    assert scorer.score("cold air").score < 2


def test_a_fraction_in_prose_is_no_more_than_a_word():
    rows = [("the sun lights half of the planet", 1), ("light falls on half of it by day", 1)] * 4
    rows += [("the sun lights one side of the planet", 1)] * 30 + [("clouds come over and hide the sky", 0)] * 40
    pool = PreparedSearch(TrainingData([Example(*row) for row in rows]), BEST).pool
    assert pool.ideas[MathRule(math="1/2")].form == Form.WORD
    in_digits = [Example(text.replace("half", "1/2"), score) for text, score in rows]
    assert PreparedSearch(TrainingData(in_digits), BEST).pool.ideas[MathRule(math="1/2")].form == Form.NUMBER


def test_a_draft_s_rule_is_cheapest_in_its_own_trait():
    rows = [("6 x 8 = 48 so 13", 2)] * 20 + [("13", 1)] * 10 + [("6 x 8 = 48", 1)] * 10 + [("35", 0)] * 10
    draft = rubric(trait("Method", ["6*8"]), trait("Answer", ["13"]))
    prepared = PreparedSearch(TrainingData([Example(*row) for row in rows], start=Start(draft)), BEST)
    method, answer = prepared.space.rule_costs[:, 0, :2].T
    assert method[0] < method[1]
    assert answer[1] < answer[0]


def test_names_from_an_earlier_run_follow_their_rules():
    def rows(right):
        return [Example(right, 1), Example("I do not know", 0)] * 30

    first = learn(rows("the sun heats the sea"), BEST).rubric
    second = learn(rows("wind moves the clouds"), BEST, start=Start(first)).rubric
    assert "sun" in first.traits[0].name or "sea" in first.traits[0].name
    assert "wind" in second.traits[0].name or "clouds" in second.traits[0].name


@pytest.mark.parametrize("seed", range(3))
def test_learning_again_keeps_each_idea_apart_under_its_own_name(seed):
    def rows(*methods):
        return [Example(text, int(text != "I guessed")) for text in (*methods, "I guessed", "I guessed")] * 30

    first = learn(rows("I did 192 ÷ 4", "I did 16 x 3"), BEST, seed=seed).rubric
    methods = ("I did 192 ÷ 4", "I did 16 x 3", "I did 576 ÷ 12", "I did 24 x 2")
    (trait,) = learn(rows(*methods), BEST, start=Start(first), seed=seed).rubric.traits
    names = sorted(evidence.name.removeprefix("The answer ") for evidence in trait.positive_evidence)
    assert names == ["16 × 3", "192/4", "24 × 2", "576/12"]


@pytest.mark.parametrize(
    ("language", "good", "poor", "words"),
    [
        ("zh", ["水的温度升高了", "我觉得水的温度会升高"], ["不知道", "我不知道这个问题的答案是什么"], "水 温度 升高"),
        ("ja", ["水が蒸発しました", "たぶん水は蒸発する"], ["無理", "この問題の答えがわかりません"], "水 蒸発"),
        ("th", ["ความร้อนทำให้น้ำระเหย", "น้ำระเหยเพราะความร้อน"], ["ไม่รู้", "ฉันไม่รู้คำตอบของคำถามข้อนี้เลย"], "น้ำ ระเหย ร้อน"),
    ],
)
def test_without_spaces_only_whole_words_of_substance_are_learned(language, good, poor, words):
    rules = earning([Example(text, int(text in good), language) for text in [*good, *poor] * 40])
    terms = {term[0] for rule in rules for term in getattr(rule, "together", ())} | lone_words(rules)
    assert terms == set(words.split())


POOR = ["it is sunny", "the weather outside was bad on the day of the big test that we all had to take"]


def test_the_numbering_of_a_list_is_no_evidence():
    good = ["1) the amount of vinegar 2) the size of the jar", "1. vinegar amount 2. jar size"]
    rules = earning([Example(text, int(text in good)) for text in [*good, *POOR] * 40])
    assert "vinegar" in lone_words(rules)
    assert not [rule for rule in rules if "1" in str(rule) or "2" in str(rule)]


def test_in_prose_a_small_number_that_merely_stands_near_a_word_is_no_idea():
    good = ["it is 5 or so degrees", "degrees are by 5", "5 of those degrees", "the degrees were at 5"]
    rules = earning([Example(text, int(text in good)) for text in [*good, *POOR] * 40])
    assert "degrees" in lone_words(rules)
    assert not [rule for rule in rules if "5" in str(rule) and "degree" in str(rule)]


def test_a_word_that_the_dictionary_cuts_up_is_learned_whole():
    good, poor = ["植物制造有机物", "我认为叶子里有了有机物"], ["不知道", "我觉得植物和动物都需要喝很多的水才行"]
    rules = earning([Example(text, int(text in good), "zh") for text in [*good, *poor] * 40])
    terms = {term[0] for rule in rules for term in getattr(rule, "together", ())} | lone_words(rules)
    assert "有机物" in terms
    assert not terms & {"物", "有机"}


def test_two_ideas_that_each_add_a_clause_and_a_point_are_both_learned():
    sources = {"moisture in the air": 1, "vapour from the air": 1, "the drink": 0, "the ice": 0}
    changes = {"cools and condenses": 1, "turns to liquid": 1, "leaks out": 0, "sticks on": 0}
    examples = [
        Example(f"Firstly {source}. Secondly it {change}" if one + other == 2 else f"{source} {change}", one + other)
        for source, one in sources.items()
        for change, other in changes.items()
    ]
    scorer = Scorer(learn(examples * 8, BEST).rubric)
    assert [scorer.score(each.response).score for each in examples] == [each.score for each in examples]
