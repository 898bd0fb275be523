"""Learning from a draft, and from a column for each trait."""

from random import Random

import pytest

from authoring.engine.learner import learn
from authoring.engine.learning.columns import TraitColumn, adding_up, possible_columns, read_column
from authoring.engine.learning.examples import Example, Start
from scoring.engine.errors import InputError
from scoring.engine.scorer import Scorer
from tests.authoring.engine.support import QUICK, examples, machine_scores
from tests.support import PIZZA, rubric, trait

FIRST_RULE = ("traits", 0, "positive_evidence", 0, "equations", 0, 0)
EXAMPLES = examples(200, 1)
METHOD = [int("2 x 16" in each.response.replace("12", "") or "times" in each.response) for each in EXAMPLES]
TOTAL = [each.score - method for each, method in zip(EXAMPLES, METHOD, strict=True)]
COLUMNS = [TraitColumn("method", METHOD), TraitColumn("total", TOTAL)]
pytestmark = pytest.mark.parametrize("preset", QUICK)


def earned(learned, name):
    scorer = Scorer(learned.rubric)
    return [scorer.score(each.response).traits[name] for each in EXAMPLES]


def test_a_locked_trait_stays_and_the_rest_of_the_scale_is_learned(preset):
    draft = rubric(trait("Method", ["2*16", {"phrase": "never written"}], feedback="Multiply."))
    learned = learn(EXAMPLES, QUICK[preset], start=Start(draft, frozenset({("traits", 0)}))).rubric
    assert learned.traits[0] == draft.traits[0]
    assert learned.traits[1].name == {"best": "2. The answer 48", "paper": "2. Has 48"}[preset]
    assert machine_scores(learned, EXAMPLES) == [each.score for each in EXAMPLES]


def test_a_locked_rule_stays_though_useless_and_an_unlocked_one_goes(preset):
    draft = rubric(trait("Answer", [{"phrase": "whole pizza"}, "480", ""]), trait("Method", ["2*16"]))
    learned = learn(EXAMPLES, QUICK[preset], start=Start(draft, frozenset({FIRST_RULE, ("traits", 1)}))).rubric
    rules = dict(learned.rules())
    assert str(rules[FIRST_RULE]) == 'phrase "whole pizza"'
    assert '"480"' not in map(str, rules.values())
    assert [each.name for each in learned.traits] == ["Answer", "Method"]
    assert machine_scores(learned, EXAMPLES) == [each.score for each in EXAMPLES]


def test_locks_hold_whatever_the_noise_and_the_draft(preset):
    counted = {"name": "Two of", "at_least": 2, "feedback": "Own words", "equations": [["48"], ["2*16"], ["7"]]}
    draft = rubric({"name": "A", "points": 2, "negative_evidence": [counted]}, trait("B", ["480"]), min_score=1)
    locks = frozenset(path for path, _ in draft.rules())
    for seed in range(3):
        noisy = examples(120, seed, (1, 3, 4), noise=0.5)
        learned = learn(noisy, QUICK[preset], seed=seed, start=Start(draft, locks)).rubric
        assert {path: rule for path, rule in learned.rules() if path in locks} == dict(draft.rules())
        kept = learned.traits[0].negative_evidence[0]
        assert kept.name == "Two of"
        assert kept.at_least == 2
        assert kept.feedback == "Own words"
        assert learned.max_score == 4


@pytest.mark.parametrize("groups", [[["48", "7"]], [["48"], [{"min_words": 1}, "7"]]])
def test_a_locked_rule_goes_on_earning_its_trait_where_people_disagree(preset, groups):
    """One more group, a veto, or a change to the other group would each fit these scores better."""
    scored = [Example("48 because", 1), Example("48 roughly", 0), Example("half of 96", 1), Example("no idea", 0)] * 30
    learned = learn(scored, QUICK[preset], start=Start(rubric(trait("Answer", *groups)), frozenset({FIRST_RULE})))
    assert machine_scores(learned.rubric, scored[:4]) == [1, 1, 1, 0]
    assert not learned.rubric.traits[0].negative_evidence


def test_a_locked_veto_goes_on_vetoing_and_another_may_join_it(preset):
    scored = [Example("48 not", 0), Example("48 not 47", 1), Example("48 roughly", 0), *[Example("48", 1)] * 3] * 20
    draft = rubric({**trait("Answer", ["48"]), "negative_evidence": [{"equations": [[{"phrase": "not"}]]}]})
    lock = ("traits", 0, "negative_evidence", 0, "equations", 0, 0)
    learned = learn(scored, QUICK[preset], start=Start(draft, frozenset({lock}))).rubric
    assert machine_scores(learned, scored[:4]) == [0, 0, 0, 1]


