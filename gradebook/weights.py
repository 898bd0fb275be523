"""Sets how scores are added up."""

from collections.abc import Mapping

from django.db import transaction

from gradebook.engine.totals import Repeats
from gradebook.models import RepeatRule, Weight
from gradebook.releases import checked_reason, lock_items
from gradebook.sheet import Sheet
from scoring.engine.errors import InputError
from scoring.engine.points import as_score
from scoring.models import Project, User


@transaction.atomic
def set_weights(
    *, project: Project, user: User, weights: Mapping[int, float], repeats: Repeats, reason: str = ""
) -> None:
    """Stores the weights, by item id. After a release a change needs a reason, and is listed against the release."""
    lock_items(project)
    sheet = Sheet(project)
    wanted = [(column, weights.get(column.item.pk, column.weight)) for column in sheet.columns]
    if wanted and not any(weight for _, weight in wanted):
        raise InputError("At least one item must have a weight above 0.")
    changes = []
    for column, weight in wanted:
        if weight != column.weight:
            Weight.objects.update_or_create(item=column.item, defaults={"factor": weight})
            changes.append(f"The weight of “{column.item}” went from {column.weight} to {as_score(weight)}.")
    if repeats != sheet.repeats:
        RepeatRule.objects.update_or_create(project=project, defaults={"counted": repeats.value})
        changes.append(f"Of several responses to one item, the score that counts is now {repeats.wording}.")
    if changes and sheet.release:
        sheet.release.amendments.create(change=" ".join(changes), note=checked_reason(reason), created_by=user)
