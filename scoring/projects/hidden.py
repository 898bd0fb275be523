"""Hidden projects, in which many rows are stored or deleted a batch at a time, while nobody can see them.

A hidden project has no members. An archive is opened into one, which then becomes a real project. An undo moves
an import's rows into one. Whatever a killed process leaves behind is swept away later.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import CASCADE
from django.utils import timezone

from scoring.db.bulk import batched, delete_rows, forget_deleted
from scoring.engine.errors import InputError
from scoring.models import Project, Staging, User
from scoring.projects.owned_rows import is_late, owned_models, references, rows_of

ABANDONED_AFTER = timedelta(minutes=30)
_REST = 0.25
"""For each second that a lot took."""
_SURE_GAP_SECONDS = 0.12
"""Longer than the 0.1 s for which a waiting writer sleeps between its tries, so that it cannot miss the gap."""
_SURE_GAP_AFTER_SECONDS = 0.5
_held_seconds = ContextVar("held_seconds", default=0.0)
"""For how long this thread has held the lock since its last such gap."""


@contextmanager
def paced_transaction() -> Iterator[None]:
    """A transaction, and then a pause: SQLite has one lock and no queue for it, so a rater needs a gap to get in."""
    is_shared = connection.vendor == "sqlite" and not connection.in_atomic_block
    with transaction.atomic():
        started = time.monotonic()
        yield
    if is_shared:
        time.sleep(_pause_after(time.monotonic() - started))


def _pause_after(seconds: float) -> float:
    held = _held_seconds.get() + seconds
    is_gap_due = held >= _SURE_GAP_AFTER_SECONDS
    _held_seconds.set(0.0 if is_gap_due else held)
    return max(min(seconds * _REST, 0.2), _SURE_GAP_SECONDS if is_gap_due else 0)


@transaction.atomic
def open_staging(serves: int | None = None, name: str = "(hidden)") -> Staging:
    return Staging.objects.create(project=Project.objects.create(name=name), serves=serves)


@contextmanager
def hidden_project() -> Iterator[Staging]:
    """If the block fails, all that it stored there is left to `sweep_stagings`."""
    staging = open_staging()
    try:
        yield staging
    except Exception:
        if not connection.needs_rollback:
            abandon(staging)
        raise


@contextmanager
def filling(staging: Staging) -> Iterator[None]:
    """One lot's transaction."""
    with paced_transaction():
        if not Staging.objects.filter(pk=staging.pk, is_abandoned=False).update(touched_at=timezone.now()):
            raise InputError(
                "This was given up, since it stood still for too long or a student was deleted. "
                "Nothing was stored. Try again."
            )
        yield


def abandon(staging: Staging) -> None:
    Staging.objects.filter(pk=staging.pk).update(is_abandoned=True)


def stand_in_ending(project: Project) -> str:
    """Of the names of the accounts that are made for an archive's people. No real username can have a space."""
    return f" (archive {project.pk})"


def discard(project: Project) -> None:
    """Deletes a project that nobody can reach, and all that is in it. If it is stopped, it can be run again."""
    for model in owned_models():
        for field in filter(is_late, references(model)):
            if field.remote_field.on_delete is not CASCADE:  # Those point back, and the latest rows go first.
                rows_of(model, project).exclude(**{field.name: None}).update(**{field.name: None})
    for model in reversed(owned_models()):
        if model not in (Staging, Project):
            for ids in batched(sorted(rows_of(model, project).values_list("pk", flat=True), reverse=True)):
                with paced_transaction():
                    delete_rows(model._base_manager.filter(pk__in=ids))
    with transaction.atomic():
        delete_rows(User.objects.filter(is_active=False, username__endswith=stand_in_ending(project)))
        Project.objects.filter(pk=project.pk).delete()
    forget_deleted()


def sweep_stagings() -> None:
    Staging.objects.filter(touched_at__lt=timezone.now() - ABANDONED_AFTER).update(is_abandoned=True)
    for project in Project.objects.filter(staging__is_abandoned=True):
        discard(project)