def test_the_drafts_vetoes_get_no_wider_beside_a_locked_rule(preset):
    scored = [Example("48 because", 1), Example("48 roughly", 0), Example("48 not", 0), Example("no idea", 0)] * 30
    draft = rubric({**trait("Answer", ["48"]), "negative_evidence": [{"equations": [[{"phrase": "not"}]]}]})
    learned = learn(scored, QUICK[preset], start=Start(draft, frozenset({FIRST_RULE}))).rubric
    assert learned.traits[0].negative_evidence == draft.traits[0].negative_evidence


def test_each_trait_learns_from_its_own_column(preset):
    learned = learn(EXAMPLES, QUICK[preset], columns=COLUMNS)
    assert earned(learned, "method") == METHOD
    assert earned(learned, "total") == TOTAL
    assert learned.warnings == []


def test_a_column_may_teach_one_trait_of_a_draft_and_the_score_the_other(preset):
    draft = rubric(trait("Result", ["2*16"]), trait("Working", ["48"]))
    learned = learn(EXAMPLES, QUICK[preset], start=Start(draft), columns=[TraitColumn("total", TOTAL, "Result")])
    assert earned(learned, "Result") == TOTAL
    assert earned(learned, "Working") == METHOD
    assert "“Result” seems to have changed places with “Working”" in learned.warnings[0]


def test_columns_look_after_a_rare_score_as_the_total_does(preset):
    """Where "hmm" stands, the method is right a little more often than not. But there lie all the responses with 1."""
    rows = [("48 slices", 1, 1)] * 100 + [("48 hmm", 1, 1)] * 15 + [("48 hmm", 1, 0)] * 10 + [("47", 0, 0)] * 100
    texts, answer, method = zip(*rows, strict=True)
    scored = [Example(text, one + other) for text, one, other in rows]
    learned = learn(scored, QUICK[preset], columns=[TraitColumn("answer", answer), TraitColumn("method", method)])
    assert dict(zip(texts, machine_scores(learned.rubric, scored), strict=True)) == {
        "48 slices": 2,
        "48 hmm": 1,
        "47": 0,
    }


def test_a_relabelled_response_overrules_its_stale_columns(preset):
    relabelled = [*EXAMPLES, *[Example("it is the whole of a pizza", 2)] * 30]
    columns = [column._replace(scores=[*column.scores, *[0] * 30]) for column in COLUMNS]
    learned = learn(relabelled, QUICK[preset], columns=columns)
    assert machine_scores(learned.rubric, relabelled) == [each.score for each in relabelled]
    assert learned.warnings[0].endswith("total score: 30.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": Start(rubric(trait("A", ["2*"])), frozenset({FIRST_RULE}))}, "Something must follow"),
        ({"start": Start(rubric(trait("A", ["2"])), frozenset({("traits", 3)}))}, "no trait or rule"),
        ({"start": Start(rubric(trait("A", ["2"], points=2)), frozenset({("traits", 0)}))}, "nothing left to learn"),
        ({"start": Start(rubric(trait("A", ["2"]), min_score=1))}, "lowest score is 1"),
        ({"columns": [TraitColumn("score", [each.score for each in EXAMPLES])]}, "It holds 0, 1, 2"),
        ({"columns": [*COLUMNS, TraitColumn("third", METHOD)]}, "Choose fewer columns"),
        (
            {"start": Start(PIZZA), "columns": [TraitColumn("total", TOTAL, "Answr")]},
            'no trait "Answr".*Its traits are: Method, Answer',
        ),
        ({"columns": [TraitColumn("short", [0, 1])]}, "one entry for each"),
    ],
)
def test_what_cannot_work_is_refused(preset, options, message):
    with pytest.raises(InputError, match=message):
        learn(EXAMPLES, QUICK[preset], **options)


def test_only_columns_that_add_up_to_the_score_are_suggested(preset):
    random = Random(preset)
    cells = [
        {"school": "North", "girl": str(random.randrange(2)), "method": str(method), "total": f"{total}.0"}
        for method, total in zip(METHOD, TOTAL, strict=True)
    ]
    possible = possible_columns(cells)
    assert [column.name for column in possible] == ["girl", "method", "total"]
    assert adding_up(possible, [each.score for each in EXAMPLES]) == COLUMNS
    with pytest.raises(InputError, match='"North" is not a whole number'):
        read_column("school", cells)
