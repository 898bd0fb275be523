"""The editor on items with levels, parts, columns and half marks."""

import json

import pytest

from authoring.drafts.drafts import create_draft, unpin_responses
from authoring.editor.math_trial import try_math_rubric
from authoring.editor.stress import stress_report
from authoring.editor.suggestions import rules_for_selection
from authoring.engine.editor.diff import differences
from authoring.engine.editor.warnings import one_score_warnings
from authoring.engine.pins import Pin, check_pin
from scoring.engine.filling.columns import CellPicker
from scoring.engine.flags import Flag
from scoring.engine.scorer import Scorer
from scoring.models import Response
from tests.authoring.test_previews import preview
from tests.support import import_csv, rubric, trait

COST = trait("Cost", [{"value": "[[price]]*[[count]]", "part": "a"}])
CHANGE = trait("Change", [{"value": "50-[[part a]]", "part": "b"}])
COMPLETE = {"score": 2, "descriptor": "Complete", "traits": ["Cost", "Change"]}
START = {"score": 0.5, "traits": ["Cost", "Change"], "at_least": 1}
SHOP = rubric(COST, CHANGE, levels=[COMPLETE, START])
RESPONSES = """response_id,response,price,count,score
right,(a) 12 (b) 38,3,4,2
other numbers,(a) 12 (b) 38,5,4,0.5
swapped,(a) 38 (b) 12,3,4,0.5
wrong,(a) 7 (b) 7,3,4,0
no price,(a) 12 (b) 38,,4,2
no labels,I got 12 and then I got 38,3,4,2
"""


@pytest.fixture
def shop(project):
    import_csv(project, RESPONSES, item="shop")
    Response.objects.update(partition="development")
    return project.items.get(key="shop")


@pytest.fixture
def shop_draft(shop, client, owner):
    client.force_login(owner)
    return create_draft(item=shop, user=owner, rubric=SHOP)


def test_the_figures_are_the_scorers_own(shop):
    trial = try_math_rubric(shop, SHOP)
    assert trial.scores[:5] == [2, 0.5, 0.5, 0, None]
    assert trial.flags[Flag.BAD_COLUMN].tolist() == [False] * 4 + [True, False]
    penalty = trait("Slip", ["7", {"min_words": 5, "part": "b"}], points=-0.5)
    for content in (SHOP, rubric(COST, CHANGE, penalty), rubric(trait("T", [{"math": "12", "part": "b"}]))):
        picker = CellPicker(content)
        responses = shop.responses.order_by("pk")
        results = [Scorer(content).score(row.text, row.language, picker.cells(row.attributes)) for row in responses]
        assert try_math_rubric(shop, content).scores == [result.score for result in results]


def test_what_is_half_typed_changes_no_score(shop):
    unfinished = trait("Cost", [{"value": "[[discount]]*", "part": "c"}, "", "2*", "99"])
    trial = try_math_rubric(shop, rubric(COST, CHANGE, unfinished, levels=[COMPLETE, START, {"score": 1}]))
    assert trial.scores[:5] == [2, 0.5, 0.5, 0, None]
    assert [tried.result.score for tried in trial.tried] == trial.scores
    assert "99" in trial.tried[0].result.explanation_text
    assert "Choose its traits" in trial.problems["levels", 2]


@pytest.mark.parametrize("part", ["", "a"])
def test_two_traits_of_one_name_are_scored_apart(shop, part):
    seven, twelve = ({"value": value, "part": part} for value in ("7", "12"))
    trial = try_math_rubric(shop, rubric(trait("T", [twelve]), trait("T", [seven], points=0.5)))
    assert [trial.scores[0], trial.scores[3]] == [1, 0.5]
    assert [tried.result.score for tried in trial.tried] == trial.scores
    assert trial.outcome.without(("traits", 1)).changed.tolist() == [False] * 3 + [True, False, False]


def test_the_preview_fills_rules_in_and_counts_levels(client, shop_draft):
    answer = preview(client, shop_draft, SHOP, human=0.5, attempt="(a) 6 (b) 44", **{"cell:price": 2, "cell:count": 3})
    assert answer["parts"]["levels.1"]["byScore"] == [0, 2, 0, 0, 0]
    assert answer["responses"].count("<article") == 2
    assert "price: 5" in answer["responses"]
    assert 'Rubric <b class="score">2</b>' in answer["attempt"]
    assert preview(client, shop_draft, SHOP, "score", earned=json.dumps(["Change"])) == {"score": 0.5}


