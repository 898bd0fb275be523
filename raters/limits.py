"""Works out where each rater may work. `scoring.projects.access` enforces it on every route."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, QuerySet
from django.dispatch import receiver

from clustering.models import Task
from raters.models import Assignment, Attempt, Example, Pause, Standard
from raters.standards import Standards
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_exists, prepared_values
from scoring.models import Event, Item, Membership, Project, User
from scoring.projects.audit_log import record
from scoring.projects.limits import RaterLimits
from scoring.projects.members import choose_languages
from scoring.signals import limiting_raters

PAUSED = "Your rating is paused until an owner lets you go on."
UNQUALIFIED = "You need to pass the qualifying set before you get live responses."


@prepared
def _open_pauses(project_id: int) -> QuerySet[Pause]:
    return Pause.objects.filter(project=project_id, ended_at=None)


def _seeds(project_id: int) -> QuerySet[Example]:
    return Example.objects.filter(item__project=project_id, purpose=Example.Purpose.SEED)


@prepared_exists
def _has_limits(project_id: int) -> QuerySet[Project]:
    """Every request of a rater asks, and most projects have none."""
    standards = Exists(Standard.objects.filter(project=project_id))
    pauses = Exists(Pause.objects.filter(project=project_id, ended_at=None))
    assignments = Exists(Assignment.objects.filter(project=project_id))
    return Project.objects.filter(standards | pauses | assignments | Exists(_seeds(project_id)), pk=project_id)


@prepared_values
def _assigned(project_id: int, rater_ids: IdSet) -> QuerySet[Assignment, tuple[int, int]]:
    return Assignment.objects.filter(project=project_id, rater__any_of=rater_ids).values_list("rater", "items")


@prepared_values
def _passes(project_id: int, rater_ids: IdSet) -> QuerySet[Attempt, tuple[int, int | None]]:
    attempts = Attempt.objects.filter(project=project_id, rater__any_of=rater_ids)
    return attempts.filter(is_passed=True, is_set_aside=False).values_list("rater", "item")


@prepared_values
def _item_ids(project_id: int) -> QuerySet[Item, int]:
    return Item.objects.filter(project=project_id).values_list("pk", flat=True)


@prepared_values
def _items_with_seeds(project_id: int) -> QuerySet[Example, int]:
    return _seeds(project_id).values_list("item", flat=True).distinct()


@receiver(limiting_raters)
def find_limits(project_id: int, rater_ids: Collection[int], **_: object) -> dict[int, RaterLimits]:
    """Gives the limits of those raters who may have any."""
    if not _has_limits(project_id):
        return {}
    standards = Standards(project_id)
    pauses = {(pause.rater_id, pause.item_id) for pause in _open_pauses(project_id)}
    assigned: dict[int, set[int]] = defaultdict(set)
    for rater_id, item_id in _assigned(project_id, id_set(rater_ids)):
        assigned[rater_id].add(item_id)
    by_item = {pk: standards.of(pk) for pk in _item_ids(project_id)}
    needs_pass = any(standard.needs_pass for standard in by_item.values())
    passes = set(_passes(project_id, id_set(rater_ids))) if needs_pass else set()
    # Before the checks are turned on, a rater who browsed could learn which responses they will be.
    with_seeds = set(_items_with_seeds(project_id))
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
