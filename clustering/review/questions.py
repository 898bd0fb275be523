"""The flags, disagreements and rulings that a cluster's or a response's page shows."""

from typing import NamedTuple

from clustering.models import Check, CheckQuerySet
from clustering.review.team import Team
from scoring.models import Item
from scoring.projects.access import Ability, Access


class Questions(NamedTuple):
    checks: list[Check]
    """Those that are open or ruled on."""
    refusal: str
    """Why the reader, if they rate, may not change the score."""

    @property
    def response_ids(self) -> set[int]:
        return {check.response_id for check in self.checks}


def questions_for(access: Access, item: Item, checks: CheckQuerySet) -> Questions:
    """Only those who may see clusters are shown any."""
    if not access.can(Ability.REVIEW):
        return Questions([], "")
    people = ("created_by", "first", "answer__created_by", "ruling__created_by", "ruling__superseded_by")
    standing = list(checks.standing().select_related(*people).order_by("pk"))
    return Questions(standing, Team(item).refusal(access.user, checks) if standing and access.can(Ability.RATE) else "")
