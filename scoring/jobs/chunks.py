"""Splits an item's unscored responses into chunks, which any worker may score.

Scoring a response twice stores one score. So a claim only saves work, and the job can redo whatever a helper left.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from django.db.models import QuerySet

from scoring.db.bulk import batched
from scoring.jobs.messages import send_message
from scoring.jobs.runner import JobAttempt
from scoring.jobs.workers import Queue, live_workers
from scoring.models import Chunk, Job, Response, RubricVersion

TASK_NAME = "scoring.help_to_score"
SIZE = 900
_WAIT_SECONDS = 0.02
_scoring = Lock()
"""Held while this process scores. A second thread would only take turns with the first."""
ScoreAll = Callable[[list[Response]], None]


def unscored(version: RubricVersion) -> QuerySet[Response]:
    # A difference, not a join: PostgreSQL takes a new version to have no scores, and would compare every pair.
    left = version.item.current_responses().values("pk").difference(version.machine_scores.values("response"))
    return Response.objects.filter(pk__in=left)


def score_in_chunks(run: JobAttempt, version: RubricVersion, score_all: ScoreAll) -> int:
    """Returns how many responses were waiting, once all of them have their score."""
    ids = list(unscored(version).order_by("pk").values_list("pk", flat=True))
    bounds = [(ids[start], ids[min(start + SIZE, len(ids)) - 1]) for start in range(0, len(ids), SIZE)]
    with run.committing():
        # Jobs of one item run one at a time, so any other chunk was left by one that stopped.
        Chunk.objects.filter(version__item=version.item_id).delete()
        posted = Chunk.objects.bulk_create(Chunk(job=run.job, version=version, first=a, last=b) for a, b in bounds)
    chunks, slowest = Chunk.objects.filter(job=run.job), 0.0
    try:
        with _if_free():
            while chunk := _claim(chunks):
                run.checkpoint(1 - chunks.count() / len(posted))
                _ask_for_help(run.job, chunks)
                started = time.monotonic()
                _work(chunk, version, score_all)
                slowest = max(slowest, time.monotonic() - started)
            patience = time.monotonic() + slowest
            while chunks.exists() and time.monotonic() < patience:
                time.sleep(_WAIT_SECONDS)
            # Whatever a slow or dead helper left, and whatever has arrived since.
            for late in batched(list(unscored(version).values_list("pk", flat=True))):
                run.checkpoint(0.99)
                score_all(list(Response.objects.filter(pk__in=late)))
    finally:
        chunks.delete()
    return len(ids)


def help_with(job_id: int, scorer_of: Callable[[RubricVersion], ScoreAll]) -> None:
    chunks = Chunk.objects.filter(job=job_id, job__state=Job.State.RUNNING)
    with _if_free() as is_free:
        score_all = None
        while is_free and (chunk := _claim(chunks)):
            if score_all is None:
                version = chunk.version
                score_all, chunks = scorer_of(version), chunks.filter(version=version)
            _work(chunk, version, score_all)


@contextmanager
def _if_free() -> Iterator[bool]:
    is_free = _scoring.acquire(blocking=False)
    try:
        yield is_free
    finally:
        if is_free:
            _scoring.release()


def _claim(chunks: QuerySet[Chunk]) -> Chunk | None:
    free = chunks.filter(is_taken=False)
    while chunk := free.order_by("pk").first():
        if Chunk.objects.filter(pk=chunk.pk, is_taken=False).update(is_taken=True):
            return chunk
    return None


def _ask_for_help(job: Job, chunks: QuerySet[Chunk]) -> None:
    """Again with each chunk, since a worker that is scoring drops the message."""
    idle = live_workers().filter(queue=Queue.CHUNKS).count() - chunks.filter(is_taken=True).count()
    for _ in range(min(idle, chunks.filter(is_taken=False).count() // 2)):
        send_message(TASK_NAME, job.pk, Queue.CHUNKS)


def _work(chunk: Chunk, version: RubricVersion, score_all: ScoreAll) -> None:
    # Not `unscored`, which goes through the whole item.
    ids = (chunk.first, chunk.last)
    done = set(version.machine_scores.filter(response__pk__range=ids).values_list("response", flat=True))
    score_all([each for each in version.item.current_responses().filter(pk__range=ids) if each.pk not in done])
    Chunk.objects.filter(pk=chunk.pk).delete()
