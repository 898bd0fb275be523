"""How blind the held-out responses still are: who has opened them, and how much was tried on them."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Min

from scoring.models import Item, Opening, Response, RubricVersion, User


class Opener(NamedTuple):
    name: str
    responses: int
    first_at: datetime


class Exposure(NamedTuple):
    versions: int
    other_trials: int
    opened: int
    openers: list[Opener]
    opened_before_publishing: int
    """These may have shaped the version."""


def exposure_of(item: Item, version: RubricVersion) -> Exposure:
    """Every published version counts as tried, because the item's page shows its figures at once."""
    openings = Opening.objects.filter(response__item=item)
    by_user = openings.values_list("created_by__username").annotate(n=Count("pk"), first=Min("created_at"))
    return Exposure(
        versions=item.versions.count(),
        other_trials=item.held_out_trials.count(),
        opened=openings.values("response").distinct().count(),
        openers=[Opener(*row) for row in by_user.order_by("first")],
        opened_before_publishing=openings.filter(created_at__lt=version.created_at)
        .values("response")
        .distinct()
        .count(),
    )


def not_yet_opened(ids: Sequence[int], user: User) -> list[int]:
    opened = set(Opening.objects.filter(response__in=ids, created_by=user).values_list("response", flat=True))
    return [pk for pk in ids if pk not in opened]


def open_held_out(*, item: Item, ids: Sequence[int], user: User) -> None:
    """It cannot be undone."""
    responses = item.responses.filter(pk__in=ids, partition=Response.Partition.HELD_OUT).only("pk", "item")
    Opening.objects.bulk_create([Opening(response=each, created_by=user) for each in responses], ignore_conflicts=True)
