"""A large import shows step by step, and is taken back unless it gets to its end."""

import io
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from scoring.db import bulk
from scoring.engine.errors import InputError
from scoring.imports import run, store, uploads
from scoring.imports.options import ImportOptions, Watcher
from scoring.imports.undo import finish_interrupted_undos, undo_import
from scoring.jobs.runner import run_job
from scoring.models import Job, Project, Response, Staging
from scoring.projects.deletion import delete_student
from scoring.projects.hidden import sweep_stagings
from tests.previews import IMPORT, submit
from tests.support import import_csv, owner_of

HEADER = "item,student_id,response,score,room\n"
EARLIER = HEADER + "".join(f"q,s{number},old,0,A\n" for number in range(9))
LARGE = HEADER + "".join(
    f"{item},s{number},{text},1,{room}\n"
    for item, numbers, text, room in [
        ("q", range(3), "revised", "A"),
        ("q", range(3, 6), "old", "B"),
        ("q", range(6, 9), "old", "A"),
        ("q", range(9, 12), "added", "A"),
        ("new", range(3), "added", "A"),
    ]
    for number in numbers
)


class Killed(BaseException):
    """Nothing can tidy up after it."""


@pytest.fixture(autouse=True)
def earlier(project, monkeypatch):
    batch = import_csv(project, EARLIER, scale=(0, 1)).batch
    monkeypatch.setattr(run, "_ROWS_IN_ONE_TRANSACTION", 5)
    monkeypatch.setattr(bulk, "BATCH_ROWS", 4)
    monkeypatch.setattr(store, "_CHANGES_IN_A_STEP", 2)
    return batch


def import_large(project, action, after=0.6):
    """Takes the action once, between two steps."""
    pending = [action]
    return run.import_responses(
        project=project,
        user=owner_of(project),
        file=io.BytesIO(LARGE.encode()),
        file_name="large.csv",
        options=ImportOptions(),
        watcher=Watcher(lambda share: share > after and pending and pending.pop()()),
    )


def seen(project):
    responses = Response.objects.filter(item__project=project, is_current=True)
    return set(responses.values_list("item__key", "key", "text", "final__score", "attributes__room"))


def rows_in(table):
    rows = (line.split(",") for line in table.splitlines()[1:])
    return {(item, student, text, int(score), room) for item, student, text, score, room in rows}


def raiser(error):
    def stop(*_):
        raise error

    return stop


def test_each_step_is_whole_and_listed_as_under_way(project, owner, client):
    def look():
        assert len({row[:2] for row in seen(project)}) == 9
        assert rows_in(EARLIER) != seen(project) <= rows_in(EARLIER) | rows_in(LARGE)
        assert "Under way" in client.get(f"/projects/{project.pk}/import/").text
        looks.append(True)

    looks = []
    client.force_login(owner)
    import_large(project, look)
    assert looks
    assert seen(project) == rows_in(LARGE)
    assert not Staging.objects.exists()


@pytest.mark.parametrize(("error", "after"), [(Killed, 0.6), (Killed, 0.96), (InputError, 0.85)])
def test_one_that_is_stopped_is_taken_back(project, error, after):
    with pytest.raises(error):
        import_large(project, raiser(error), after)
    if error is Killed:
        finish_interrupted_undos()
        assert seen(project) != rows_in(EARLIER)  # It might still be at work.
        Staging.objects.update(touched_at=timezone.now() - timedelta(minutes=3))
        finish_interrupted_undos()
    assert seen(project) == rows_in(EARLIER)
    assert project.items.get().key == "q"
    sweep_stagings()
    assert Project.objects.get() == project
    connection.check_constraints()


def test_a_job_whose_worker_was_killed_imports_the_file_once(project, send, monkeypatch):
    monkeypatch.setattr(uploads, "_AT_ONCE_ROWS", 5)
    submit(send(LARGE), **IMPORT)
    job = Job.objects.filter(kind=Job.Kind.IMPORT)
    with monkeypatch.context() as killed, pytest.raises(Killed):  # noqa: PT012
        killed.setattr(store.ImportSteps, "_score", raiser(Killed))
        run_job(job.get().pk)
    job.update(state=Job.State.QUEUED)
    run_job(job.get().pk)
    assert seen(project) == rows_in(LARGE)
    assert project.imports.filter(undone_by=None).latest("pk").revised == 6


def test_nothing_builds_on_it_or_takes_its_ground_away_meanwhile(project, owner, earlier):
    def interfere():
        with pytest.raises(InputError, match="still being imported"):
            undo_import(batch=project.imports.get(file_name="large.csv"), user=owner)
        with pytest.raises(InputError, match="Undo them first: large"):
            undo_import(batch=earlier, user=owner)
        with pytest.raises(InputError, match="still being imported"):
            import_csv(project, HEADER + "q,s0,other,0,A\n")
        import_csv(project, HEADER + "q,t0,other,0,A\n")

    import_large(project, interfere)
    assert seen(project) == rows_in(LARGE + "q,t0,other,0,A\n")


@pytest.mark.parametrize("row", ["q,s5,other,0,A", "q,s8,other,0,A", "q,s11,other,0,A"])
def test_one_that_another_overtakes_is_taken_back(project, row):
    with pytest.raises(InputError, match="during the import"):
        import_large(project, lambda: import_csv(project, f"{HEADER}{row}\n"))
    assert rows_in(HEADER + row) == seen(project) - rows_in(EARLIER)


def test_it_does_not_bring_back_a_student_who_is_deleted_meanwhile(project, owner):
    with pytest.raises(InputError, match="a student was deleted"):
        import_large(project, lambda: delete_student(project=project, student_id="s0", user=owner))
    assert seen(project) == {row for row in rows_in(EARLIER) if row[1] != "s0"}
