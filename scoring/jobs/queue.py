"""Starts, cancels and retries jobs."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring.db.prepared import prepared
from scoring.jobs.messages import send_message
from scoring.jobs.workers import Queue, places_for_jobs
from scoring.models import Item, Job, Upload, User

TASK_NAME = "scoring.run_job"
ROUTINE = (Job.Kind.SCORE, Job.Kind.CLUSTER, Job.Kind.LINK)
"""The kinds that keep an item up to date."""
_LONG = (Job.Kind.LEARN, Job.Kind.COMPARISON, Job.Kind.LINK)


def start_job(
    *, item: Item, kind: str, user: User, settings: dict[str, Any] | None = None, seed: int = 0, delay: float = 0
) -> Job:
    """A like job that is still waiting will see the same data, so it serves for this one too.

    With a `delay`, in seconds, it waits for more such requests to gather, unless one of them cannot wait.
    """
    settings, due = settings or {}, timezone.now() + timedelta(seconds=delay)
    with transaction.atomic(savepoint=False):
        job = next((job for job in _locked_waiting_jobs(item.pk, kind, seed) if job.settings == settings), None)
        if not job:
            job = item.jobs.create(kind=kind, settings=settings, seed=seed, created_by=user, heartbeat_at=due)
            transaction.on_commit(partial(send, job.pk, delay) if delay else partial(send, job.pk))
        elif not delay and job.heartbeat_at > timezone.now():
            Job.objects.filter(pk=job.pk).update(heartbeat_at=due)
            transaction.on_commit(partial(send, job.pk))
    return job


@prepared
def _locked_waiting_jobs(item_id: int, kind: str, seed: int) -> QuerySet[Job]:
    """Locked, so that no worker claims one before the changes that it has to see are committed."""
    return Job.objects.select_for_update().filter(item=item_id, kind=kind, state=Job.State.QUEUED, seed=seed)


def rescore(item: Item, user: User, *, delay: float = 0) -> None:
    kind = Job.Kind.SCORE if item.versions.exists() else Job.Kind.CLUSTER
    start_job(item=item, kind=kind, user=user, delay=delay)


def start_upload_job(*, upload: Upload, kind: str) -> Job:
    job = Job.objects.create(upload=upload, kind=kind, created_by=upload.created_by)
    transaction.on_commit(partial(send, job.pk))
    return job


def queue_of(kind: str) -> Queue:
    return Queue.LEARNING if kind in _LONG else Queue.EVERYDAY


def why_waiting(job: Job) -> str:
    """Empty unless it is due, and has waited for long."""
    if not job.has_waited_long or job.heartbeat_at > timezone.now():
        return ""
    queue, running = queue_of(job.kind), Job.objects.filter(state=Job.State.RUNNING)
    if not (places := places_for_jobs(queue)):
        return "No worker is running for it."
    if job.item_id and running.filter(item=job.item_id, kind=job.kind).exists():
        return "It follows a like job on this item."
    if sum(queue_of(kind) == queue for kind in running.values_list("kind", flat=True)) >= places:
        return "The workers are busy with others."
    if job.kind in (Job.Kind.SCORE, Job.Kind.CLUSTER) and running.filter(kind=job.kind).exists():
        return "Large items take turns, and it follows a like job on another."
    return "No worker has taken it. If this lasts, whoever runs this server should check its broker. Nothing is lost."


def send(job_id: int, delay: float = 0) -> None:
    for kind in Job.objects.filter(pk=job_id).values_list("kind", flat=True):
        send_message(TASK_NAME, job_id, queue_of(kind), delay)


def cancel_job(job: Job) -> None:
    same = Job.objects.filter(pk=job.pk)
    stop_jobs(same.filter(state=Job.State.QUEUED))
    same.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def stop_jobs(jobs: QuerySet[Job]) -> None:
    """At once: one that is running can commit nothing more."""
    jobs.filter(state__in=Job.ACTIVE).update(state=Job.State.CANCELLED, finished_at=timezone.now())


def retry_job(job: Job, *, user: User) -> Job:
    return start_job(item=job.item, kind=job.kind, user=user, settings=job.settings, seed=job.seed)


def unfinished_jobs(item: Item) -> list[Job]:
    """The latest scoring, clustering and linking jobs, unless they are done."""
    latest = (item.jobs.filter(kind=kind).first() for kind in ROUTINE)
    return [job for job in latest if job and job.state != Job.State.DONE]
