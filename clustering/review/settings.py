"""The owner's choices for an item's review, and the work that they mean."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Sum

from clustering.engine.colours import ERROR_LEVELS
from clustering.models import ReviewPlan
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, User

WIDEST_TOLERANCE = 0.3


class Workload(NamedTuple):
    """What would be yellow at an error level, as the ratings stand."""

    error_level: float
    clusters: int
    responses: int


def workloads(item: Item) -> list[Workload]:
    rows = list(item.clusters.filter(unrated__gt=0).values_list("risk").annotate(Count("pk"), Sum("unrated")))
    result = []
    for level in ERROR_LEVELS:
        yellow = [row for row in rows if row[0] is None or row[0] > level]
        result.append(Workload(level, sum(row[1] for row in yellow), sum(row[2] for row in yellow)))
    return result


@transaction.atomic
def change_plan(
    *,
    item: Item,
    user: User,
    error_level: float,
    tolerance: float,
    second_share: float,
    audit_share: float,
    guidance: str = "",
    regroup: bool = False,
) -> None:
    """A new tolerance, or `regroup`, clusters afresh whatever no person has decided or rearranged."""
    if error_level not in ERROR_LEVELS:
        raise InputError(f"Choose an error level of {', '.join(f'{level:.0%}' for level in ERROR_LEVELS)}.")
    if not (0 <= tolerance <= WIDEST_TOLERANCE and 0 <= second_share <= 1 and 0 <= audit_share <= 1):
        raise InputError(f"A share lies between 0 and 1, and the tolerance between 0 and {WIDEST_TOLERANCE}.")
    item.lock()
    plan = ReviewPlan.of(item)
    plan.wants_regrouping |= regroup or tolerance != plan.tolerance
    if plan.wants_regrouping or error_level != plan.error_level:
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)
    plan.error_level, plan.tolerance, plan.guidance = error_level, tolerance, guidance
    plan.second_share, plan.audit_share = second_share, audit_share
    plan.save()
