"""An undo is refused only over work that would be lost, and a waiting preview does not go stale."""

import pytest
from django.db import connection

from clustering.clusters.decisions import undo_decision
from clustering.models import Member
from scoring.engine.traces import Traces
from scoring.imports import undo
from scoring.imports.undo import undo_import
from scoring.imports.upload_cleanup import remove_from_uploads
from scoring.models import Rating, Response
from scoring.projects.hidden import sweep_stagings
from scoring.scores.export import export_rows
from scoring.scores.ratings import undo_rating
from tests.previews import IMPORT, submit
from tests.scoring.imports.test_changes import FIRST, decide, rate
from tests.support import final, import_csv, publish, run_jobs


def test_a_rating_that_was_undone_stops_no_undo(project, owner):
    imported = import_csv(project, FIRST)
    undo_rating(rating=rate(imported.items[0], "a", 1), user=owner)
    undo_import(batch=imported.batch, user=owner)
    connection.check_constraints()
    assert not Response.objects.exists()


def test_a_decision_that_was_undone_stops_no_undo(project, owner):
    imported = import_csv(project, "item,response_id,response\nq,a,48\n")
    item = imported.items[0]
    import_csv(project, "item,response_id,response\nq,b,48\n")
    run_jobs()
    item.clusters.update(representative=item.responses.get(key="a"))
    decide(item, "a")
    cluster = item.clusters.get()
    undo_decision(cluster=cluster, revision=cluster.revision, user=owner, may_undo_others=False)
    undo_import(batch=imported.batch, user=owner)
    run_jobs()
    connection.check_constraints()
    assert Response.objects.get().key == "b"
    assert not Rating.objects.exists()


@pytest.mark.parametrize(("at_once", "column"), [(1000, "School"), (0, "School"), (1000, "language")])
def test_the_undo_of_a_correction_keeps_the_ratings_from_before_and_after_it(
    project, owner, monkeypatch, at_once, column
):
    monkeypatch.setattr(undo, "_UNDONE_AT_ONCE", at_once)
    item = import_csv(project, FIRST).items[0]
    publish(item)
    decide(item, "c")
    before = [(row[:8], row[-1]) for row in export_rows([item])]
    batch = import_csv(project, f"item,response_id,score,{column}\nq,a,1,fr\nq,b,,fr\nq,c,,fr\n").batch
    run_jobs()
    rate(item, "b", 0)
    undo_import(batch=batch, user=owner)
    run_jobs()
    sweep_stagings()
    connection.check_constraints()
    assert [(row[:8], row[-1]) for row in export_rows([item])] == before
    assert [final(item, key)[1] for key in "abc"] == ["imported", "direct", "cluster"]
    assert Member.objects.count() == Response.objects.count() == 3


def test_an_import_replaces_no_more_than_its_preview_showed(project, send):
    item = import_csv(project, FIRST).items[0]
    page = send("item,response_id,response\nq,c,49\n")
    rate(item, "c", 1)
    page = submit(page, **IMPORT)
    assert "has changed since the preview" in page.text
    assert final(item, "c")[:2] == (1, "direct")
    assert "sets 1 rating aside" in submit(page, **IMPORT).text


def test_a_preview_that_quotes_a_deleted_student_is_discarded(project, send):
    import_csv(project, "item,response_id,response,note\nq,a,48,Wilhelmina\n")
    send("item,response_id,response,note\nq,a,48,Someone\n")
    assert remove_from_uploads(project, Traces(["Wilhelmina"])) == 1
