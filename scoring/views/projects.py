from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scoring.db.cache import Summary
from scoring.forms import ProjectForm
from scoring.models import Event
from scoring.projects.access import Ability, project_access, signed_in
from scoring.projects.accounts import invitations_of
from scoring.projects.audit_log import events_of_deleted_projects
from scoring.projects.members import can_accept, create_project
from scoring.reports.dashboard import dashboard
from scoring.reports.options import default_options


def project_list(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(owner=user, **form.cleaned_data))
    memberships = (
        user.memberships.select_related("project").annotate(items=Count("project__items")).order_by("project__name")
    )
    invitations = invitations_of(user).select_related("project").order_by("pk")
    key = request.GET.get("invitation", "")
    context = {
        "memberships": memberships,
        "invitations": [(invitation, can_accept(invitation, key)) for invitation in invitations],
        "invitation_key": key,
        "form": form,
        "has_deleted": events_of_deleted_projects(user).exists(),
    }
    return render(request, "scoring/projects.html", context)


def project_page(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.ENTER)
    if not access.can(Ability.VIEW):
        return render(request, "raters/work.html", access.context())
    imports = access.project.imports.select_related("created_by").order_by("-pk")[:10]
    summary = Summary(request)
    rows, profile = dashboard(access.project, summary), default_options(access.project).profile
    items = [row.item for row in rows]
    context = access.context(items=items, rows=rows, summary=summary, profile=profile, imports=imports)
    return render(request, "scoring/project.html", context)


def audit_log(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    return render(request, "scoring/log.html", access.context(**_log_page(request, access.project.events.all())))


def deleted_projects_log(request: HttpRequest) -> HttpResponse:
    return render(request, "scoring/log.html", _log_page(request, events_of_deleted_projects(signed_in(request))))


def _log_page(request: HttpRequest, events: QuerySet[Event]) -> dict[str, object]:
    if (kind := request.GET.get("kind")) in Event.Kind.values:
        events = events.filter(kind=kind)
    page = Paginator(events.select_related("created_by"), 100).get_page(request.GET.get("page"))
    return {"page": page, "kind": kind, "kinds": Event.Kind.choices}
