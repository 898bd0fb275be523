"""Works out where each rater may work. `scoring.projects.access` enforces it on every route."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from clustering.models import Task
from raters.models import Assignment, Attempt, Example, Pause
from raters.standards import Standards
from scoring.db.prepared import prepared
from scoring.models import Event, Item, Membership, User
from scoring.projects.audit_log import record
from scoring.projects.limits import RaterLimits
from scoring.projects.members import choose_languages
from scoring.signals import limiting_raters

PAUSED = "Your rating is paused until an owner lets you go on."
UNQUALIFIED = "You need to pass the qualifying set before you get live responses."


@prepared
def _open_pauses(project_id: int) -> QuerySet[Pause]:
    return Pause.objects.filter(project=project_id, ended_at=None)


@prepared
def _first_assignment(project_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(project=project_id)[:1]


def _seeds(project_id: int) -> QuerySet[Example]:
    return Example.objects.filter(item__project=project_id, purpose=Example.Purpose.SEED)


@prepared
def _first_seed(project_id: int) -> QuerySet[Example]:
    return _seeds(project_id)[:1]


@receiver(limiting_raters)
def find_limits(project_id: int, rater_ids: Collection[int], **_: object) -> dict[int, RaterLimits]:
    """Gives the limits of those raters who may have any."""
    theirs = {"project": project_id, "rater__in": rater_ids}
    standards = Standards(project_id)
    pauses = {(pause.rater_id, pause.item_id) for pause in _open_pauses(project_id)}
    if not (standards.stored or pauses or _first_assignment(project_id) or _first_seed(project_id)):
        return {}
    assigned: dict[int, set[int]] = defaultdict(set)
    for rater_id, item_id in Assignment.objects.filter(**theirs).values_list("rater", "items"):
        assigned[rater_id].add(item_id)
    by_item = {pk: standards.of(pk) for pk in Item.objects.filter(project=project_id).values_list("pk", flat=True)}
    passes = set()
    if any(standard.needs_pass for standard in by_item.values()):
        passes = set(Attempt.objects.filter(is_passed=True, is_set_aside=False, **theirs).values_list("rater", "item"))
    # Before the checks are turned on, a rater who browsed could learn which responses they will be.
    with_seeds = set(_seeds(project_id).values_list("item", flat=True).distinct())
    limits = {}
    for rater_id in rater_ids:
        mine = {pk: standard for pk, standard in by_item.items() if pk in assigned.get(rater_id, by_item)}
        barred = {}
        for pk, standard in mine.items():
            if pauses & {(rater_id, pk), (rater_id, None)}:
                barred[pk] = PAUSED
            elif standard.needs_pass and (rater_id, standard.item_id) not in passes:
                barred[pk] = UNQUALIFIED
        seeded = {pk for pk, standard in mine.items() if standard.seed_share or pk in with_seeds}
        limits[rater_id] = RaterLimits(by_item.keys() - mine.keys(), barred, seeded)
    return limits


@transaction.atomic
def assign(*, membership: Membership, items: Collection[Item] | None, languages: str, by: User) -> None:
    """Limits a rater to these items and languages. With None for the items, they rate all, and any that come later."""
    project, rater = membership.project, membership.user
    choose_languages(membership=membership, written=languages)
    if items is None:
        Assignment.objects.filter(project=project, rater=rater).delete()
    else:
        Assignment.objects.get_or_create(project=project, rater=rater)[0].items.set(items)
        held = Task.objects.filter(item__project=project, rater=rater, outcome=Task.Outcome.OPEN)
        held.exclude(item__in=items).update(outcome=Task.Outcome.RELEASED)
    where = "every item" if items is None else ", ".join(map(str, items)) or "no item"
    tags = ", ".join(membership.languages) or "every language"
    record(project, by, Event.Kind.MEMBERSHIP, f"Assigned {rater} to {where}, in {tags}.")
