"""An author's choice of the columns that are part of the question, and the scores that it reopens."""

from collections import Counter
from collections.abc import Collection
from copy import copy
from typing import NamedTuple

from django.db import transaction

from clustering.clusters.uniform_form import basis_of_forms
from clustering.clusters.variants import strangers_in
from clustering.models import Member, ReviewPlan
from scoring.engine.question_columns.grounds import Ground, variant_of
from scoring.jobs.queue import start_job
from scoring.models import FinalScore, Item, Job, Project, User
from scoring.scores.question_columns import (
    choices_with,
    columns_of_question,
    columns_with,
    follow_columns,
    judge_columns,
)

REOPENING = "reopens"
"""The setting of a clustering job that may take members out from under a rater's decision."""


class ColumnChange(NamedTuple):
    columns: tuple[str, ...]
    """Those that will be part of the question."""
    removed: list[str]
    decided: int
    """The responses that have a rater's decision on a response with other numbers, and will lose it."""
    inferred: int
    """The other responses that are settled with no rating of their own, and will be looked at again."""


def decided_across(item: Item, columns: tuple[str, ...]) -> int:
    """Count the responses whose score is a rater's decision on a response that differs from them in these columns."""
    covered = Member.objects.filter(cluster__item=item, response__final__source=FinalScore.Source.CLUSTER)
    return sum(strangers_in(covered, columns).values())


def preview_columns(item: Item, ticked: Collection[str], offered: Collection[str]) -> ColumnChange:
    """Say what `choose_columns` would change."""
    changed = copy(item)
    changed.column_choices = choices_with(item, ticked, offered)
    before, after = columns_of_question(item), columns_with(item, judge_columns(changed))
    removed = [column for column in before if column not in after]
    # The clusters of an item that an earlier release stored know nothing of its columns yet.
    is_narrowed = set(after) - set(before) or ReviewPlan.of(item).basis != basis_of_forms(item)
    inferred = _settled_unrated(item, after) if is_narrowed else 0
    return ColumnChange(after, removed, decided_across(item, after), inferred)


def _settled_unrated(item: Item, columns: tuple[str, ...]) -> int:
    settled = item.current_responses().filter(final__is_provisional=False)
    unrated = settled.filter(final__source__in=(FinalScore.Source.INFERRED, FinalScore.Source.RUBRIC))
    variants = Counter(variant_of(cells, columns) for cells in settled.values_list("attributes", flat=True).iterator())
    return unrated.count() if len(variants) > 1 else 0


@transaction.atomic
def choose_columns(*, item: Item, user: User, ticked: Collection[str], offered: Collection[str]) -> None:
    """Record which of the `offered` columns are part of the question, and reopen the scores settled across them."""
    item.lock()
    item.column_choices = choices_with(item, ticked, offered)
    item.save(update_fields=["column_choices"])
    follow_columns(item, user)
    start_job(item=item, kind=Job.Kind.CLUSTER, user=user, settings={REOPENING: True})


@transaction.atomic
def untick_in_whole_test(*, project: Project, user: User, columns: Collection[str]) -> list[Item]:
    """Record that columns in doubt are part of no question, in later items too. Gives the items that keep any."""
    locked = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    items = list(locked.items.select_related("version"))
    known = {column for item in items for column, ground in judge_columns(item).items() if ground is Ground.DOUBT}
    locked.unticked_columns = sorted({*locked.unticked_columns, *known.intersection(columns)})
    locked.save(update_fields=["unticked_columns"])
    for item in items:
        follow_columns(item, user)
    return [item for item in items if not set(columns).isdisjoint(columns_of_question(item))]
