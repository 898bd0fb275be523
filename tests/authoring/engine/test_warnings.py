"""What a learned rubric is called, and what its author is warned of."""

import pytest

from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Start
from authoring.engine.learning.plan import make_plan
from authoring.engine.learning.warnings import learning_warnings
from authoring.engine.names import evidence_name, is_generated
from scoring.engine.reading.reader import Reading
from tests.support import rubric, trait

SCORED = [Example("48 from 16", 2)] * 30 + [Example("48", 1)] * 8 + [Example("48 or 7", 0)] * 2 + [Example("9", 0)] * 9
DRAFT = rubric(trait("Answer", ["48"]), trait("Method", ["16"]))


def warned(*traits, draft=DRAFT):
    learned, scores = rubric(*traits), [each.score for each in SCORED]
    readings = [Reading(each.response) for each in SCORED]
    return " ".join(
        learning_warnings(learned, make_plan(scores, 0, Start(draft)), readings, TrainingData(SCORED, 0, Start(draft)))
    )


def unless(own, *rules):
    return {**own, "negative_evidence": [{"equations": [list(rules)]}]}


def test_traits_that_keep_their_meaning_get_no_warning():
    assert warned(trait("Answer", ["48"]), trait("Method", ["16", "7"])) == ""


@pytest.mark.parametrize(
    ("traits", "expected"),
    [
        ([trait("Answer", ["16"]), trait("Method", ["48"])], "“Answer” seems to have changed places with “Method”"),
        ([trait("Answer", ["48"]), trait("Method", ["9"])], "30 earned it in the draft, 9 do now, and 0 in both"),
        ([trait("Answer", ["48"]), {"name": "Method"}], "“Method” ended with no rules"),
        ([unless(trait("Answer", ["48"]), "7"), trait("Method", ["16"])], "may be chance: 7 (2)."),
    ],
)
def test_what_the_figures_hide_is_said(traits, expected):
    assert expected in warned(*traits)


def test_a_new_trait_may_take_the_place_of_the_drafts():
    warning = warned(trait("Answer", ["16"]), trait("2. Has 48", ["48"]), draft=rubric(trait("Answer", ["48"])))
    assert "“Answer” seems to have changed places with “2. Has 48”" in warning


def test_an_authors_own_rare_veto_is_not_questioned():
    traits = [unless(trait("Answer", ["48"]), "7"), trait("Method", ["16"])]
    assert warned(*traits, draft=rubric(*traits)) == ""


@pytest.mark.parametrize(
    ("groups", "at_least", "name"),
    [
        ([["48", {"phrase": "four dozen"}, {"regex": r"\bdoz"}]], None, "48, ‘four dozen’ or ‘doz-’"),
        ([["48", "96/2"], [{"near": ["same", "bottom"], "within": 4}]], None, "(48 or 96/2) and ‘same … bottom’"),
        ([["1"], ["2"], [{"min_words": 9}]], 2, "2 of 3 signs: 1, 2, at least 9 words"),
        ([[str(n) for n in range(100, 120)], ["2"], ["3"]], 2, "2 of 3 signs, such as 100, 2, 3"),
        ([[{"phrase": f"a long alternative {n}"} for n in range(9)]], None, "’ or others"),
    ],
)
def test_evidence_is_named_after_as_much_as_fits(groups, at_least, name):
    (evidence,) = rubric(trait("T", *groups)).traits[0].positive_evidence
    given = evidence_name(evidence.equations, at_least)
    assert given.endswith(name)
    assert len(given) <= 70
    assert is_generated(evidence.model_copy(update={"name": given, "at_least": at_least}))
    assert not is_generated(evidence)


def test_a_rubric_that_agrees_less_than_its_draft_is_warned_of():
    assert "to 80% of these responses, and the draft gave it to 96%" in warned(
        trait("Answer", ["48"]), trait("Method", ["48"])
    )
    assert "the draft gave it" not in warned(
        *(trait(name, [rule]) for name, rule in (("Answer", "48"), ("Method", "16")))
    )
