"""Who could have seen a score before they were asked to give another, blind.

Nobody knows beforehand which scores will be checked, so most are not hidden. Instead, each time that a rater is shown
an item's scores is noted, and their blind scores of what was there by then do not count as independent.
"""

from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone

from scoring.db.prepared import prepared
from scoring.models import Item, Membership, User, Viewing


def note_viewing(item: Item, user: User) -> None:
    """Call it before showing a rater any of the item's scores, outside the queue."""
    _store([Viewing(item=item, user=user, viewed_at=timezone.now())], ["viewed_at"])


def note_full_view(membership: Membership) -> None:
    """Notes that the member may have seen every score so far, in case they become a rater."""
    now = timezone.now()
    items = membership.project.items.all()
    viewings = [Viewing(item=item, user=membership.user, viewed_at=now, unhidden_at=now) for item in items]
    _store(viewings, ["viewed_at", "unhidden_at"])


def note_change_of_languages(membership: Membership) -> None:
    """Scores are hidden from a rater only in their languages, so those in a new one were open when they last looked."""
    Viewing.objects.filter(item__project=membership.project_id, user=membership.user).update(unhidden_at=F("viewed_at"))


def last_viewed(item: Item, user: User, *, with_hidden: bool = False) -> datetime | None:
    """When the user could last see the item's scores, or even those that were hidden for a second rating."""
    for viewing in _viewings(item.pk, user.pk):
        return viewing.unhidden_at if with_hidden else viewing.viewed_at
    return None


@prepared
def _viewings(item_id: int, user_id: int) -> QuerySet[Viewing]:
    return Viewing.objects.filter(item=item_id, user=user_id)


def _store(viewings: list[Viewing], fields: list[str]) -> None:
    Viewing.objects.bulk_create(viewings, update_conflicts=True, unique_fields=["item", "user"], update_fields=fields)
