"""What each role must not learn. tests/mptsite/test_access.py has who may call what."""

import json

from clustering.clusters.decisions import decide_cluster
from clustering.models import ReviewPlan
from clustering.review.actions import score_task
from clustering.review.queue import NextTask, lease, next_task
from scoring.models import Response
from scoring.scores.ratings import HumanScore
from tests.api.calling import Caller, error_of


def test_an_author_gets_nothing_that_is_held_out(scored, member):
    Response.objects.filter(partition="held_out").update(text="SECRET", student_id="SECRET", attributes={"a": "SECRET"})
    held_out = scored.responses.filter(partition="held_out", ratings__isnull=False).first()
    author, item = Caller(member("author")), f"items/{scored.pk}/"
    paths = ["responses/", "responses/?all_revisions=true", "ratings/", "jobs/", "progress/", "versions/1/report/"]
    assert "SECRET" not in "".join(author.send("GET", item + path).text for path in paths)
    assert len(author.listed(f"{item}responses/")) == 39
    for query in ({"partition": "held_out"}, {"search": "secret"}, {"response_id": held_out.key}):
        assert author.listed(f"{item}responses/", **query) == []
    assert author.listed(f"{item}ratings/", response_id=held_out.key) == []
    assert author.send("GET", f"responses/{held_out.pk}/").status_code == 404
    assert author.send("GET", f"{item}responses/?cluster=1").status_code == 403
    assert author.post(f"{item}preview/", {"rubric": scored.version.content})["agreement"]["n"] == 30


def test_an_author_gets_no_label_from_a_held_out_response(scored, member, owner):
    cluster = scored.clusters.get(representative__text="four dozen less none")
    Response.objects.filter(pk=cluster.representative_id).update(partition="held_out")
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=HumanScore(2))
    author, path = Caller(member("author")), f"items/{scored.pk}/responses/"
    assert {json.dumps(each["final"]) for each in author.listed(path, search="dozen")} == {"null"}
    assert author.listed(path, search="dozen", score=2) == []
    assert all(each["final"] for each in author.listed(path, search="48"))


def test_a_second_rater_cannot_look_the_first_score_up(scored, member):
    ReviewPlan.objects.update(second_share=1, audit_share=0)
    ann, bob = member("rater", "ann"), member("rater", "bob")
    cluster, item = scored.clusters.get(representative__text="four dozen less none"), f"items/{scored.pk}/"
    decide_cluster(cluster=cluster, revision=cluster.revision, user=ann, human_score=HumanScore(2))

    def learned(user):
        caller = Caller(user)
        members = caller.listed(f"{item}responses/", cluster=cluster.number)
        assert len(members) == 8
        return [
            any(each["final"] or each["review"] for each in members),
            caller.get(f"responses/{members[-1]['id']}/")["machine"] is not None,
            bool(caller.listed(f"{item}responses/", cluster=cluster.number, score=2)),
            caller.get(f"{item}clusters/{cluster.number}/")["score"] == 2,
            cluster.number in [each["number"] for each in caller.listed(f"{item}clusters/", colour="green")],
            bool(caller.listed(f"{item}ratings/", created_by="ann")),
            caller.get(f"{item}progress/")["by_score"]["2"] == scored.responses.filter(final__score=2).count(),
        ]

    assert all(learned(ann))
    assert not any(learned(bob))
    task = next_task(item=scored, user=bob)
    assert task.kind == "second"
    assert not any(learned(bob))
    score_task(task=task, human_score=HumanScore(2))
    assert all(learned(bob))
    seconds = [Caller(user).listed(f"{item}ratings/", is_second=True) for user in (ann, bob, member("owner", "eve"))]
    assert list(map(len, seconds)) == [0, 1, 1]


def test_the_response_of_an_open_audit_is_hidden_from_its_rater_alone(scored, member):
    ann, response = member("rater", "ann"), scored.responses.get(key="r40")
    lease(scored, ann, NextTask("audit", response.pk))
    finals = [Caller(user).get(f"responses/{response.pk}/")["final"] for user in (ann, member("rater", "bob"))]
    assert finals[0] is None
    assert finals[1]["score"] == 2


def test_an_outsider_cannot_tell_what_exists(item, member):
    user = member("rater")
    user.memberships.all().delete()
    outsider = Caller(user)
    there, nowhere = (outsider.send("GET", f"responses/{pk}/") for pk in (item.responses.first().pk, 10**9))
    assert error_of(there)[0] == 404
    assert there.json() == nowhere.json()


def test_the_response_on_a_rater_s_blind_page_is_hidden_until_they_score_it(client, scored, member):
    ann, page = member("rater", "ann"), f"/items/{scored.pk}/evaluation/sample/?second"
    client.force_login(ann)
    shown = client.get(page).context["response"].pk

    def told(user):
        return bool(Caller(user).get(f"responses/{shown}/")["final"])

    assert not told(ann)
    assert told(member("rater", "bob"))
    client.post(page, {"response": shown, "human_score": 1})
    assert told(ann)


def test_the_scoring_guide_has_no_example_whose_score_is_hidden(client, scored, member):
    ReviewPlan.objects.update(second_share=1, audit_share=0)
    ann, bob = member("rater", "ann"), member("rater", "bob")
    cluster = scored.clusters.get(representative__text="four dozen less none")
    decide_cluster(cluster=cluster, revision=cluster.revision, user=ann, human_score=HumanScore(1))
    guide = f"/items/{scored.pk}/versions/1/guide/"
    client.force_login(ann)
    assert "less none" in client.get(guide).text
    client.force_login(bob)
    assert "less none" not in client.get(guide).text
