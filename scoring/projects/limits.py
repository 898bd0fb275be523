"""What an owner has asked of a project's raters, as far as it decides what they may do."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, cast

from scoring.models import Membership, Project, Role
from scoring.signals import limiting_raters


class RaterLimits(NamedTuple):
    """By default, none. The numbers are the ids of items."""

    unassigned: Collection[int] = ()
    barred: Mapping[int, str] = {}
    """Why the rater gets no live work there: they have yet to qualify, or are paused."""
    seeded: Collection[int] = ()
    """Seeded checks are mixed into the work there, or have been chosen for it."""

    def allow_work(self, item_id: int) -> bool:
        """Whether the rater may give live scores in the item."""
        return item_id not in self.unassigned and item_id not in self.barred


def limits_of(members: Collection[Membership]) -> dict[int, RaterLimits]:
    """Gives the limits of each of one project's members, by the id of the user. Only raters have any."""
    limits = {member.user_id: RaterLimits() for member in members}
    if raters := [member for member in members if member.role == Role.RATER]:
        rater_ids = [member.user_id for member in raters]
        [(_, found)] = limiting_raters.send(Project, project_id=raters[0].project_id, rater_ids=rater_ids)
        limits |= cast("dict[int, RaterLimits]", found)
    return limits
