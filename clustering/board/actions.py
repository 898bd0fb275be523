"""What a rater can do with a screen. Each card goes through the same use case as a task of the queue."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import transaction

from clustering.board.layout import CARD_KEYS
from clustering.board.screens import open_screen
from clustering.models import Task
from clustering.review.actions import StaleError, score_task, skip_task
from clustering.review.queue import NextTask, lease, release_tasks
from clustering.review.undo import take_back, undoable_tasks
from scoring.engine.errors import InputError
from scoring.feedback.given import GivenFeedback
from scoring.models import Item, User
from scoring.scores.ratings import HumanScore, parse_human_score

SKIP = "skip"
"""A mark in place of a score or a condition code."""


class Confirmed(NamedTuple):
    scored: int
    skipped: int
    lost: int
    """Cards that someone else had taken or changed, so that their marks were not recorded."""


class Undone(NamedTuple):
    marks: dict[int, str]
    """What the rater had given the cards that are open again, by place."""
    kept: int
    """Cards whose scores stay: blind checks, and those that someone has acted on since."""


@transaction.atomic
def confirm_screen(
    *,
    item: Item,
    user: User,
    screen: UUID,
    marks: Mapping[int, str],
    feedback: Mapping[int, GivenFeedback] | None = None,
) -> Confirmed:
    """Records each card's mark and feedback, given by place. If one is lacking or unfit, nothing is recorded."""
    item.lock()
    tasks = [task for task in open_screen(item, user) if task.screen == screen]
    if not tasks:
        is_saved = undoable_tasks(item, user).filter(screen=screen).exists()
        raise StaleError(
            "That screen was saved already, and counts once."
            if is_saved
            else "Your hold on that screen had ended, so nothing was recorded."
        )
    if any(task.place not in marks for task in tasks):
        raise InputError("Give every card a score first.")
    scores = {task.pk: _score_of(task, item, marks, feedback or {}) for task in tasks if marks[task.place] != SKIP}
    done = []
    for task in tasks:
        try:
            if task.pk in scores:
                score_task(task=task, human_score=scores[task.pk])
            else:
                skip_task(task=task)
        except InputError:
            continue
        done.append(task.pk)
    release_tasks(item=item, user=user)
    scored = len(scores.keys() & done)
    return Confirmed(scored, len(done) - scored, len(marks) - len(done))


def _score_of(task: Task, item: Item, marks: Mapping[int, str], feedback: Mapping[int, GivenFeedback]) -> HumanScore:
    try:
        return parse_human_score(marks[task.place], item, feedback.get(task.place))
    except InputError as error:
        raise InputError(f"Card {CARD_KEYS[task.place].upper()}: {error}") from error


@transaction.atomic
def undo_screen(*, item: Item, user: User, screen: UUID) -> Undone:
    """Takes back what can be of a confirmed screen, and gives the rater those cards again, in their places."""
    item.lock()
    tasks = list(undoable_tasks(item, user).filter(screen=screen))
    if not tasks:
        raise StaleError("That screen is undone already.")
    release_tasks(item=item, user=user)
    marks, again = {}, uuid4()
    for task in tasks:
        rating = task.last_score()
        try:
            take_back(task)
        except InputError:
            Task.objects.filter(pk=task.pk).update(is_kept=True)
            continue
        lease(item, user, NextTask.again(task), screen=again, place=task.place, chances=task.chances)
        marks[task.place] = (rating.code or str(rating.score)) if rating else SKIP
    return Undone(marks, len(tasks) - len(marks))
