"""What is asked of raters in each item, and an owner's changes to it."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from raters.models import Standard
from scoring.db.prepared import prepared
from scoring.models import Event, Item, Project, User
from scoring.projects.audit_log import record


@prepared
def _stored(project_id: int) -> QuerySet[Standard]:
    return Standard.objects.filter(project=project_id)


class Standards:
    """All of one project's."""

    def __init__(self, project_id: int) -> None:
        self.project_id = project_id
        self.stored = {standard.item_id: standard for standard in _stored(project_id)}

    @property
    def with_their_own(self) -> list[int]:
        """The ids of the items that have a standard of their own."""
        return [item_id for item_id in self.stored if item_id]

    def of(self, item_id: int | None) -> Standard:
        """Gives the item's own, or else the project's, which may be the default and not stored."""
        return self.stored.get(item_id) or self.stored.get(None) or Standard(project_id=self.project_id)

    def items_under(self, standard: Standard) -> QuerySet[Item]:
        """Gives the items for which it holds."""
        items = Item.objects.filter(project=self.project_id)
        return items.filter(pk=standard.item_id) if standard.item_id else items.exclude(pk__in=self.with_their_own)


@transaction.atomic
def set_standard(*, project: Project, item: Item | None, user: User, **choices: Any) -> None:
    """Sets the item's own standard or, with no item, the project's. A pass that a rater has stays good."""
    standard, _ = Standard.objects.update_or_create(project=project, item=item, defaults=choices)
    asked = "a pass on the qualifying set" if standard.needs_pass else "no pass"
    seeded = f"{standard.seed_share:.0%} of tasks seeded"
    record(
        project,
        user,
        Event.Kind.MEMBERSHIP,
        f"Set the raters' standard for {item or 'the project'}: {asked}, {seeded}.",
    )


@transaction.atomic
def follow_project(*, item: Item, user: User) -> None:
    """Drops the item's own standard."""
    if Standard.objects.filter(item=item).delete()[0]:
        record(item.project, user, Event.Kind.MEMBERSHIP, f"Put {item} under the project's standard for raters.")


@transaction.atomic
def choose_what_raters_see(*, project: Project, user: User, sees_all: bool) -> None:
    """With `sees_all`, raters see students' ids and attributes, and the computer's scores."""
    if Project.objects.filter(pk=project.pk).exclude(raters_see_all=sees_all).update(raters_see_all=sees_all):
        verb = "Showed raters" if sees_all else "Hid from raters"
        record(project, user, Event.Kind.MEMBERSHIP, f"{verb} students' ids and attributes, and the computer's scores.")
