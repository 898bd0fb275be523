"""Carries out a job, once, however often its message arrives."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from scoring.db.space import DISK_IS_FULL, is_from_full_disk
from scoring.engine.errors import InputError
from scoring.jobs.memory import give_back_memory
from scoring.jobs.queue import send
from scoring.jobs.turns import Turns
from scoring.models import Job

HEARTBEAT_SECONDS = settings.MPT_WORKER_TIMEOUT / 9
_REPORT_SECONDS = 0.25
_TURN_WAIT_SECONDS = 0.1
"""So that a stream of very short jobs cannot keep a long one from its turn."""
logger = logging.getLogger(__name__)


class StoppedError(Exception):
    """The job was cancelled, or has been handed to another worker."""


class _NoTurnError(Exception):
    """Another thread has the turn that the job needs."""

    def __init__(self, turns: Turns) -> None:
        self.turns = turns


class JobAttempt:
    """One attempt at a job. Its handler reports through this."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.result: dict[str, Any] = {}
        self._reported_at = 0.0
        self._is_wanted = True

    @property
    def claim(self) -> QuerySet[Job]:
        """Empty once a later attempt has taken over, so that a worker taken for dead can change nothing."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempt=self.job.attempt)

    def report(self, progress: float) -> bool:
        """Stores the progress and the result so far. Returns whether to go on."""
        if time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._is_wanted = bool(
                self.claim.filter(cancel_requested=False).update(progress=progress, result=self.result)
            )
        return self._is_wanted

    def checkpoint(self, progress: float) -> None:
        if not self.report(progress):
            raise StoppedError

    @contextmanager
    def holding(self, turns: Turns) -> Iterator[None]:
        """For long work. If another thread has the turn, the job goes back to the queue, and later starts afresh."""
        with turns.if_free(_TURN_WAIT_SECONDS) as is_free:
            if not is_free:
                raise _NoTurnError(turns)
            give_back_memory()
            yield

    @contextmanager
    def committing(self) -> Iterator[None]:
        """A transaction, under the item's lock, that happens only while this attempt still holds the job."""
        with transaction.atomic():
            if self.job.item_id:
                self.job.item.lock()
            if not self.claim.update(heartbeat_at=timezone.now()):
                raise StoppedError
            yield


Handler = Callable[[JobAttempt], None]
_runs: set[JobAttempt] = set()


def run_job(job_id: int) -> None:
    if not (job := _claim(job_id)):
        return
    run = JobAttempt(job)
    handler: Handler = import_string(settings.MPT_JOB_HANDLERS[job.kind])
    outcome: dict[str, Any] = {"state": Job.State.DONE, "progress": 1}
    with _heartbeat(run):
        try:
            handler(run)
        except _NoTurnError as refusal:
            if _put_back(run):
                refusal.turns.send_when_free(job.pk)
                return
            outcome = {"state": Job.State.CANCELLED}
        except StoppedError:
            outcome = {"state": Job.State.CANCELLED}
        except InputError as error:
            outcome = {"state": Job.State.FAILED, "error": str(error)}
        except Exception as error:
            logger.exception("%s failed", job)
            unexpected = f"An unexpected {type(error).__name__}. The worker's log has the details."
            outcome = {"state": Job.State.FAILED, "error": DISK_IS_FULL if is_from_full_disk(error) else unexpected}
        run.claim.update(result=run.result, finished_at=timezone.now(), **outcome)
    alike = Job.objects.filter(item=job.item_id, upload=job.upload_id, kind=job.kind, state=Job.State.QUEUED)
    for waiting in alike.filter(heartbeat_at__lte=timezone.now()).order_by("pk")[:1]:
        send(waiting.pk)


def release_claims() -> None:
    """Puts this process's jobs back in the queue, as it is about to stop."""
    for run in list(_runs):
        run.claim.update(state=Job.State.QUEUED)


def _put_back(run: JobAttempt) -> bool:
    """Unless it has been cancelled. It has done nothing, so this does not count among its attempts."""
    return bool(run.claim.filter(cancel_requested=False).update(state=Job.State.QUEUED, attempt=F("attempt") - 1))


def _claim(job_id: int) -> Job | None:
    # The constraint refuses a second running job of this kind and item. That one sends this one again when it ends.
    with suppress(IntegrityError), transaction.atomic():
        queued = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if queued.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat_at=timezone.now()):
            return Job.objects.select_related("item", "created_by").get(pk=job_id)
    return None


@contextmanager
def _heartbeat(run: JobAttempt) -> Iterator[None]:
    ended = Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            try:
                run.claim.update(heartbeat_at=timezone.now())
            except DatabaseError:
                logger.exception("The heartbeat of %s was missed", run.job)
            finally:
                connection.close()

    _runs.add(run)
    Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        _runs.discard(run)
