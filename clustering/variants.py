"""A cluster's members as a rater reads them: each distinct one once, the least similar first."""

from typing import NamedTuple

from django.db.models import Count, Max, Min

from clustering import display
from clustering.models import Cluster
from scoring.models import Response

MOST_SHOWN = 25


class Variant(NamedTuple):
    key: str
    copies: int
    compared: display.Compared


class Contents(NamedTuple):
    copies: int
    """Of the representative, itself included."""
    variants: list[Variant]
    unshown: int
    """The members that are nearer to the representative than any variant shown."""


def contents_of(cluster: Cluster) -> Contents:
    item, representative = cluster.item, cluster.representative
    own = cluster.members.filter(pk=representative.pk).values_list("variant", flat=True).first()
    others = cluster.members.exclude(variant=own)
    grouped = others.values_list("variant").annotate(copies=Count("pk"), far=Max("distance"), one=Min("response"))
    rows = list(grouped.order_by("-far", "one")[:MOST_SHOWN])
    responses = Response.objects.in_bulk([row[-1] for row in rows])
    variants = [
        Variant(key, copies, display.compared(item, responses[one], representative)) for key, copies, _, one in rows
    ]
    unshown = others.count() - sum(variant.copies for variant in variants) if len(rows) == MOST_SHOWN else 0
    return Contents(cluster.members.filter(variant=own).count(), variants, unshown)
