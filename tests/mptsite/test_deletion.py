import sys
from functools import partial
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from authoring.drafts.drafts import create_draft
from authoring.engine.pins import Pin
from clustering.clusters.decisions import decide_cluster
from clustering.languages.links import decide_link
from clustering.models import Member, ReviewPlan
from scoring.models import Event, FinalScore, Project, Response, User
from scoring.projects.deletion import delete_project, delete_student
from scoring.projects.hidden import sweep_stagings
from scoring.projects.members import create_project
from scoring.projects.owned_rows import owned_models
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import import_csv, publish, run_jobs

OWN_WORDS = "the long answer of a zebrq"
TABLE = f"""item,student_id,response,note
a,kid-77,{OWN_WORDS},lives at Quoll Lane
a,s2,the long answer of a zebra,
a,s3,the long answer of a zebras,
a,s4,something else,
b,kid-77,a first xylophone,
b,s2,48,
"""


@pytest.fixture
def worked_on(project, owner):
    """The student's response represents a cluster that is decided, linked, quoted and pinned."""
    import_csv(project, TABLE, scale=(0, 2))
    import_csv(project, "item,student_id,response\nb,kid-77,a second xylophone\n")
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    item, own = project.items.get(key="a"), Response.objects.get(text=OWN_WORDS)
    publish(item)
    cluster = own.member.cluster
    assert cluster.size == 3
    Member.objects.filter(cluster=cluster).update(distance=0.1)
    Member.objects.filter(pk=own.pk).update(distance=0)
    item.clusters.filter(pk=cluster.pk).update(representative=own)
    cluster.refresh_from_db()
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=HumanScore(2))
    rate_response(response=own, user=owner, human_score=HumanScore(1))
    decide_link(cluster=cluster, partner=item.clusters.exclude(pk=cluster.pk).get(), is_together=True, user=owner)
    item.findings.create(
        kind="frequency", weight=1, sentence=f"“{OWN_WORDS}” is frequent.", anchor=own, cause="culture"
    )
    create_draft(item=item, user=owner, pins=[Pin(text=OWN_WORDS, score=1), Pin(text="something else", score=0)])
    run_jobs()
    return item


def everything_stored():
    return repr([list(model._base_manager.values()) for model in apps.get_models()])


def others_scores():
    others = FinalScore.objects.exclude(response__student_id="kid-77")
    return list(others.filter(source="cluster").order_by("pk").values_list("pk", "score", "is_provisional"))


@pytest.mark.django_db(transaction=True)
def test_a_student_leaves_no_trace_and_takes_no_decision_along(worked_on, project, owner, client):
    traces, before = ("kid-77", "zebrq", "Quoll", "xylophone"), others_scores()
    assert all(trace in everything_stored() for trace in traces)
    assert delete_student(project=project, student_id="kid-77", user=owner).responses == 3
    run_jobs()
    assert [trace for trace in traces if trace in everything_stored()] == []
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored = b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*"))
        assert [trace for trace in traces if trace.encode() in stored] == []
    assert others_scores() == before
    assert len(before) == 2
    cluster = worked_on.clusters.get(size=2)
    assert cluster.decision().score == 2
    assert cluster.representative.member.distance == 0
    assert 0 < cluster.members.exclude(pk=cluster.representative_id).get().distance < 0.1
    assert worked_on.link_decisions.get().response == cluster.representative
    assert worked_on.findings.get().cause == "culture"
    assert [pin.text for pin in worked_on.drafts.get().pins] == ["something else"]
    client.force_login(owner)
    for url in (cluster.get_absolute_url(), cluster.representative.get_absolute_url(), project.get_absolute_url()):
        assert client.get(url).status_code == 200
    import_csv(project, TABLE)
    assert Response.objects.filter(student_id="kid-77").count() == 2


@pytest.mark.parametrize(
    "delete", [delete_project, partial(delete_student, student_id="kid-77")], ids=["project", "student"]
)
def test_what_a_killed_import_left_goes_too(project, owner, monkeypatch, delete):
    other = create_project(name="Other", owner=owner)
    with monkeypatch.context() as killed:
        killed.setattr("scoring.imports.run._ROWS_IN_ONE_TRANSACTION", 0)
        killed.setattr("scoring.imports.store.ImportSteps._finish", lambda *_: sys.exit())
        for target, table in ((project, TABLE), (other, TABLE.replace("kid-77", "kid-78"))):
            with pytest.raises(SystemExit):
                import_csv(target, table, scale=(0, 2))
    assert Response.objects.filter(student_id="kid-77").count() == 2
    delete(project=project, user=owner)
    sweep_stagings()
    assert [Response.objects.filter(student_id=each).count() for each in ("kid-77", "kid-78")] == [0, 2]


def test_the_page_shows_what_would_go_and_touches_no_other_project(worked_on, project, owner, client):
    other = create_project(name="Other", owner=owner)
    import_csv(other, TABLE, scale=(0, 2))
    client.force_login(owner)
    url = f"/projects/{project.pk}/delete/"
    assert "No response in this project" in client.post(url, {"act": "student", "student_id": "KID-77"}).text
    [row] = client.post(url, {"act": "find", "student_id": " kid-77 "}).context["rows"]
    assert {item.key: item.found for item in row["items"]} == {"a": 1, "b": 2}
    client.post(url, {"act": "student", "student_id": "kid-77"})
    assert set(Response.objects.filter(student_id="kid-77").values_list("item__project", flat=True)) == {other.pk}
    assert "Deleted one student&#x27;s 3 responses, in 2 items." in client.get(f"/projects/{project.pk}/log/").text


@pytest.mark.parametrize("at_once", [5000, 0])
def test_a_project_goes_whole_and_leaves_its_log(worked_on, project, owner, client, member, monkeypatch, at_once):
    monkeypatch.setattr("scoring.projects.deletion._DELETED_AT_ONCE", at_once)
    rater, url = member("rater"), f"/projects/{project.pk}/delete/"
    client.force_login(owner)
    assert "nothing was deleted" in client.post(url, {"act": "project", "name": "pilot 2"}).text
    client.post(url, {"act": "project", "name": "Pilot"})
    assert client.get(worked_on.get_absolute_url()).status_code == 404
    assert Project.objects.exists() == (not at_once)
    sweep_stagings()
    assert [model for model in owned_models() if model._base_manager.exists()] == [Event]
    assert "Deleted the project, with 7 responses." in client.get("/projects/deleted/").text
    client.force_login(rater)
    assert "Pilot" not in client.get("/projects/deleted/").text
    client.force_login(User.objects.create_superuser("first"))
    assert "Published version 1 of a." in client.get("/projects/deleted/").text


def test_deleting_a_project_leaves_the_others_as_they_were(worked_on, owner):
    def others():
        return [list(model._base_manager.order_by("pk").values()) for model in owned_models() if model is not Event]

    before, deleted = others(), create_project(name="Other", owner=owner)
    import_csv(deleted, TABLE, scale=(0, 2))
    run_jobs()
    delete_project(project=deleted, user=owner)
    assert others() == before


def test_a_student_is_deleted_however_the_accents_of_their_id_were_saved(project, owner):
    import_csv(project, "item,student_id,response\na,Jos\u00e9,1\nb,Jose\u0301,2\nb,Jose,3\n")
    assert delete_student(project=project, student_id="Jos\u00e9", user=owner).responses == 2
    assert Response.objects.get().student_id == "Jose"
