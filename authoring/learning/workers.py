"""Spreads a run's restarts and grid cells over workers.

The run posts them as a batch of shares, asks for helpers through Celery, and then takes shares itself. So it never
waits for a worker that is not there, and a lost message only costs time. A share's result depends on the batch, the
seed and its number alone, whoever works on it.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from authoring.engine.learning.annealing import Restart, Search
from authoring.engine.learning.grid import Split, cross_validate
from authoring.engine.learning.search_space import SearchSpace, from_bytes, to_bytes
from authoring.engine.learning.settings import Settings
from authoring.learning import TASK_NAME
from authoring.models import Batch, Share
from scoring.jobs.messages import send_message
from scoring.jobs.runner import JobAttempt
from scoring.jobs.workers import STALE_AFTER, Queue

_HELPERS = 8
"""Asked for at first. Each asks for the next when it is done, so that other jobs can get in between."""
_SAVE_SECONDS = 0.25
_WAIT_SECONDS = 0.05


def distribute(
    run: JobAttempt,
    kind: Batch.Kind,
    terrains: Sequence[SearchSpace],
    settings: Sequence[Settings],
    keep_going: Callable[[list[Share]], bool],
) -> list[Share]:
    """One share for each of the settings. When `keep_going` says no, those under way keep their best and end."""
    content = to_bytes(terrains)
    with run.committing():
        # Jobs of one item run one at a time, so any other batch was left by a worker that died.
        Batch.objects.filter(job__item=run.job.item).delete()
        batch = Batch.objects.create(job=run.job, kind=kind, terrains=content)
        Share.objects.bulk_create(
            Share(batch=batch, number=number, settings=own.model_dump()) for number, own in enumerate(settings)
        )
        for _ in range(min(len(settings) - 1, _HELPERS)):
            transaction.on_commit(partial(_ask_for_help, batch.pk))

    def look() -> None:
        if not keep_going(list(batch.shares.all())):
            Batch.objects.filter(pk=batch.pk).update(is_stopped=True)

    try:
        while (share := _claim(batch.pk)) or _under_way(batch.pk).exists():
            if share:
                _work(share, terrains, after_saving=look)
            else:
                time.sleep(_WAIT_SECONDS)
            look()
        # A helper may have finished since the last look.
        shares = list(batch.shares.all())
        keep_going(shares)
        return shares
    finally:
        Batch.objects.filter(pk=batch.pk).delete()


def help_with(batch_id: int) -> None:
    """Works on one share, if any is left."""
    if not (share := _claim(batch_id)):
        return
    try:
        for content in Batch.objects.filter(pk=batch_id).values_list("terrains", flat=True):
            _work(share, list(from_bytes(bytes(content))))
    except Exception:
        # The run takes the share back, and reports the error if it meets it too.
        _held(share).update(state=Share.State.WAITING)
        raise
    if Share.objects.filter(batch=batch_id, batch__is_stopped=False, state=Share.State.WAITING).exists():
        _ask_for_help(batch_id)


def _ask_for_help(batch_id: int) -> None:
    send_message(TASK_NAME, batch_id, Queue.LEARNING)


def _under_way(batch_id: int) -> QuerySet[Share]:
    """Those that a live worker holds, or that one may yet take."""
    is_alive = Q(state=Share.State.RUNNING, heartbeat_at__gte=timezone.now() - STALE_AFTER)
    return Share.objects.filter(is_alive | Q(batch__is_stopped=False) & ~Q(state=Share.State.DONE), batch=batch_id)


def _claim(batch_id: int) -> Share | None:
    is_orphaned = Q(state=Share.State.RUNNING, heartbeat_at__lt=timezone.now() - STALE_AFTER)
    free = Share.objects.filter(Q(state=Share.State.WAITING) | is_orphaned, batch=batch_id)
    for share in free.filter(batch__is_stopped=False):
        claimed = {"state": Share.State.RUNNING, "attempt": share.attempt + 1, "heartbeat_at": timezone.now()}
        if free.filter(pk=share.pk, attempt=share.attempt).update(**claimed):
            share.attempt += 1
            return share
    return None


def _held(share: Share) -> QuerySet[Share]:
    """Empty once another worker has taken the share over, or the run has ended."""
    return Share.objects.filter(pk=share.pk, attempt=share.attempt)


def _work(share: Share, terrains: Sequence[SearchSpace], after_saving: Callable[[], None] = lambda: None) -> None:
    settings, saved_at = Settings.model_validate(share.settings), -_SAVE_SECONDS
    result: dict[str, Any] = {}
    batch = Batch.objects.filter(pk=share.batch_id)

    def keep_going(progress: float) -> bool:
        nonlocal saved_at
        share.progress = progress
        if time.monotonic() - saved_at < _SAVE_SECONDS:
            return True
        saved_at = time.monotonic()
        is_held = _held(share).update(progress=progress, result=result, heartbeat_at=timezone.now())
        after_saving()
        return bool(is_held) and batch.filter(is_stopped=False).exists()

    for kind, seed in list(batch.values_list("kind", "job__seed")):
        if kind == Batch.Kind.GRID:
            splits = [Split(*pair) for pair in zip(terrains[::2], terrains[1::2], strict=True)]
            result["fit"] = cross_validate(settings, splits, seed, keep_going)
        else:
            restart, result["steps"] = Restart(Search(terrains[0], settings), seed, share.number), []
            for step in restart.run():
                result["steps"].append(step._asdict())
                if not keep_going(step.iteration / settings.iterations):
                    break
            result |= {"best": restart.best, "layout": [array.tolist() for array in restart.encoded]}
    _held(share).update(state=Share.State.DONE, progress=share.progress, result=result)
