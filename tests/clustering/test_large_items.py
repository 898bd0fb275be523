"""A process clusters one large item at a time."""

from threading import Lock

import pytest

from clustering.clusters import job as cluster_job
from scoring.jobs.queue import cancel_job, start_job
from scoring.jobs.runner import run_job
from scoring.models import Job
from tests.support import owner_of


@pytest.fixture
def busy(monkeypatch):
    """As while another thread clusters a large item."""
    lock = Lock()
    lock.acquire()
    monkeypatch.setattr(cluster_job, "_holding_a_large_item", lock)
    return lock


def cluster_again(item, monkeypatch, *, large_past, meanwhile=lambda job: None):
    monkeypatch.setattr(cluster_job, "_LARGE", large_past)
    item.clusters.update(size=0)
    job, checkpoint = (
        start_job(item=item, kind="cluster", user=owner_of(item.project)),
        cluster_job.JobAttempt.checkpoint,
    )

    def interrupted(run, progress):
        meanwhile(job)
        checkpoint(run, progress)

    monkeypatch.setattr(cluster_job.JobAttempt, "checkpoint", interrupted)
    run_job(job.pk)
    job.refresh_from_db()
    return job.state, sum(item.clusters.values_list("size", flat=True))


def test_a_small_item_does_not_wait(unrated, busy, monkeypatch):
    assert cluster_again(unrated, monkeypatch, large_past=18) == (Job.State.DONE, 18)


def test_a_large_item_waits_and_can_be_cancelled_meanwhile(unrated, busy, monkeypatch):
    assert cluster_again(unrated, monkeypatch, large_past=17, meanwhile=cancel_job) == (Job.State.CANCELLED, 0)
    assert busy.locked()


def test_many_new_responses_wait_too(unrated, busy, monkeypatch):
    monkeypatch.setattr(cluster_job, "_MANY_NEW", 5)
    assert cluster_again(unrated, monkeypatch, large_past=18) == (Job.State.DONE, 18)
    unrated.clusters.all().delete()
    assert cluster_again(unrated, monkeypatch, large_past=18, meanwhile=cancel_job) == (Job.State.CANCELLED, 0)


def test_a_large_item_takes_its_turn_and_gives_it_up(unrated, busy, monkeypatch):
    held = []

    def note_and_release_once(_job):
        if not held:
            busy.release()
        held.append(busy.locked())

    assert cluster_again(unrated, monkeypatch, large_past=17, meanwhile=note_and_release_once) == (Job.State.DONE, 18)
    assert held[0] is False
    assert set(held[1:]) == {True}
    assert not busy.locked()
