"""A process clusters one large item at a time, and the others wait in the queue."""

from datetime import timedelta

import pytest

from clustering.clusters import job as cluster_job
from scoring.jobs import turns
from scoring.jobs.queue import start_job, why_waiting
from scoring.jobs.runner import run_job
from scoring.jobs.workers import Queue, report_alive
from scoring.models import Job
from tests.support import import_csv, owner_of

take_the_turn = cluster_job._holding_a_large_item.if_free


@pytest.fixture(autouse=True)
def sent(monkeypatch):
    """The ids of the jobs that have been sent again."""
    ids = []
    monkeypatch.setattr(turns, "send", ids.append)
    return ids


@pytest.fixture
def job(unrated, monkeypatch):
    """To cluster a large item again."""
    monkeypatch.setattr(cluster_job, "_LARGE", 17)
    unrated.clusters.update(size=0)
    return start_job(item=unrated, kind="cluster", user=owner_of(unrated.project))


def outcome_of(job):
    run_job(job.pk)
    job.refresh_from_db()
    return job.state, sum(job.item.clusters.values_list("size", flat=True))


def test_a_small_item_does_not_wait(job, monkeypatch):
    monkeypatch.setattr(cluster_job, "_LARGE", 18)
    monkeypatch.setattr(cluster_job, "_MANY_NEW", 5)
    with take_the_turn():
        assert outcome_of(job) == (Job.State.DONE, 18)


def test_a_large_item_frees_its_thread_and_is_sent_again_when_the_turn_ends(job, sent):
    with take_the_turn():
        assert outcome_of(job) == outcome_of(job) == (Job.State.QUEUED, 0)
        assert (job.attempt, sent) == (0, [])
    assert sent == [job.pk]
    assert outcome_of(job) == (Job.State.DONE, 18)


def test_a_job_that_is_put_back_just_after_the_turn_ended_is_sent_at_once(sent):
    turns.Turns().send_when_free(7)
    assert sent == [7]


def test_a_job_that_is_cancelled_as_it_starts_is_not_put_back(job):
    Job.objects.filter(pk=job.pk).update(cancel_requested=True)
    with take_the_turn():
        assert outcome_of(job) == (Job.State.CANCELLED, 0)


def test_many_new_responses_wait_too(job, monkeypatch):
    monkeypatch.setattr(cluster_job, "_LARGE", 18)
    monkeypatch.setattr(cluster_job, "_MANY_NEW", 5)
    job.item.clusters.all().delete()
    with take_the_turn():
        assert outcome_of(job) == (Job.State.QUEUED, 0)


def test_a_large_item_takes_its_turn_and_gives_it_up(job, monkeypatch):
    were_free = []

    def look(*_):
        with take_the_turn() as is_free:
            were_free.append(is_free)

    monkeypatch.setattr(cluster_job, "_refresh", look)
    run_job(job.pk)
    look()
    assert were_free == [False, True]


def test_a_long_wait_for_a_turn_is_not_blamed_on_the_broker(job):
    report_alive([Queue.EVERYDAY])
    [other] = import_csv(job.item.project, "response\n48\n", item="other").items
    other.jobs.update(state=Job.State.RUNNING)
    job.created_at -= timedelta(minutes=1)
    assert "take turns" in why_waiting(job)
