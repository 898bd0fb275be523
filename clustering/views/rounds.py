"""What the views of the queue and the board share. Each serves one item or a whole project, as its address says."""

from contextlib import AbstractContextManager, nullcontext
from threading import Lock
from typing import Any

from django.db import connection
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from clustering.models import Check, Task
from clustering.review.rounds import RatingRound
from scoring.models import Code, Item, Job, Project
from scoring.projects.access import Ability, Access, item_access, project_access
from scoring.signals import judging_rater

CODE_KEYS = {Code.BLANK: "b", Code.OFF_TOPIC: "o", Code.UNREADABLE: "x"}
_ROUTES = ("queue", "turn", "board", "screen")
_ONE_AT_A_TIME = Lock()


def in_line() -> AbstractContextManager[object]:
    """SQLite has one lock and no line for it: a writer that finds it taken sleeps ever longer, while others go past.

    So the raters who come to one process wait in line here.
    """
    return _ONE_AT_A_TIME if connection.vendor == "sqlite" else nullcontext()


def round_access(request: HttpRequest, item_id: int, project_id: int) -> tuple[RatingRound, Access, dict[str, Any]]:
    """Gives the round, the rater's access, and the context that all of its templates need. One of the ids is 0."""
    if item_id:
        item, access = item_access(request, item_id, Ability.ENTER)
        is_barred = item.pk in access.limits.barred  # Their round is empty, and its end says why.
        if not is_barred:
            access.require(Ability.RATE)
        urls = {name: reverse(name, args=[item_id]) for name in _ROUTES}
        for name, page in (("stop", "clusters"), ("quality", "quality")):
            urls[name] = reverse(page if access.can(Ability.VIEW) else "item", args=[item_id])
        return RatingRound.of(access, [] if is_barred else [item]), access, access.context(item=item, urls=urls)
    access = project_access(request, project_id, Ability.RATE)
    urls = {name: reverse(f"project-{name}", args=[project_id]) for name in _ROUTES}
    context = access.context(is_whole_test=True, urls=urls | {"stop": access.project.get_absolute_url()})
    return RatingRound.of_project(access), access, context


def is_paused_by_checks(access: Access, spared: int | None = None) -> bool:
    """Judges the rater's new seeded checks, but for the `spared` task."""
    if not access.limits.seeded:
        return False
    [(_, is_paused)] = judging_rater.send(Project, project=access.project, user=access.user, spared=spared)
    return bool(is_paused)


def item_parts(item: Item, page: str, context: dict[str, Any]) -> dict[str, str]:
    """Draws the parts of the "queue" or the "board" that belong to the item, by the ids of their elements."""
    about = context | {"item": item, "is_board": page == "board", "has_digit_keys": set(item.scale) <= set(range(10))}
    if context.get("is_whole_test"):
        item_ids = list(Item.objects.filter(project=item.project_id).values_list("pk", flat=True))
        about |= {"number": item_ids.index(item.pk) + 1, "questions": len(item_ids)}
    templates = {"question": "_question_heading", "scale": f"_{page}_scale", "guide": "_guide"}
    return {place: render_to_string(f"clustering/{name}.html", about) for place, name in templates.items()}


def with_parts(page: str, context: dict[str, Any]) -> dict[str, Any]:
    """An item's own page has its parts from the start."""
    return context | {"parts": item_parts(context["item"], page, context)} if "item" in context else context


def about_the_end(rating_round: RatingRound, access: Access) -> dict[str, Any]:
    """Gives what to tell a rater for whom nothing is waiting."""
    items = rating_round.items
    jobs = Job.objects.filter(item__in=items, state__in=Job.ACTIVE)
    return {
        "bars": sorted({bar for item_id, bar in access.limits.barred.items() if access.item_id in (None, item_id)}),
        "is_working": jobs.exclude(kind=Job.Kind.LEARN).exists(),
        "skipped": rating_round.tasks.filter(outcome=Task.Outcome.SKIPPED).count(),
        "leased": Task.objects.leased().filter(item__in=items).count(),
        "questions": Check.objects.filter(item__in=items).open().count(),
        "languages": access.user.memberships.get(project=access.project).languages,
    }
