import json

import pytest

from authoring.editor import responses
from authoring.editor.math_trial import try_math_rubric
from scoring.models import Referral
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.support import PIZZA, final, import_csv, publish, rubric, trait

GROUP = "traits.0.positive_evidence.0.equations.0"


def preview(client, draft, content, route="preview", **view):
    return client.post(f"/drafts/{draft.pk}/{route}/", {"rubric": json.dumps(content.to_data()), **view}).json()


def test_a_half_typed_rule_gets_a_hint_and_breaks_nothing(client, draft):
    rules = preview(client, draft, rubric(trait("T", ["2*", "16 x 2"])))["rules"]
    broken, working = (rules[f"traits.0.positive_evidence.0.equations.0.{at}"] for at in (0, 1))
    assert broken["problem"] == 'Something must follow "*".'
    assert working["readAs"] == "16 * 2"
    assert working["byScore"] == [0, 0, 12]


def test_the_preview_never_shows_a_held_out_response(client, draft, project, item):
    import_csv(project, "response_id,response\n" + "".join(f"n{n},marker{n}z\n" for n in range(12)), item="q")
    shown = preview(client, draft, PIZZA, search="marker")["responses"]
    listed = {response.partition for response in item.responses.filter(key__startswith="n") if response.text in shown}
    assert listed == {"development"}
    assert shown.count("<article") == 9


def test_a_cell_of_the_matrix_filters_the_responses(client, draft):
    shown = preview(client, draft, PIZZA, human=1, machine=1)["responses"]
    assert shown.count("<article") == shown.count("it is <mark") == 9


def test_a_group_that_is_not_typed_yet_changes_no_score(item):
    unfinished = rubric(trait("Method", ["2*16"], ["3 *"]), trait("Answer", ["48"]))
    trial = try_math_rubric(item, unfinished)
    assert trial.agreement.accuracy == 1
    assert [each.result.score for each in trial.tried] == trial.outcome.scores.tolist()


def test_each_part_says_what_removing_it_would_do(client, draft):
    answer = preview(
        client, draft, rubric(trait("Method", ["2*16", "32", {"phrase": "not know"}]), trait("Answer", ["48"]))
    )
    effects = [answer["rules"][f"{GROUP}.{at}"]["ifRemoved"] for at in range(3)]
    assert effects[0] == effects[1] == {"changed": 0, "mended": 0, "broken": 0}
    assert effects[2] == {"changed": 9, "mended": 9, "broken": 0}
    assert answer["parts"][GROUP]["byScore"] == [9, 0, 12]
    assert answer["parts"]["traits.1"]["ifRemoved"]["broken"] == 21


def test_nothing_of_a_held_out_response_reaches_an_author(client, draft, project, item):
    import_csv(
        project, "response_id,response,score\n" + "".join(f"n{n},marker{n}z 2*16,2\n" for n in range(12)), item="q"
    )
    publish(item, rubric(trait("Answer", ["48"])))
    hidden = item.responses.filter(partition="held_out", key__startswith="n")
    shown = [
        preview(client, draft, PIZZA, "suggestions"),
        *(preview(client, draft, PIZZA, "suggestions", response=each.pk) for each in hidden),
        *(preview(client, draft, PIZZA, search=each.key) for each in hidden),
        *(client.get(f"/drafts/{draft.pk}/{page}").content for page in ("publish/", "publish/?page=2", "guide/")),
    ]
    assert len(hidden) == 3
    assert "marker" in str(shown)
    for response in hidden:
        assert response.text.split()[0] not in str(shown)
        for act, data in (("correction", {"score": 1}), ("referral", {})):
            assert client.post(f"/api/v1/responses/{response.pk}/{act}/", data, "application/json").status_code == 404
    assert sum(preview(client, draft, PIZZA)["rated"]) == 39


@pytest.mark.parametrize(
    "view",
    [
        {"rule": "traits.9.x", "effect": "mended"},
        {"rule": "traits", "effect": "broken"},
        {"rule": "traits.0.positive_evidence", "effect": "broken"},
        {"rule": "nowhere", "proposal": '"48"', "effect": "mended"},
        {"in_language": "xx", "flag": "timeout", "page": 99, "human": 10**30, "machine": -(10**30)},
    ],
)
def test_a_filter_that_is_out_of_date_is_no_error(client, draft, view):
    assert "responses" in preview(client, draft, PIZZA, **view)


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ({"pins": '[{"text": "48"}]'}, "Pin 1, score: Field required"),
        ({"rule": GROUP, "proposal": '"2*"'}, "must follow"),
    ],
)
def test_a_bad_request_is_told_why(client, draft, view, message):
    assert message in preview(client, draft, PIZZA, **view)["detail"]


def test_an_edit_takes_few_queries(client, draft, django_assert_max_num_queries):
    preview(client, draft, PIZZA)
    with django_assert_max_num_queries(8):
        preview(client, draft, rubric(trait("Other", ["16"])))


def test_a_correction_shows_at_once_and_can_be_undone(client, draft, item, member):
    response = item.responses.filter(partition="development", text="it is 48").first()
    url = f"/api/v1/responses/{response.pk}/correction/"
    client.force_login(member("author"))
    assert preview(client, draft, PIZZA)["rated"] == [9, 9, 12]
    assert "from 0 to 2" in client.post(url, {"score": 3}, "application/json").json()["score"]
    client.post(url, {"score": 0}, "application/json")
    assert preview(client, draft, PIZZA)["rated"] == [10, 8, 12]
    assert final(item, response.key) == (0, "direct", False)
    client.delete(url)
    assert preview(client, draft, PIZZA)["rated"] == [9, 9, 12]
    assert final(item, response.key) == (1, "imported", False)


def test_a_referral_waits_until_a_rating_answers_it(client, draft, item, member):
    response, rater = item.responses.filter(partition="development").first(), member("rater")
    for note in ("First", "Second"):
        client.post(f"/api/v1/responses/{response.pk}/referral/", {"note": note}, "application/json")
    assert [referral.note for referral in Referral.objects.waiting()] == ["Second"]
    assert client.get(f"/items/{item.pk}/responses/?state=sent").context["page"].paginator.count == 1
    rating = rate_response(response=response, user=rater, human_score=HumanScore(2))
    assert not Referral.objects.waiting()
    undo_rating(rating=rating, user=rater)
    assert Referral.objects.waiting().count() == 1


def test_of_a_very_large_item_the_rated_responses_are_tried(item, monkeypatch):
    monkeypatch.setattr(responses, "MOST_RESPONSES", 32)
    trial = try_math_rubric(item, PIZZA)
    assert len(trial.tried) == 32
    assert trial.agreement.n == 30
    assert trial.total == 39


def test_the_editor_gives_every_response_the_scorer_s_own_score(project, item):
    texts = ["46 or 48", "46 or 47", "not 48", "1/2x", "48"] * 4
    import_csv(project, "response_id,response\n" + "".join(f"x{n},{text}\n" for n, text in enumerate(texts)), item="q")
    item.refresh_from_db()
    trial = try_math_rubric(item, rubric(trait("Answer", ["48", {"equivalent": "1/(2x)"}])))
    assert {tried.result.flag for tried in trial.tried} == {"", "guesses", "ambiguous"}
    assert trial.scores == [tried.result.score for tried in trial.tried]
