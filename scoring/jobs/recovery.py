"""Recovers jobs whose worker died or whose message was lost. Every worker does this in the background."""

import logging
import time
from collections.abc import Collection

from django.db import DatabaseError, connection
from django.utils import timezone

from scoring.jobs.queue import send
from scoring.jobs.workers import STALE_AFTER as STALE_AFTER
from scoring.jobs.workers import Queue, report_alive
from scoring.models import Job
from scoring.signals import worker_started

MOST_ATTEMPTS = 3
_SWEEP_SECONDS = STALE_AFTER.total_seconds() / 4.5
logger = logging.getLogger(__name__)


def sweep(*, resend_all: bool = False) -> None:
    now = timezone.now()
    stale = Job.objects.filter(heartbeat_at__lt=now - STALE_AFTER)
    orphaned = stale.filter(state=Job.State.RUNNING)
    orphaned.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    orphaned.filter(attempt__gte=MOST_ATTEMPTS).update(
        state=Job.State.FAILED, error=f"Its worker stopped {MOST_ATTEMPTS} times before it was done.", finished_at=now
    )
    orphaned.update(state=Job.State.QUEUED)
    waiting = (Job.objects.all() if resend_all else stale).filter(state=Job.State.QUEUED)
    for job_id in list(waiting.order_by("pk").values_list("pk", flat=True)):
        waiting.filter(pk=job_id).update(heartbeat_at=now)
        send(job_id)


def sweep_forever(queues: Collection[str] = tuple(Queue)) -> None:
    is_first = True
    while True:
        try:
            report_alive(queues)
            sweep(resend_all=is_first)
            if is_first:
                worker_started.send(None)
            is_first = False
        except DatabaseError:
            logger.exception("Jobs could not be swept")
        finally:
            connection.close()
        time.sleep(_SWEEP_SECONDS)
