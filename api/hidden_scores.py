"""Which scores a caller is not told, of responses that they may read."""

from django.db.models import Q

from scoring.models import Item
from scoring.projects.access import Ability, Access
from scoring.scores.hidden import HiddenScores, hidden_scores


def hidden_from_caller(item: Item, access: Access, *, shows_scores: bool = True) -> HiddenScores:
    """As on the pages, except that a program that fetches an owner's scores always gets them all."""
    return HiddenScores() if access.can(Ability.EXPORT) else hidden_scores(item, access, shows_scores=shows_scores)


def hidden_responses(item: Item, access: Access) -> Q:
    return hidden_from_caller(item, access).responses