def test_points_and_columns_that_the_item_lacks_are_told_of(client, shop_draft):
    answer = preview(client, shop_draft, rubric(trait("T", [{"value": "[[prize]]"}], points=0.25)))
    assert "The rubric gives quarter points" in answer["figures"]
    assert list(answer["remarks"].values()) == ["No response has the column “prize”"]


def test_a_column_with_answers_to_another_item_is_not_shown(project):
    import_csv(project, "student_id,response\ns1,a secret answer to the other item\n", item="other")
    import_csv(project, "student_id,response,q2\ns1,12,a secret answer to the other item\n", item="first")
    Response.objects.filter(item__key="first").update(partition="development")
    trial = try_math_rubric(project.items.get(key="first"), rubric(trait("T", [{"phrase": "[[q2]]"}])))
    assert "holds answers to another item" in trial.errors[0]
    assert trial.tried[0].cells == ()


def test_a_suggested_rule_looks_in_the_part_of_its_neighbours(shop):
    group = ("traits", 1, "positive_evidence", 0, "equations", 0)
    suggestion = rules_for_selection(try_math_rubric(shop, SHOP), "7", "en", group).suggestions[0]
    assert suggestion.rule.part == "b"


def test_a_pin_has_its_own_columns_and_goes_with_its_student(shop, owner):
    pin = Pin(text="(a) 12 (b) 38", cells={"price": "5", "count": "4"}, score=0.5, traits={"Cost": False})
    assert check_pin(pin, Scorer(SHOP)).failures == []
    draft = create_draft(item=shop, user=owner, pins=[pin])
    assert draft.pins == [pin]
    unpin_responses(shop, [shop.responses.get(key="other numbers")])
    draft.refresh_from_db()
    assert draft.pinned == []


def test_a_change_to_a_level_is_told_and_a_renamed_trait_is_none():
    levels = [COMPLETE | {"traits": ["Change", "Price"]}, START | {"traits": ["Price"], "unless": ["Change"]}]
    found = differences(SHOP, rubric(COST | {"name": "Price"}, CHANGE, levels=levels))
    assert [(difference.place, difference.text) for difference in found] == [
        ("Price", "Its name, from “Cost” to “Price”"),
        ("Level 0.5", "What it needs, from at least 1 of “Change”, “Price” to “Price”, unless “Change”"),
    ]


def test_a_changed_score_is_explained_by_its_level(shop):
    old, new = (try_math_rubric(shop, content) for content in (SHOP, rubric(COST, CHANGE, levels=[COMPLETE])))
    assert new.reasons_for_change(old, 1) == ["The levels have changed. It now reaches no level."]


@pytest.mark.parametrize(
    ("scores", "human", "warning"),
    [
        ([0] * 19 + [1], [None] * 20, "the same score: 0 to 19 of the 20"),
        ([2] * 20, [2, 0] * 10, "People gave that score to 50%."),
        ([None] * 19 + [1], [1] * 20, "no score to 19 of the 20"),
        ([0] * 19 + [1], [0] * 19 + [1], ""),
        ([0] * 16 + [1] * 4, [1] * 20, ""),
        ([0] * 5, [None] * 5, ""),
    ],
)
def test_one_score_for_nearly_everyone_is_warned_of_unless_people_agree(scores, human, warning):
    assert [warning in text for text in one_score_warnings(scores, human)] == [True] * bool(warning)


def test_publish_warns_of_one_score_for_nearly_everyone(client, draft, item, owner):
    nothing = create_draft(item=item, user=owner, rubric=rubric(trait("T", ["999"])))
    assert "nearly everyone the same score" in client.get(f"/drafts/{nothing.pk}/publish/").text


def test_gamed_responses_have_columns_and_so_get_scores(shop):
    report = stress_report(shop, try_math_rubric(shop, SHOP))
    assert any(attempt.result.score is not None for kind in report.kinds for attempt in kind.attempts)
