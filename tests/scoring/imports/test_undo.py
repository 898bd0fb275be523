import io

import pytest
from django.db import connection

from authoring.drafts.drafts import create_draft
from clustering.clusters.decisions import decide_cluster
from clustering.models import Member
from clustering.review.queue import next_task
from scoring.engine.errors import InputError
from scoring.imports import undo
from scoring.imports.run import import_items
from scoring.imports.undo import undo_import
from scoring.jobs.runner import JobAttempt, StoppedError
from scoring.models import FinalScore, Job, Opening, Project, Response
from scoring.projects.hidden import sweep_stagings
from scoring.scores.export import export_rows
from scoring.scores.final import refresh_finals
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import PIZZA, final, import_csv, publish, run_jobs

LATER = "item,response_id,response,score\nq,r0,just 48,1\nq,r16,it is 48,0\nq,x,seven pies,\nq,y,it is 48,\nnew,1,a,1\n"


def scores(item):
    return [row[:11] for row in export_rows([item])]


def later(project, text=LATER):
    batch = import_csv(project, text).batch
    run_jobs()
    return batch


@pytest.mark.parametrize("at_once", [1000, 0])
def test_an_undo_brings_back_what_was_there(project, item, owner, monkeypatch, at_once):
    monkeypatch.setattr(undo, "_UNDONE_AT_ONCE", at_once)
    publish(item)
    before = scores(item)
    batch = later(project)
    next_task(item=item, user=owner)
    assert scores(item) != before
    assert undo_import(batch=batch, user=owner) == []
    run_jobs()
    assert scores(item) == before
    sweep_stagings()
    connection.check_constraints()
    assert Project.objects.get().items.get() == item
    assert Response.objects.count() == 52
    assert Member.objects.count() == 52
    with pytest.raises(InputError, match="undone already"):
        undo_import(batch=batch, user=owner)
    assert later(project).added == 3


@pytest.mark.parametrize("has_rubric", [False, True])
def test_withdrawn_scores_leave_the_finals_that_the_slow_way_gives(project, item, owner, has_rubric):
    later(project, "item,response_id,response\nq,bad,<math><cn>\nq,odd,seven pies\n")
    if has_rubric:
        publish(item)
    decide(item.responses.get(key="r44"), owner)
    batch = later(
        project, "item,response_id,score\n" + "".join(f"q,{key},1\n" for key in ("r0", "r40", "r45", "bad", "odd"))
    )
    undo_import(batch=batch, user=owner)
    assert [final(item, key)[1] for key in ("r0", "r40", "r45")] == [
        "imported",
        "rubric" if has_rubric else "inferred",
        "cluster",
    ]
    before = list(FinalScore.objects.order_by("pk").values())
    item.refresh_from_db()
    refresh_finals(item)
    assert list(FinalScore.objects.order_by("pk").values()) == before


def test_an_import_and_its_undo_tell_those_who_keep_an_items_counts(project, item, owner):
    stamps = [project.items.get().lock_stamp]
    batch = import_csv(project, "response_id,response\nx,a\n", item="q").batch
    stamps.append(project.items.get().lock_stamp)
    undo_import(batch=batch, user=owner)
    assert len({*stamps, project.items.get().lock_stamp}) == 3


def rate(response, user):
    rate_response(response=response, user=user, human_score=HumanScore(1))


def decide(response, user):
    cluster = response.member.cluster
    decide_cluster(cluster=cluster, revision=cluster.revision, user=user, human_score=HumanScore(1))


WORK = {
    "ratings that would be lost, by owner": rate,
    "ratings that would be lost": decide,
    "were sent to the raters": lambda response, user: response.referrals.create(created_by=user),
    "opened from a report": lambda response, user: Opening.objects.create(response=response, created_by=user),
    "flags or checks": lambda response, user: response.checks.create(item=response.item, kind="flag", created_by=user),
    "findings that people": lambda response, _: response.item.findings.create(
        anchor=response, weight=1, cause="culture"
    ),
    "Undo them first: a.csv": lambda response, _: later(response.item.project, "item,response_id,score\nq,x,2\n"),
    "Undo them first": lambda response, _: later(response.item.project, "item,response_id,response\nq,x,seven pies\n"),
    "Later imports": lambda response, _: later(response.item.project, "item,response_id,response\nq,x,eight\n"),
}


@pytest.mark.parametrize("at_once", [1000, 0])
@pytest.mark.parametrize("reason", WORK)
def test_later_work_stops_an_undo(project, item, owner, reason, monkeypatch, at_once):
    monkeypatch.setattr(undo, "_UNDONE_AT_ONCE", at_once)
    batch = later(project)
    WORK[reason](item.responses.get(key="x"), owner)
    before, members = scores(item), Member.objects.count()
    with pytest.raises(InputError, match=reason):
        undo_import(batch=batch, user=owner)
    assert scores(item) == before
    assert Member.objects.count() == members
    assert project.items.count() == 2


def test_imports_are_undone_from_the_latest_and_a_repeat_does_not_count(project, item, owner):
    first, scoring, _ = later(project), later(project, "item,response_id,score\nq,x,2\n"), later(project)
    undo_import(batch=scoring, user=owner)
    assert final(item, "x")[1] != "imported"
    undo_import(batch=first, user=owner)
    connection.check_constraints()
    assert item.responses.count() == 52


def test_a_decision_on_an_earlier_response_stays_though_it_covered_a_later_one(project, item, owner):
    decide(item.responses.get(key="r44"), owner)
    batch = later(project, "item,response_id,response\nq,x,four dozen less none\n")
    assert final(item, "x")[1] == "cluster"
    undo_import(batch=batch, user=owner)
    run_jobs()
    assert final(item, "r44") == (1, "cluster", False)


def test_the_other_members_of_a_cluster_that_loses_its_representative_are_placed_again(project, item, owner):
    batch = later(project, "item,response_id,response\nq,x,seven pies\n")
    later(project, "item,response_id,response\nq,z,seven pies\n")
    undo_import(batch=batch, user=owner)
    run_jobs()
    assert item.responses.get(key="z").member.cluster.representative.key == "z"


def test_an_item_that_has_a_draft_stays(project, item, owner):
    create_draft(item=item, user=owner, rubric=PIZZA)
    assert undo_import(batch=project.imports.get(), user=owner) == [item]
    run_jobs()
    assert item.drafts.count() == 1
    assert item.responses.count() == 0


def test_a_job_at_work_on_the_responses_can_store_nothing(project, item, owner):
    batch = import_csv(project, LATER).batch
    item.jobs.filter(state="queued").update(state="running")
    run = JobAttempt(Job.objects.get(state="running"))
    undo_import(batch=batch, user=owner)
    with pytest.raises(StoppedError), run.committing():
        pass


def test_a_table_of_items_is_undone_unless_they_have_changed_again(project, item, owner):
    def load(text):
        return import_items(project=project, user=owner, file=io.BytesIO(text.encode()), file_name="i.csv").batch

    first, second = load("item,prompt,max_score\nq,How many?,3\nnew,Why?,1\n"), load("item,title\nq,Pizza\n")
    with pytest.raises(InputError, match="has been changed since"):
        undo_import(batch=first, user=owner)
    undo_import(batch=second, user=owner)
    undo_import(batch=first, user=owner)
    assert [(each.key, each.title, each.max_score, each.texts.count()) for each in project.items.all()] == [
        ("q", "", 2, 0)
    ]


def test_an_author_cannot_undo_anothers_import(client, project, item, member):
    client.force_login(member("author"))
    assert client.post(f"/imports/{project.imports.get().pk}/undo/").status_code == 403
