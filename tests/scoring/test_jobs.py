from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from scoring.engine.errors import InputError
from scoring.jobs import recovery
from scoring.jobs.queue import cancel_job, start_job, unfinished_jobs, why_waiting
from scoring.jobs.runner import run_job
from scoring.jobs.workers import report_alive
from scoring.models import Job
from scoring.scores.publish import publish_rubric
from tests.support import PIZZA, run_jobs


@pytest.fixture
def job(item, owner):
    return start_job(item=item, kind="cluster", user=owner)


@pytest.fixture
def run_with(job, monkeypatch):
    def run(handler):
        monkeypatch.setattr("clustering.clusters.job.refresh_clusters", handler)
        run_job(job.pk)
        job.refresh_from_db()
        return job.state

    return run


def test_a_message_delivered_twice_runs_once(run_with):
    runs = []
    assert [run_with(runs.append), run_with(runs.append)] == ["done", "done"]
    assert len(runs) == 1


def test_a_waiting_job_serves_for_a_like_one(job, item, owner):
    assert start_job(item=item, kind="cluster", user=owner) == job


def test_like_jobs_do_not_run_side_by_side(run_with, item, owner):
    def start_another(run):
        other = start_job(item=item, kind="cluster", user=owner)
        run_job(other.pk)
        run.result["other"] = Job.objects.get(pk=other.pk).state

    assert run_with(start_another) == "done"
    assert Job.objects.filter(result__other="queued").exists()


@pytest.mark.parametrize(
    ("error", "message"), [(InputError("Too few."), "Too few."), (KeyError("x"), "An unexpected KeyError")]
)
def test_a_failure_says_why(run_with, job, error, message):
    def fail(run):
        raise error

    assert run_with(fail) == "failed"
    assert job.error.startswith(message)


def test_a_job_can_be_cancelled_while_it_waits(run_with, job):
    cancel_job(job)
    assert run_with(lambda run: pytest.fail("It ran.")) == "cancelled"


def test_a_job_can_be_cancelled_while_it_runs(run_with, job):
    def work(run):
        cancel_job(job)
        run.checkpoint(0.5)

    assert run_with(work) == "cancelled"


def test_a_worker_taken_for_dead_changes_nothing(run_with, job, item):
    def work(run):
        Job.objects.filter(pk=job.pk).update(attempt=2)
        with run.committing():
            item.clusters.all().delete()

    assert run_with(work) == "running"
    assert item.clusters.exists()


@pytest.mark.parametrize(
    ("state", "attempt", "age", "outcome", "is_sent"),
    [
        ("running", 1, 5, "running", False),
        ("running", 1, 100, "queued", True),
        ("running", 3, 100, "failed", False),
        ("queued", 0, 100, "queued", True),
    ],
)
def test_the_sweeper_recovers_lost_jobs(job, monkeypatch, state, attempt, age, outcome, is_sent):
    sent = []
    monkeypatch.setattr(recovery, "send", sent.append)
    Job.objects.filter(pk=job.pk).update(
        state=state, attempt=attempt, heartbeat_at=timezone.now() - timedelta(seconds=age)
    )
    recovery.sweep()
    job.refresh_from_db()
    assert job.state == outcome
    assert sent == [job.pk] * is_sent


@pytest.mark.parametrize(
    ("served", "running", "reason"),
    [
        (["learning"], [], "No worker is running for it."),
        (["celery"], ["cluster"], "It follows a like job"),
        (["celery"], ["score", "import"], "The workers are busy with others."),
        (["celery", "learning"], ["score", "learn", "link"], "check its broker"),
        (["celery"], [], "check its broker"),
    ],
)
def test_a_job_that_has_waited_long_says_why(item, client, owner, settings, served, running, reason):
    settings.MPT_WORKER_THREADS = 2
    report_alive(served)
    for kind in running:
        item.jobs.create(kind=kind, state="running", created_by=owner)
    job = start_job(item=item, kind="cluster", user=owner)
    assert why_waiting(job) == ""
    job.created_at -= timedelta(minutes=1)
    job.save()
    client.force_login(owner)
    assert reason in client.get(job.item.get_absolute_url()).text
    job.heartbeat_at += timedelta(minutes=1)
    assert why_waiting(job) == ""


def test_a_page_loads_again_if_a_job_ends_while_it_is_made(client, item, owner, monkeypatch):
    publish_rubric(item=item, rubric=PIZZA, user=owner)
    monkeypatch.setattr("scoring.views.items.show_prompts", lambda item: run_jobs() or [])
    client.force_login(owner)
    assert "?reload" in client.get(item.get_absolute_url()).text


def test_polling_goes_on_if_the_last_job_ends_while_its_strip_is_made(client, item, owner, monkeypatch):
    def ending_once_read(item):
        jobs = unfinished_jobs(item)
        run_jobs()
        return jobs

    publish_rubric(item=item, rubric=PIZZA, user=owner)
    monkeypatch.setattr("scoring.views.jobs.unfinished_jobs", ending_once_read)
    client.force_login(owner)
    assert "?reload" in client.get(reverse("item-jobs", args=[item.pk]) + "?reload").text
