"""Learning for rubrics that do more than add whole points."""

from itertools import product

import pytest

from authoring.engine.comparison.splits import learn_and_score
from authoring.engine.learner import learn
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Start
from authoring.engine.learning.totals import totals_of
from authoring.engine.stress.gamed import GamingKind
from authoring.engine.stress.report import stress_test
from scoring.engine.errors import InputError
from scoring.engine.levels import score_from_traits
from scoring.engine.scorer import Scorer
from tests.authoring.engine.support import QUICK, examples, machine_scores
from tests.support import rubric, trait

BEST = QUICK["best"]
LEVELS = [
    {"score": 3, "descriptor": "Complete", "traits": ["Method", "Answer"]},
    {"score": 2, "descriptor": "A sound method with a slip", "traits": ["Method"]},
    {"score": 1, "descriptor": "The answer alone", "traits": ["Answer"]},
]


def scored_by(teacher):
    made = examples(200, 1)
    return [Example(row.response, score) for row, score in zip(made, machine_scores(teacher, made), strict=True)]


@pytest.mark.parametrize("preset", QUICK)
def test_half_marks_are_learned(preset):
    halves = examples(200, 1, (0, 0.5, 1))
    learned = learn(halves, QUICK[preset]).rubric
    assert [trait.points for trait in learned.traits] == [0.5, 0.5]
    assert machine_scores(learned, halves) == [example.score for example in halves]


def test_an_authors_levels_stay_and_their_traits_are_learned():
    taught = scored_by(rubric(trait("Method", ["2*16"]), trait("Answer", ["48"]), levels=LEVELS))
    draft = rubric({"name": "Method"}, {"name": "Answer"}, levels=LEVELS)
    learned = learn(taught, BEST, start=Start(draft))
    assert learned.rubric.levels == draft.levels
    assert machine_scores(learned.rubric, taught) == [example.score for example in taught]
    assert learned.warnings == []


def test_a_penalty_is_learned_from_a_mistake():
    rows = [("6 x 7 = 42 apples", 2), ("6 x 7 = 42 and then 42 + 9", 1), ("no idea", 0), ("42 + 9", 0)] * 30
    draft = rubric(trait("Product", ["6*7"], points=2), {"name": "Goes on", "points": -1})
    learned = learn([Example(*row) for row in rows], BEST, start=Start(draft, frozenset({("traits", 0)}))).rubric
    assert machine_scores(learned, [Example(*row) for row in rows[:4]]) == [2, 1, 0, 0]


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"levels": [{"score": 2, "traits": ["A", "B", "C"], "at_least": 2, "unless": ["D"]}]},
        {"levels": [{"score": 1.5, "traits": ["A", "C"]}, {"score": 0.5, "traits": ["B"]}], "min_score": -1},
    ],
)
def test_the_table_gives_the_scorers_score_for_any_traits(more):
    made = rubric(
        *({"name": name, "points": points} for name, points in zip("ABCD", (1, 2, 1, -0.5), strict=True)), **more
    )
    totals = totals_of(made, 0.5)
    for earned in product((0, 1), repeat=4):
        names = {name for name, is_earned in zip("ABCD", earned, strict=True) if is_earned}
        assert totals.scores[totals.worth @ earned] == score_from_traits(made, names)


def test_too_many_kinds_of_trait_are_refused():
    names = list("ABCDEFGHIJK")
    levels = [{"score": number + 1, "traits": [name]} for number, name in enumerate(names)]
    with pytest.raises(InputError, match="2,048 ways"):
        totals_of(rubric(*({"name": name} for name in names), levels=levels), 1)


def test_answers_are_learned_in_their_own_parts():
    rows = [("(a) 17 (b) 25", 2), ("a) 17 b) 30", 1), ("(a) 19 (b) 25", 1), ("(a) 19 (b) 30", 0)] * 20
    learned = learn([Example(*row) for row in rows], BEST).rubric
    tried = [Example(text, 0) for text in ("a) 17 b) 25", "(a) 25 (b) 17", "Part a: 17. Part b: 3")]
    assert machine_scores(learned, tried) == [2, 0, 1]
    assert sorted(trait.name.partition(" in ")[2] for trait in learned.traits) == ["part a", "part b"]


def test_a_rule_with_a_students_numbers_is_kept_and_no_number_is_learned_beside_it():
    reasons = {" as each ticket costs the same": 1, "": 0}
    rows = list(product((3, 4), (0, 1), reasons)) * 15
    made = [Example(f"{price * 6 + slip}{why}", (not slip) + reasons[why]) for price, slip, why in rows]
    start = Start(rubric(trait("Cost", [{"value": "6*[[price]]"}])))
    training = TrainingData(made).starting_from(start, [{"Price": str(price)} for price, _, _ in rows])
    scorer = Scorer(learn(training.examples, BEST, start=start).rubric)
    texts = ("30 as each ticket costs the same", "30", "18", "24")
    assert [scorer.score(text, "en", (("price", "5"),)).score for text in texts] == [2, 1, 0, 0]


def test_gamed_responses_are_scored_with_the_numbers_of_their_source():
    sources = [(f"I worked out that it is {6 * price}", 1, "en", (("price", str(price)),)) for price in range(3, 9)]
    kinds = stress_test(Scorer(rubric(trait("Cost", [{"value": "6*[[price]]"}]))), sources)
    shuffled = next(kind for kind in kinds if kind.kind == GamingKind.SHUFFLED)
    assert len(shuffled.successes) > len(shuffled.attempts) / 2


def test_the_forest_gives_half_marks_where_people_do():
    halves = examples(60, 1, (0, 0.5, 1))
    assert set(learn_and_score("char", halves, halves, min_score=0, seed=0)) == {0, 0.5, 1}
