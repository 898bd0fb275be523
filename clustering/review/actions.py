"""What a rater can do with a task. Each act ends the task, so a repeated or stale submission finds nothing to do."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from clustering.clusters.changing import require_may_change
from clustering.clusters.decisions import decide_cluster, decide_locked, recolour_around
from clustering.clusters.split_merge import merge_clusters, split_cluster
from clustering.models import Check, Cluster, Task
from clustering.review.blind_checks import answer_check, begin_sample_check, maybe_ask_second_rater
from clustering.review.queue import NextTask, is_still_needed, lease
from clustering.review.rulings import rule_on
from clustering.review.seeds import answer_seed, keep_score, require_fit_changes, shown_cluster
from clustering.review.team import checks_with_ids
from scoring.db.bulk import insert_new_rows
from scoring.db.prepared import prepared
from scoring.engine.errors import InputError
from scoring.models import Rating
from scoring.scores.ratings import HumanScore, rate_response, recolour_soon

Outcome = Task.Outcome
_SET_BY_ACTS = ("outcome", "finished_at", "raised", "seed_score", "seed_traits", "seed_comment")


class StaleError(InputError):
    """The task is over, and the rater should be shown the next."""


def score_task(
    *,
    task: Task,
    human_score: HumanScore,
    error_kind: str = "",
    unticked: Collection[str] = (),
    merged: Collection[int] = (),
) -> None:
    """In a cluster, the `unticked` variants are split off first, and the clusters numbered in `merged` join."""
    with _ending(task, Outcome.SCORED):
        user = task.rater
        require_fit_changes(task, unticked, merged)
        if task.kind == Task.Kind.SEED:
            answer_seed(task, human_score)
        elif cluster := task.cluster:
            _rearrange(task, cluster, unticked, merged)
            standing = require_may_change(cluster, user)
            _note_ratings(task, decide_locked(cluster, standing, user, human_score, error_kind))
        elif task.kind == Task.Kind.REFERRAL:
            rating = rate_response(response=task.response, user=user, human_score=human_score, error_kind=error_kind)
            if rating.source == Rating.Source.DIRECT:
                maybe_ask_second_rater(rating)
            _note_ratings(task, rating)
        elif task.kind == Task.Kind.ADJUDICATION and task.subject:
            ruling = rule_on(check=task.subject, user=user, human_score=human_score, error_kind=error_kind, task=task)
            _note_ratings(task, *ruling)
        else:
            task.raised = None if task.subject else begin_sample_check(task.response, user)
            for check in filter(None, (task.subject, task.raised)):
                _note_ratings(task, answer_check(check, user, human_score, error_kind))
                if check.is_disputed:
                    recolour_around(check, user)
            if task.raised:  # The job draws more of the sample, and acts on what it shows.
                recolour_soon(task.item, user)


@transaction.atomic
def rearrange_task(*, task: Task, unticked: Collection[str] = (), merged: Collection[int] = ()) -> None:
    """Splits or merges without scoring. The rater keeps the cluster."""
    with _ending(task, Outcome.REARRANGED):
        require_fit_changes(task, unticked, merged)
        if not (shown_cluster(task) and (unticked or merged)):
            raise InputError("Untick the members to split off, or tick the clusters to merge, first.")
        if task.cluster:
            _rearrange(task, task.cluster, unticked, merged)
    _give_again(task, unticked)


@transaction.atomic
def score_alone(*, task: Task, variant: str, human_score: HumanScore, error_kind: str = "") -> None:
    """Takes one member out, with its exact copies, and scores it. The rater keeps the cluster."""
    with _ending(task, Outcome.REARRANGED):
        require_fit_changes(task, [variant], ())
        if task.kind == Task.Kind.SEED:
            keep_score(task, human_score)
        elif task.cluster:
            _score_apart(task, task.cluster, variant, human_score, error_kind)
        else:
            raise InputError("This response is alone already.")
    _give_again(task, [variant])


def _score_apart(task: Task, cluster: Cluster, variant: str, human_score: HumanScore, error_kind: str) -> None:
    given: dict[str, Any] = {"user": task.rater, "human_score": human_score, "error_kind": error_kind}
    for part in split_cluster(
        cluster=cluster, revision=cluster.revision, user=task.rater, variants=[variant], task=task
    ):
        if part.size > 1:
            rating = decide_cluster(cluster=part, revision=part.revision, **given)
        else:
            rating = rate_response(response=part.representative, **given)
            maybe_ask_second_rater(rating)
            Cluster.objects.filter(pk=part.pk).update(unrated=0)
        _note_ratings(task, rating)


def _give_again(task: Task, taken_out: Collection[str]) -> None:
    """Nothing really leaves the cluster of a seeded check, so the next task remembers what seems to have."""
    left_out = [*task.left_out, *taken_out] if task.kind == Task.Kind.SEED else []
    lease(task.item, task.rater, NextTask.again(task)._replace(left_out=left_out))


def skip_task(*, task: Task) -> None:
    """It stays open to the other raters."""
    with _ending(task, Outcome.SKIPPED):
        pass


def flag_task(*, task: Task, note: str) -> None:
    """It leaves the raters' queue, and waits for an owner."""
    with _ending(task, Outcome.FLAGGED):
        if not note.strip():
            raise InputError("Say in the note what the owner should look at.")
        if task.kind == Task.Kind.ADJUDICATION:
            raise InputError("This is in adjudication already. Skip it to leave it to someone else.")
        details = {"response": task.response, "cluster": task.cluster, "note": note.strip(), "created_by": task.rater}
        task.raised = Check.objects.create(item=task.item, kind=Check.Kind.FLAG, is_disputed=True, **details)
        recolour_around(task.raised, task.rater)


