import pytest

from api.tokens import create_token
from gradebook.re_marks import re_marks_for, request_re_mark
from raters.examples import remove_example
from raters.limits import UNQUALIFIED
from raters.models import Attempt, Exercise
from tests.clustering.steps import turn
from tests.raters.steps import ask, fill, live_scores
from tests.support import publish


@pytest.fixture
def gated(quiz):
    fill(quiz, "qualifying", 10)
    ask(quiz, needs_pass=True, set_size=5, most_attempts=3)
    return quiz


def attempt(client, address, misses):
    """Gives the pages' texts, and the responses that they showed."""
    client.post(address, {"start": ""})
    texts, shown = [], []
    while "exercise_id" in (page := client.get(address)).context:
        exercise = Exercise.objects.get(pk=page.context["exercise_id"])
        score = (exercise.agreed_score + (len(shown) < misses)) % 3
        client.post(address, {"exercise": exercise.pk, "human_score": score})
        texts.append(page.text)
        shown.append(exercise.response_id)
    return [*texts, page.text], shown


def test_the_gate_holds_on_every_route_until_the_rater_qualifies(client, gated, owner, ann, bob):
    item, project = f"/items/{gated.pk}", f"/projects/{gated.project_id}"
    publish(gated)
    Attempt.objects.create(project=gated.project, item=gated, rater=bob, size=0, needed=0, agreed=0, is_passed=True)
    re_mark = request_re_mark(response=gated.responses.exclude(final__rating=None)[0], user=owner, reason="Asked")
    held_out = gated.responses.filter(partition="held_out", final__rating=None)[0]
    cluster, before = held_out.member.cluster, live_scores()
    client.force_login(ann)
    pages = [
        client.post(f"{scope}/{way}/", {"action": "next"})
        for scope in (item, project)
        for way in ("queue/turn", "board/screen")
    ]
    assert all(UNQUALIFIED in page.json()["html"] for page in pages)
    score = {"human_score": 1, "response": held_out.pk, "re_mark": re_mark.pk, "revision": cluster.revision}
    for address in (f"{project}/verdict/sample/?more", f"{project}/re-marks/", f"{item}/versions/1/guide/", f"{item}/"):
        pages += [client.get(address), client.post(address, score, follow=True)]
    shown = " ".join(page.text for page in pages)
    assert [text for text in gated.responses.values_list("text", flat=True) if text in shown] == []
    for address in (
        f"{item}/evaluation/sample/",
        f"{item}/responses/",
        f"/responses/{held_out.pk}/",
        f"{item}/clusters/",
    ):
        assert client.get(address).status_code == 403
    assert client.post(f"/responses/{held_out.pk}/ratings/", score).status_code == 403
    assert client.post(f"{item}/clusters/{cluster.number}/decision/", score).status_code == 403
    api = {
        "headers": {"Authorization": f"Bearer {create_token(user=ann, name='Test')[1]}"},
        "content_type": "application/json",
    }
    decision = f"/api/v1{item}/clusters/{cluster.number}/decision/", {"score": 1, "revision": cluster.revision}
    assert client.post(*decision, **api).status_code == 403
    assert client.post(f"/api/v1/responses/{held_out.pk}/ratings/", {"score": 1}, **api).status_code == 403
    assert client.get(f"/api/v1{item}/responses/", **api).status_code == 403

    assert "You have qualified" in attempt(client, f"{item}/qualifying/", misses=1)[0][-1]
    assert live_scores() == before
    assert re_marks_for(ann, gated.project) == [re_mark]
    assert client.post(*decision, **api).status_code == 201
    assert turn(client, gated, "next")["task"]


def test_a_retake_of_the_qualifying_set_has_new_responses_and_tells_no_score(client, gated, owner, ann):
    client.force_login(ann)
    address = f"/items/{gated.pk}/qualifying/"
    texts, first = attempt(client, address, misses=2)
    assert "3 of 5 agreed, and 4 were needed" in texts[-1]
    assert not any("Because of" in text for text in texts)
    texts, second = attempt(client, address, misses=5)
    assert len({*first, *second}) == 10
    assert "not enough new responses" in texts[-1]
    assert attempt(client, address, misses=0)[1] == []
    assert turn(client, gated, "next")["task"] is None
    client.force_login(owner)
    client.post(f"/projects/{gated.project_id}/raters/{ann.memberships.get().pk}/", {"waive": gated.pk})
    client.force_login(ann)
    assert turn(client, gated, "next")["task"]


def test_reloading_or_answering_again_changes_no_qualifying_attempt(client, gated, ann):
    client.force_login(ann)
    address = f"/items/{gated.pk}/qualifying/"
    first = client.post(address, {"start": ""}, follow=True).context["exercise_id"]
    assert client.post(address, {"start": ""}, follow=True).context["exercise_id"] == first
    for exercise, score in ((first + 1, 2), (first, 0), (first, 1)):
        client.post(address, {"exercise": exercise, "human_score": score})
    assert list(Exercise.objects.exclude(given_score=None).values_list("pk", "given_score")) == [(first, 0)]
    withdrawn = Exercise.objects.get(pk=first + 1).response
    remove_example(example=withdrawn.examples.get())
    _, shown = attempt(client, address, misses=0)
    assert len(shown) == 4
    assert withdrawn.pk not in shown
    assert Attempt.objects.get().is_passed


def test_a_project_asks_for_one_qualifying_pass_in_limited_attempts(client, quiz, owner, ann):
    fill(quiz, "qualifying", 10)
    client.force_login(owner)
    standard = {"needs_pass": "on", "set_size": 5, "pass_share": 80, "most_attempts": 1, "leeway": 0}
    client.post(f"/projects/{quiz.project_id}/standard/", standard | {"seed_share": 0, "good_error": 0.04})
    assert turn(client, quiz, "next")["task"]
    client.force_login(ann)
    address = client.get(f"/items/{quiz.pk}/qualifying/").url
    assert "no attempt left" in attempt(client, address, misses=2)[0][-1]
    assert attempt(client, address, misses=0)[1] == []
    client.force_login(owner)
    client.post(f"/projects/{quiz.project_id}/raters/{ann.memberships.get().pk}/", {"afresh": ""})
    client.force_login(ann)
    attempt(client, address, misses=0)
    assert turn(client, quiz, "next")["task"]


def test_practice_before_qualifying_tells_each_agreed_score_and_counts_for_nothing(client, gated, ann):
    fill(gated, "practice", 2)
    before = live_scores()
    client.force_login(ann)
    address = f"/projects/{gated.project_id}/practice/"
    for is_right in (True, False):
        page = client.get(address)
        example = page.context["example"]
        assert example.note not in page.text
        score = (example.score + (not is_right)) % 3
        told = client.post(address, {"example": example.pk, "human_score": score}, follow=True).text
        assert f'The agreed score is <b class="score">{example.score}</b>' in told
        assert example.note in told
    assert "You agreed on 1 of 2" in client.get(address).text
    assert live_scores() == before
    assert turn(client, gated, "next")["task"] is None
