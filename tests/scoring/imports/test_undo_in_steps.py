"""The undo of a large import, which these tests make small by taking steps of ten rows."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from clustering.models import Member
from scoring.db import bulk
from scoring.engine.errors import InputError
from scoring.imports import undo
from scoring.imports.undo import finish_interrupted_undos, undo_import
from scoring.models import Event, Response, Staging
from scoring.projects.hidden import sweep_stagings
from scoring.projects.members import create_project
from scoring.scores.export import export_rows
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import final, import_csv, publish, run_jobs


@pytest.fixture(autouse=True)
def _small_steps(monkeypatch):
    monkeypatch.setattr(undo, "_UNDONE_AT_ONCE", 0)
    monkeypatch.setattr(undo, "_RESPONSES_IN_A_STEP", 10)
    monkeypatch.setattr(bulk, "SIZE", 10)


def table(rows):
    return "item,response_id,response,score\n" + "".join(f"q,{key},{text},{score}\n" for key, text, score in rows)


LATER = table(
    [
        *((f"r{number}", "revised", 1) for number in range(12)),
        *((f"r{number}", "it is 48", 0) for number in range(16, 28)),
        *((f"new{number}", "seven pies", 2) for number in range(25)),
    ]
)


def scores(item):
    return [row[:11] for row in export_rows([item])]


def after_each_step(monkeypatch, action):
    """Calls `action` with the number of steps that have been taken."""
    paced_transaction, steps = undo.paced_transaction, []

    @contextmanager
    def step():
        with paced_transaction():
            yield
        steps.append(None)
        action(len(steps))

    monkeypatch.setattr(undo, "paced_transaction", step)


def work_of_the_longest_transaction(owner, size):
    """In instructions of SQLite's, which count every row that is read or written, and do not vary as time does."""
    project = create_project(name=f"Of {size}", owner=owner)
    earlier = [(f"r{number}", "it is 48", "") for number in range(size)]
    import_csv(project, table(earlier), scale=(0, 2))
    later = [(key, text if number % 2 else "revised", 1) for number, (key, text, _) in enumerate(earlier)]
    later += [(f"same{number}", "seven pies", 2) for number in range(size)]
    later += [(f"other{number}", number * 7919, 0) for number in range(size)]
    batch = import_csv(project, table(later)).batch
    publish(project.items.get())
    counts = [0]

    def count():
        if connection.connection.in_transaction:
            counts[-1] += 10

    connection.connection.set_progress_handler(count, 10)
    connection.connection.set_trace_callback(lambda sql: sql.startswith("BEGIN") and counts.append(0))
    try:
        undo_import(batch=batch, user=owner)
    finally:
        connection.connection.set_progress_handler(None, 0)
        connection.connection.set_trace_callback(None)
    assert project.items.get().responses.count() == size
    return max(counts)


if connection.vendor == "sqlite":  # PostgreSQL's writers do not wait for each other.

    def test_no_transaction_grows_with_the_import(transactional_db, owner):
        small = work_of_the_longest_transaction(owner, 30)
        large = work_of_the_longest_transaction(owner, 300)
        assert 0 < large < 1.2 * small


@pytest.mark.parametrize("steps", [1, 3, 5])
def test_an_interrupted_undo_is_finished_by_a_worker(project, item, owner, monkeypatch, steps):
    def stop(taken):
        if taken == steps:
            raise SystemExit

    before = scores(item)
    batch = import_csv(project, LATER).batch
    run_jobs()
    after_each_step(monkeypatch, stop)
    with pytest.raises(SystemExit):
        undo_import(batch=batch, user=owner)
    finish_interrupted_undos()
    assert scores(item) != before  # So soon, it may still be at work.
    Staging.objects.update(touched_at=timezone.now() - timedelta(hours=1))
    finish_interrupted_undos()
    run_jobs()
    sweep_stagings()
    connection.check_constraints()
    assert scores(item) == before
    assert Response.objects.count() == Member.objects.count() == 52
    with pytest.raises(InputError, match="undone already"):
        undo_import(batch=batch, user=owner)


def test_a_response_that_is_rated_during_the_undo_stays_with_its_rating(project, item, owner, monkeypatch):
    def rate(taken):
        if taken == 1:
            rate_response(response=item.responses.get(key="new20"), user=owner, human_score=HumanScore(1))

    batch = import_csv(project, LATER).batch
    run_jobs()
    after_each_step(monkeypatch, rate)
    assert undo_import(batch=batch, user=owner) == [item]
    run_jobs()
    sweep_stagings()
    connection.check_constraints()
    assert Response.objects.count() == 53
    assert final(item, "new20") == (1, "direct", False)
    assert "worked on 1 of its responses" in Event.objects.latest("pk").text


def test_an_import_cannot_count_on_responses_that_are_leaving(project, item, owner, monkeypatch):
    def import_again(taken):
        if taken == 1:
            with pytest.raises(InputError, match="still being imported or undone"):
                import_csv(project, LATER)

    batch = import_csv(project, LATER).batch
    after_each_step(monkeypatch, import_again)
    undo_import(batch=batch, user=owner)
    assert item.responses.count() == 52
