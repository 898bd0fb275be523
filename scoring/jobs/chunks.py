"""Splits an item's unscored responses into chunks, which any worker may score.

Scoring a response twice stores one score. So a claim only saves work, and the job can redo whatever a helper left.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from django.db.models import QuerySet

from scoring.db.bulk import batched, id_list
from scoring.engine.filling.columns import CellPicker
from scoring.jobs.cores import LostProcessError, usable_cores
from scoring.jobs.messages import send_message
from scoring.jobs.runner import JobAttempt
from scoring.jobs.turns import Turns
from scoring.jobs.workers import Queue, live_workers
from scoring.models import Chunk, Job, Response, RubricVersion

TASK_NAME = "scoring.help_to_score"
SIZE = 900
_WAIT_SECONDS = 0.02
_CHUNKS_FOR_A_PROCESS = 10
"""With fewer, starting one would cost more than it saves."""
_CHUNKS_WORTH_A_WAIT = 5
_scoring = Turns()
"""Held while this process scores. A second thread would only slow the first, so only a short job goes on without it."""
ScoreAll = Callable[[Iterable[QuerySet[Response]], int], Iterator[None]]
"""Scores batches on so many processes, and yields as each is stored. It may take a few ahead."""


def unscored(version: RubricVersion) -> QuerySet[Response]:
    # A difference, not a join: PostgreSQL takes a new version to have no scores, and would compare every pair.
    left = version.item.current_responses().values("pk").difference(version.machine_scores.values("response"))
    return Response.objects.filter(pk__in=left)


def score_in_chunks(run: JobAttempt, version: RubricVersion, scorer_of: Callable[[RubricVersion], ScoreAll]) -> int:
    """Returns how many responses were waiting, once all of them have their score."""
    waiting = unscored(version).order_by("pk").values_list("pk", flat=True)
    # A long job asks for its turn again and again, and counting is far quicker than finding them.
    fewest = version.item.current_responses().count() - version.machine_scores.count()
    is_long = fewest > SIZE * _CHUNKS_WORTH_A_WAIT or len(waiting) > SIZE * _CHUNKS_WORTH_A_WAIT
    with run.holding(_scoring) if is_long else _scoring.if_free():
        ids = list(waiting)
        _post_and_score(run, version, ids, scorer_of(version))  # The scorer's caches go before the next job starts.
    return len(ids)


def _post_and_score(run: JobAttempt, version: RubricVersion, ids: list[int], score_all: ScoreAll) -> None:
    bounds = [(ids[start], ids[min(start + SIZE, len(ids)) - 1]) for start in range(0, len(ids), SIZE)]
    with run.committing():
        # Jobs of one item run one at a time, so any other chunk was left by one that stopped.
        Chunk.objects.filter(version__item=version.item_id).delete()
        posted = Chunk.objects.bulk_create(Chunk(job=run.job, version=version, first=a, last=b) for a, b in bounds)
    chunks = Chunk.objects.filter(job=run.job)

    def on_claim(held: int) -> None:
        run.checkpoint(1 - chunks.count() / len(posted))
        _ask_for_help(run.job, chunks, held)

    try:
        slowest = 0.0
        with suppress(LostProcessError):  # What the pool has left is scored below.
            slowest = _work(chunks, version, score_all, _processes_for(version, ids), on_claim)
        patience = time.monotonic() + slowest
        while chunks.exists() and time.monotonic() < patience:
            time.sleep(_WAIT_SECONDS)
        # Whatever a slow or dead helper left, and whatever has arrived since.
        late = batched(list(unscored(version).values_list("pk", flat=True)))
        for _ in score_all((version.item.responses.filter(pk__in=some) for some in late), 1):
            run.checkpoint(0.99)
    finally:
        chunks.delete()


def _processes_for(version: RubricVersion, ids: list[int]) -> int:
    """The cores that the other workers, which will be asked to help, leave free. Copies are no work for them."""
    enough = SIZE * _CHUNKS_FOR_A_PROCESS
    helpers = max(live_workers().filter(queue=Queue.CHUNKS).count() - 1, 0)
    most = min(usable_cores() - helpers, len(ids) // enough)
    if most < 2:
        return 1
    said = ["text", "spans", *["attributes"] * bool(CellPicker(version.any_rubric))]
    different = version.item.current_responses().filter(pk__gte=ids[0]).order_by().values(*said).distinct()
    return max(different[: most * enough].count() // enough, 1)


def help_with(job_id: int, scorer_of: Callable[[RubricVersion], ScoreAll]) -> None:
    chunks = Chunk.objects.filter(job=job_id, job__state=Job.State.RUNNING)
    with _scoring.if_free() as is_free:
        if is_free and (first := chunks.filter(is_taken=False).select_related("version").first()):
            _work(chunks.filter(version=first.version), first.version, scorer_of(first.version))


def _claim(chunks: QuerySet[Chunk]) -> Chunk | None:
    free = chunks.filter(is_taken=False)
    while chunk := free.order_by("pk").first():
        if Chunk.objects.filter(pk=chunk.pk, is_taken=False).update(is_taken=True):
            return chunk
    return None


def _ask_for_help(job: Job, chunks: QuerySet[Chunk], held: int) -> None:
    """Again with each chunk, since a worker that is scoring drops the message."""
    busy = 1 + chunks.filter(is_taken=True).count() - held
    idle = live_workers().filter(queue=Queue.CHUNKS).count() - busy
    for _ in range(min(idle, chunks.filter(is_taken=False).count() // 2)):
        send_message(TASK_NAME, job.pk, Queue.CHUNKS)


def _work(
    chunks: QuerySet[Chunk],
    version: RubricVersion,
    score_all: ScoreAll,
    processes: int = 1,
    on_claim: Callable[[int], None] = lambda held: None,
) -> float:
    """Scores chunks while any is free, and returns the seconds that the slowest took.

    `on_claim` is told how many this worker holds.
    """
    held: deque[tuple[Chunk, float]] = deque()

    def batches() -> Iterator[QuerySet[Response]]:
        while chunk := _claim(chunks):
            held.append((chunk, time.monotonic()))
            on_claim(len(held))
            yield _unscored_in(chunk, version)

    slowest = 0.0
    for _ in score_all(batches(), processes):
        chunk, claimed_at = held.popleft()
        Chunk.objects.filter(pk=chunk.pk).delete()
        slowest = max(slowest, time.monotonic() - claimed_at)
    return slowest


def _unscored_in(chunk: Chunk, version: RubricVersion) -> QuerySet[Response]:
    """Not by `unscored`, which goes through the whole item."""
    ids = (chunk.first, chunk.last)
    done = version.machine_scores.filter(response__pk__range=ids).values_list("response", flat=True)
    return version.item.current_responses().filter(pk__range=ids).exclude(pk__in=id_list(done)).order_by("pk")
