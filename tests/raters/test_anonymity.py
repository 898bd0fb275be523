"""Walks every route as a rater, and looks for what was planted."""

import io
from itertools import product

import pytest
from django.db import transaction
from django.urls import reverse

from clustering.models import ReviewPlan
from clustering.review.team import Team
from gradebook.re_marks import request_re_mark
from raters.limits import assign
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.models import Item
from scoring.scores.question_columns import grounds_of
from scoring.scores.ratings import HumanScore, rate_response
from scoring.scores.referrals import refer_response
from tests.clustering.steps import decide, turn
from tests.mptsite.test_access import routes
from tests.raters.steps import fill
from tests.support import publish, rubric, run_jobs, trait

PLANTED = "zqxj"
"""It is in every id, name, attribute and file name, and in the responses that the rater is not assigned to."""
FEEDBACK = "The computer found it"


@pytest.fixture
def planted(project, owner, ann, bob):
    answers = [("it costs 12", 1, "en"), ("it costs 12", "", "en"), ("no idea", 0, "en"), ("12 in all", "", "en")] * 4
    answers += [("perhaps seven or eight", "", "en"), (f"{PLANTED} douze", "", "fr"), (f"{PLANTED} sept", 0, "fr")] * 2
    lines = ["item,response_id,student_id,name,school,price,response,score,language"]
    for number, (text, score, language) in enumerate(answers):
        student = f"{PLANTED}-r{number},{PLANTED}-s{number},Ada {PLANTED},{PLANTED} High,12"
        lines += [f"shop,{student},{text},{score},{language}", f"other,{student},{PLANTED} words,{number % 2},en"]
    file = io.BytesIO("\n".join(lines).encode())
    import_responses(project=project, user=owner, file=file, file_name=f"{PLANTED}.csv", options=ImportOptions())
    run_jobs()
    item = project.items.get(key="shop")
    publish(item, rubric(trait("Cost", [{"value": "[[price]]"}], feedback_if_earned=FEEDBACK)))
    project.comments.create(item=project.items.get(key="other"), comment=f"{PLANTED} comment", created_by=owner)
    ReviewPlan.objects.update(second_share=1)
    decide(item, f"{PLANTED}-r3", bob, 1)
    refer_response(response=item.responses.get(key=f"{PLANTED}-r1"), user=owner)
    request_re_mark(response=item.responses.get(key=f"{PLANTED}-r2"), user=owner, reason=f"{PLANTED}'s parent asked")
    fill(item, "anchor", 2)
    assign(membership=ann.memberships.get(), items=[item], languages="en", by=owner)
    Item.objects.filter(pk=item.pk).update(column_grounds={**grounds_of(item), "school": "doubt"})
    return item


def addresses(item, user):
    """Of every route, with ids of both items, both languages, and scored and unscored responses."""
    project = item.project
    responses = [item.responses.get(key=f"{PLANTED}-r{number}") for number in (0, 16, 17)]
    responses.append(project.items.get(key="other").responses.first())
    ids = {
        "project_id": [project.pk],
        "item_id": project.items.values_list("pk", flat=True),
        "response_id": [response.pk for response in responses],
        "number": {1, *(response.member.cluster.number for response in responses)},
        "rating_id": [rate_response(response=responses[0], user=user, human_score=HumanScore(1)).pk],
        "job_id": item.jobs.values_list("pk", flat=True)[:2],
        "import_id": [project.imports.get().pk],
        "membership_id": [user.memberships.get().pk],
    }
    for route in routes():
        if not route.name.startswith(("mfa", "account", "logout", "schema", "reference", "openid", "provider")):
            names = list(route.pattern.converters)
            for values in product(*(ids.get(name, [1]) for name in names)):
                yield reverse(route.name, kwargs=dict(zip(names, values, strict=True)))


def test_no_route_shows_a_rater_a_student_a_computed_score_or_other_work(client, planted, ann):
    client.force_login(ann)
    shown = {}
    for address in list(addresses(planted, ann)):
        pages = [client.get(address, follow=True)]
        if pages[0].status_code == 405:
            with transaction.atomic():
                sent = {"data": {"action": "next", "human_score": 1}}
                if address.startswith("/api/"):
                    sent = {"data": {"score": 1}, "content_type": "application/json"}
                pages.append(client.post(address, follow=True, **sent))
                transaction.set_rollback(True)
        shown[address] = " ".join(f"{page.headers} {page.getvalue().decode(errors='ignore')}" for page in pages)
    assert "it costs 12" in shown[f"/api/v1/items/{planted.pk}/responses/"]
    assert "<bdi>price</bdi> = <bdi>12</bdi>" in shown[f"/items/{planted.pk}/queue/turn/"]
    for telling in (PLANTED, FEEDBACK, "rubric gives", "The rubric&#x27;s version", '"source":"rubric"', "Traceback"):
        assert [address for address, text in shown.items() if telling in text] == []
    rows = client.get(f"/api/v1/items/{planted.pk}/responses/").json()["results"]
    assert {str(row["attributes"]) for row in rows} == {"{'price': '12'}"}
    clusters = client.get(f"/api/v1/items/{planted.pk}/clusters/").json()["results"]
    assert {cluster["score"] for cluster in clusters if cluster["reason"] not in ("decided", "rated")} == {None}


def test_no_search_or_filter_confirms_a_guess_until_the_owner_shows_all(client, planted, owner, ann):
    page, api = f"/items/{planted.pk}/responses/", f"/api/v1/items/{planted.pk}"
    client.force_login(ann)
    for guess in (f"{PLANTED}-s0", f"{PLANTED}-r0", f"Ada {PLANTED}"):
        assert client.get(page, {"search": guess}).context["rows"] == []
        assert client.get(f"{api}/responses/", {"search": guess}).json()["results"] == []
    for route, name in (("responses", "student_id"), ("responses", "response_id"), ("ratings", "response_id")):
        assert client.get(f"{api}/{route}/", {name: "a guess"}).status_code == 403
    assert client.get(page, {"source": "rubric"}).context["rows"] == []
    assert client.get(f"{api}/responses/", {"source": "rubric"}).json()["results"] == []
    planted.project.raters_see_all = True
    planted.project.save()
    assert len(client.get(page, {"search": f"{PLANTED}-s0"}).context["rows"]) == 1


def test_an_assignment_takes_effect_at_once(client, quiz, owner, ann):
    client.force_login(ann)
    held = turn(client, quiz, "next")["task"]
    page = f"/projects/{quiz.project_id}/raters/{ann.memberships.get().pk}/"
    client.force_login(owner)
    client.post(page, {"assign": "", "has_every_item": "on", "languages": "French"})
    client.force_login(ann)
    reply = turn(client, quiz, "score", task=held, human_score=1)
    assert reply["said"] == ""
    assert 'lang="fr"' in reply["html"]
    client.force_login(owner)
    left = client.get(f"/projects/{quiz.project_id}/raters/").context["left"]
    assert [(row.language, row.clusters, row.raters) for row in left] == [("en", 10, []), ("fr", 2, [ann])]
    client.post(page, {"assign": ""})
    assert Team(quiz).may_check(owner, "second", dict(quiz.responses.values_list("pk", "language")[:1]))
    client.force_login(ann)
    assert client.post(f"/items/{quiz.pk}/queue/turn/", {"action": "next"}).status_code == 404
    assert client.post(f"/projects/{quiz.project_id}/queue/turn/", {"action": "next"}).json()["task"] is None
