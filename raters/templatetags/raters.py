"""What the pages of the other apps, which cannot import this one, show of it."""

from typing import Any

from django import template
from django.db.models import Count

from clustering.clusters.display import drawn
from raters.examples import usable
from raters.models import Example
from raters.monitoring import waiting_clusters_in
from raters.practice import practice_set, practised
from raters.qualifying import qualifications_of
from scoring.models import Item, Project, Response, Role
from scoring.projects.access import Ability, Access
from scoring.projects.members import members_and_invited

register = template.Library()


@register.filter
def has_team(project: Project) -> bool:
    """Whether anyone else is a member or invited. Someone who works alone is shown nothing about raters."""
    return members_and_invited(project)[1:].exists()


@register.inclusion_tag("raters/_anchors.html", takes_context=True)
def anchors_of(context: template.Context, item: Item) -> dict[str, Any]:
    """Shows the item's anchors in the reader's languages, the highest score first."""
    access: Access = context["access"]
    anchors = usable(item, Example.Purpose.ANCHOR).filter(access.in_languages("response__language"))
    in_order = anchors.select_related("response").order_by("-score", "pk")
    return {"item": item, "access": access, "anchors": [(anchor, drawn(item, anchor.response)) for anchor in in_order]}


@register.inclusion_tag("raters/_example_form.html", takes_context=True)
def example_form(context: template.Context, response: Response) -> dict[str, Any]:
    """Lets an author add a development response to a set."""
    access: Access = context["access"]
    is_fit = response.is_current and response.partition == Response.Partition.DEVELOPMENT
    if not (is_fit and access.can(Ability.AUTHOR) and has_team(access.project)):
        return {}
    shown = {"response": response, "purposes": Example.Purpose, "example": response.examples.in_use().first()}
    return shown | {"current": context["current_score"], "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("raters/_pause_notices.html", takes_context=True)
def pause_notices(context: template.Context) -> dict[str, Any]:
    """Tells an owner of each rater who is paused."""
    access: Access = context["access"]
    if not access.can(Ability.MANAGE):
        return {}
    pauses = access.project.pauses.filter(ended_at=None).select_related("rater", "item").order_by("pk")
    if not pauses:
        return {}
    members = dict(access.project.memberships.filter(role=Role.RATER).values_list("user", "pk"))
    notices = [(pause, members[pause.rater_id]) for pause in pauses if pause.rater_id in members]
    return {"project": access.project, "notices": notices}


@register.inclusion_tag("raters/_practice_offer.html", takes_context=True)
def practice_offer(context: template.Context, item: Item) -> dict[str, Any]:
    """Points a rater to the item's practice set."""
    access: Access = context["access"]
    return {"item": item, "count": practice_set(access, [item]).count() if access.role == Role.RATER else 0}


@register.simple_tag
def work_of(access: Access) -> dict[str, Any]:
    """Gives what a rater's own page shows, for the one item that it is about or for all of theirs."""
    limits = access.limits
    items = list(access.items().filter(pk=access.item_id) if access.item_id else access.items())
    # Where work is seeded, a count would show which tasks had been live.
    counted = [item for item in items if limits.allow_work(item.pk) and item.pk not in limits.seeded]
    clusters = waiting_clusters_in(counted).filter(access.in_languages("language"))
    waiting = {item.pk: 0 for item in counted} | dict(clusters.values_list("item").annotate(Count("pk")))
    practice = dict(practice_set(access, items).values_list("item").annotate(Count("pk")))
    return {
        "rows": [(item, limits.barred.get(item.pk), waiting.get(item.pk), practice.get(item.pk)) for item in items],
        "may_rate": any(limits.allow_work(item.pk) for item in items),
        "practice": sum(practice.values()),
        "practised": practised(access, items).count() if practice else 0,
        "qualifications": [
            (qualification, qualification.stage())
            for qualification in qualifications_of(access)
            if qualification.items.filter(pk__in=[item.pk for item in items]).exists()
        ],
    }
