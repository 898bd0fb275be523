"""Which scores a caller is not told, of responses that they may read."""

from django.db.models import Q

from clustering.blinding import blinds_for
from scoring.access import Ability, Access
from scoring.models import Item, Rating, Response, Role

NOTHING = Q(pk__in=[])


def veiled_responses(item: Item, access: Access) -> Q:
    """For a rater, those under a blind check. For an author, those decided by reading a held-out response."""
    if access.role == Role.RATER:
        return blinds_for(item, access.user).responses
    if not access.can(Ability.REVIEW):
        held_out = Rating.objects.filter(response__item=item, response__partition=Response.Partition.HELD_OUT)
        return Q(final__rating__in=held_out.filter(source=Rating.Source.CLUSTER), final__rating__isnull=False)
    return NOTHING


def veiled_clusters(item: Item, access: Access) -> Q:
    return blinds_for(item, access.user).clusters if access.role == Role.RATER else NOTHING
