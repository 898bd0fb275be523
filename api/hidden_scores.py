"""Which scores a caller is not told, of responses that they may read."""

from django.db.models import Q

from clustering.review.hidden_scores import hidden_scores_for
from scoring.models import Item, Response, Role
from scoring.projects.access import Ability, Access

NOTHING = Q(pk__in=[])


def hidden_responses(item: Item, access: Access) -> Q:
    """For a rater, those under a blind check. For an author, those decided by reading a held-out response."""
    if access.role == Role.RATER:
        return hidden_scores_for(item, access.user).responses
    if not access.can(Ability.REVIEW):
        return Q(final__rating__response__partition=Response.Partition.HELD_OUT)
    return NOTHING


def hidden_clusters(item: Item, access: Access) -> Q:
    return hidden_scores_for(item, access.user).clusters if access.role == Role.RATER else NOTHING
