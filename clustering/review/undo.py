"""Undoing what a rater did in the queue."""

from django.db import transaction
from django.db.models import QuerySet

from clustering.clusters.decisions import recolour_around, undo_decision
from clustering.clusters.split_merge import undo_moves
from clustering.models import Check, Task
from clustering.review.actions import StaleError
from clustering.review.queue import NextTask, lease, release_tasks
from scoring.engine.errors import InputError
from scoring.models import Item, Rating, User
from scoring.scores.ratings import undo_rating
from scoring.signals import seed_undone

Outcome = Task.Outcome
_UNDOABLE = (Outcome.SCORED, Outcome.REARRANGED, Outcome.SKIPPED, Outcome.FLAGGED)


def undoable_tasks(item: Item, user: User) -> QuerySet[Task]:
    """The latest first."""
    return undoable_among(Task.objects.filter(item=item, rater=user))


def undoable_among(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """The latest first."""
    return tasks.filter(outcome__in=_UNDOABLE, is_kept=False).order_by("-pk")


def undo_task(*, task: Task) -> None:
    """Takes back all that the rater did in it, and gives it to them again.

    A task that cannot be undone is passed over from then on, so that the ones before it still can be.
    """
    try:
        _undo_task(task)
    except StaleError:
        raise
    except InputError as error:
        Task.objects.filter(pk=task.pk).update(is_kept=True)
        hint = " Undo again to take back the step before it." if undoable_tasks(task.item, task.rater).exists() else ""
        raise StaleError(f"That step was not undone. {error}{hint}") from error


@transaction.atomic
def _undo_task(task: Task) -> None:
    take_back(task)
    release_tasks(item=task.item, user=task.rater)
    lease(task.item, task.rater, NextTask.again(task))


@transaction.atomic
def take_back(task: Task) -> None:
    """Undoes the task's scores, moves and flag, or raises `InputError`."""
    item, user = task.item, task.rater
    item.lock()
    task.refresh_from_db()
    if task.outcome not in _UNDOABLE:
        raise StaleError("That step is undone already.")
    if task.ratings.filter(is_second=True).exists():
        raise InputError("It was a blind check, and the other score can now be seen. If they differ, a ruling follows.")
    if task.kind == Task.Kind.ADJUDICATION and task.ratings.filter(superseded_by__isnull=False).exists():
        raise InputError("Your ruling has been changed since.")
    Task.objects.filter(pk=task.pk).update(outcome=Outcome.UNDONE)
    while rating := task.ratings.active().order_by("pk").last():
        _undo_score(rating, user)
    undo_moves(task, user)
    if task.kind == Task.Kind.SEED:
        seed_undone.send(Task, task=task)
    if task.raised:
        _withdraw_flag(task.raised, user)


def _undo_score(rating: Rating, user: User) -> None:
    if not (cluster := rating.clusters.first()):
        undo_rating(rating=rating, user=user)
    elif cluster.decision() == rating:
        undo_decision(cluster=cluster, revision=cluster.revision, user=user, may_undo_others=False)
    else:
        raise InputError(f"{cluster} has been decided again since.")


def _withdraw_flag(flag: Check, user: User) -> None:
    if flag.active_ruling:
        raise InputError("An owner has ruled on your flag.")
    flag.delete()
    recolour_around(flag, user)
