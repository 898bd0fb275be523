"""Which scores a caller is not told, of responses that they may read."""

from django.db.models import Q

from clustering.blinding import blinds_for
from scoring.access import Ability, Access
from scoring.models import Item, Response, Role

NOTHING = Q(pk__in=[])


def veiled_responses(item: Item, access: Access) -> Q:
    """For a rater, those under a blind check. For an author, those decided by reading a held-out response."""
    if access.role == Role.RATER:
        return blinds_for(item, access.user).responses
    if not access.can(Ability.REVIEW):
        return Q(final__rating__response__partition=Response.Partition.HELD_OUT)
    return NOTHING


def veiled_clusters(item: Item, access: Access) -> Q:
    return blinds_for(item, access.user).clusters if access.role == Role.RATER else NOTHING
