"""The items that a rater's queue or board goes through: one item, or all of a test's in their order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from django.db.models import Q, QuerySet

from clustering.models import Task
from clustering.review.queue import release_tasks
from clustering.review.undo import undoable_among
from scoring.models import Item, User
from scoring.projects.access import Access

Work = TypeVar("Work")


class RatingRound(NamedTuple):
    user: User
    items: Sequence[Item]
    readable: Q = Q()
    """Selects the tasks in the rater's languages."""

    @classmethod
    def of_project(cls, access: Access) -> "RatingRound":
        """Leaves out the items that count for nothing in a total, which is how an owner says that one is not marked."""
        return cls.of(access, list(access.items_to_rate().exclude(weight__factor=0).select_related("version")))

    @classmethod
    def of(cls, access: Access, items: Sequence[Item]) -> "RatingRound":
        """Gives the member's round through these items."""
        return cls(access.user, items, access.in_languages("response__language"))

    @property
    def tasks(self) -> QuerySet[Task]:
        return Task.objects.filter(self.readable, item__in=self.items, rater=self.user)

    def item_with_id(self, item_id: int | None) -> Item | None:
        return next((item for item in self.items if item.pk == item_id), None)

    def undoable(self) -> QuerySet[Task]:
        """Gives the rater's steps that can be undone, the latest first, whichever item they were in."""
        return undoable_among(self.tasks)

    def release(self, *, skipped_too: bool = False) -> None:
        """Lets go of all that the rater holds."""
        for item in self.items:
            release_tasks(item=item, user=self.user, skipped_too=skipped_too)

    def first_work(self, start: int | None, take: Callable[[Item], Work | None]) -> tuple[Item, Work] | None:
        """Leases work in the first item that has any, from `start` to the end and then from the beginning.

        Without `start`, it begins where the rater has something open, so that a reload shows the same work.
        """
        held = list(self.tasks.filter(outcome=Task.Outcome.OPEN).order_by("-pk").values_list("item", flat=True))
        first = self.item_with_id(start or next(iter(held), None))
        place = self.items.index(first) if first else 0
        for item in (*self.items[place:], *self.items[:place]):
            if work := take(item):
                RatingRound(self.user, [left for left in self.items if left != item and left.pk in held]).release()
                return item, work
        return None
