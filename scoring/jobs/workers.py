"""The queues, and the workers that are alive to serve them."""

from collections.abc import Collection
from datetime import timedelta
from enum import StrEnum
from uuid import uuid4

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from scoring.models import Worker

STALE_AFTER = timedelta(seconds=settings.MPT_WORKER_TIMEOUT)
_NAME = uuid4().hex


class Queue(StrEnum):
    EVERYDAY = "celery"
    """Imports, scoring and clustering, which people wait for."""
    LEARNING = "learning"
    """Jobs that may run for an hour."""
    CHUNKS = "chunks"
    """Help with scoring, from any worker that is free."""


def report_alive(queues: Collection[str]) -> None:
    now = timezone.now()
    Worker.objects.bulk_create(
        [Worker(name=_NAME, queue=queue, seen_at=now) for queue in queues],
        update_conflicts=True,
        unique_fields=["name", "queue"],
        update_fields=["seen_at"],
    )
    Worker.objects.filter(seen_at__lt=now - STALE_AFTER).delete()


def report_gone() -> None:
    Worker.objects.filter(name=_NAME).delete()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - STALE_AFTER)


def places_for_jobs(queue: Queue) -> int:
    return live_workers().filter(queue=queue).count() * int(settings.MPT_WORKER_THREADS)


def unserved_queues() -> list[Queue]:
    """Of those in which a job would wait."""
    served = set(live_workers().values_list("queue", flat=True))
    return [queue for queue in (Queue.EVERYDAY, Queue.LEARNING) if queue not in served]
