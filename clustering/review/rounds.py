"""The items that a rater's queue or board goes through: one item, or all of a test's in their order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from django.db.models import QuerySet

from clustering.models import Task
from clustering.review.queue import release_tasks
from clustering.review.team import Languages, in_languages, reads
from clustering.review.undo import undoable_among
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_values
from scoring.models import Item, Membership, User
from scoring.projects.access import Access

Work = TypeVar("Work")


class RatingRound(NamedTuple):
    user: User
    items: Sequence[Item]
    languages: Languages = ()

    @classmethod
    def of_project(cls, access: Access) -> "RatingRound":
        """Leaves out the items that count for nothing in a total, which is how an owner says that one is not marked."""
        return cls.of(access, list(access.items_to_rate().exclude(weight__factor=0).select_related("version")))

    @classmethod
    def of(cls, access: Access, items: Sequence[Item]) -> "RatingRound":
        """Gives the member's round through these items."""
        return cls(access.user, items, access.languages)

    @property
    def tasks(self) -> QuerySet[Task]:
        return _tasks(*self._ids(), self.languages)

    def _ids(self) -> tuple[int, IdSet]:
        return self.user.pk, id_set(item.pk for item in self.items)

    def task_with_id(self, task_id: int) -> Task | None:
        """Gives it if it is one of the `tasks`."""
        for task in _tasks_with_id(task_id, *self._ids()):
            if reads(Membership(languages=self.languages), task.response.language):
                task.item = self.item_with_id(task.item_id) or task.item
                task.rater = self.user
                return task
        return None

    def last_undoable_id(self) -> int | None:
        """That of the first of the `undoable` tasks."""
        return next(iter(_last_undoable(*self._ids(), languages=self.languages)), None)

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
        held = _items_in_hand(*self._ids(), languages=self.languages) if len(self.items) > 1 else []
        first = self.item_with_id(start or next(iter(held), None))
        place = self.items.index(first) if first else 0
        for item in (*self.items[place:], *self.items[:place]):
            if work := take(item):
                RatingRound(self.user, [left for left in self.items if left != item and left.pk in held]).release()
                return item, work
        return None


def _tasks(user_id: int, item_ids: IdSet, languages: Languages = ()) -> QuerySet[Task]:
    return Task.objects.filter(in_languages("response__language", languages), item__any_of=item_ids, rater=user_id)


@prepared
def _tasks_with_id(task_id: int, user_id: int, item_ids: IdSet) -> QuerySet[Task]:
    return _tasks(user_id, item_ids).filter(pk=task_id).select_related("response")


@prepared_values
def _last_undoable(user_id: int, item_ids: IdSet, *, languages: Languages) -> QuerySet[Task, int]:
    return undoable_among(_tasks(user_id, item_ids, languages)).values_list("pk", flat=True)[:1]


@prepared_values
def _items_in_hand(user_id: int, item_ids: IdSet, *, languages: Languages) -> QuerySet[Task, int]:
    in_hand = _tasks(user_id, item_ids, languages).filter(outcome=Task.Outcome.OPEN)
    return in_hand.order_by("-pk").values_list("item", flat=True)