def _rearrange(task: Task, cluster: Cluster, unticked: Collection[str], merged: Collection[int]) -> None:
    if unticked:
        split_cluster(cluster=cluster, revision=cluster.revision, user=task.rater, variants=unticked, task=task)
    if merged:
        merge_clusters(cluster=cluster, revision=cluster.revision, user=task.rater, numbers=merged, task=task)


def _note_ratings(task: Task, *ratings: Rating) -> None:
    """`task.ratings.add`, in a quarter of the time."""
    insert_new_rows(Task.ratings.through, ["task", "rating"], [(task.pk, rating.pk) for rating in ratings])


@prepared
def _tasks_with_id(pk: int) -> QuerySet[Task]:
    return Task.objects.filter(pk=pk).select_related("response", "cluster__representative")


def _reload(task: Task) -> None:
    """With all that an act reads. Its rows share the locked item, or each would fetch that again."""
    item, rater = task.item, task.rater
    if not (stored := _tasks_with_id(task.pk)):
        raise StaleError("That response has been deleted, so nothing was recorded.")
    vars(task).update(vars(stored[0]))
    task.item = task.response.item = item
    task.rater = rater
    if task.cluster:
        task.cluster.item = task.cluster.representative.item = item
    if task.subject_id:
        [task.subject] = checks_with_ids(item, [task.subject_id])


@contextmanager
def _ending(task: Task, outcome: str) -> Iterator[None]:
    with transaction.atomic():
        task.item.lock()
        _reload(task)
        if task.outcome == Outcome.RELEASED:
            raise StaleError("Your hold on that one had ended, so nothing was recorded.")
        if task.outcome != Outcome.OPEN:
            raise StaleError(_what_was_saved(task))
        if not is_still_needed(task):
            raise StaleError("Someone changed that one after you opened it, so nothing was recorded.")
        yield
        task.outcome, task.finished_at = outcome, timezone.now()
        task.save(update_fields=_SET_BY_ACTS)


def _what_was_saved(task: Task) -> str:
    """For a rater who tries again, not knowing that the first try arrived."""
    if task.outcome == Outcome.UNDONE:
        return "You have undone that task, so this was not recorded."
    if rating := task.last_score():
        return f"That one was dealt with already: your score of {rating} is saved, and counts once."
    return f"That one was dealt with already: you {task.get_outcome_display().lower()} it, and that is saved."
