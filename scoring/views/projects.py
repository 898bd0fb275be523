from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from scoring.db.cache import Summary
from scoring.engine.errors import InputError
from scoring.forms import MemberForm, ProjectForm, errors_on
from scoring.models import Event, Role
from scoring.projects.access import Ability, project_access, signed_in
from scoring.projects.audit_log import events_of_deleted_projects
from scoring.projects.members import add_member, change_role, choose_languages, create_project, reset_access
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
    context = {"memberships": memberships, "form": form, "has_deleted": events_of_deleted_projects(user).exists()}
    return render(request, "scoring/projects.html", context)


def project_page(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.VIEW)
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


@never_cache
def members(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    resetting = request.POST.get("reset", "")
    form = MemberForm(None if resetting else request.POST or None)
    account = None
    if resetting:
        membership = get_object_or_404(access.project.memberships, user__username=resetting.replace("\0", ""))
        try:
            password = reset_access(membership=membership, by=access.user)
            account = {"username": resetting, "password": password, "is_reset": True}
        except InputError as error:
            messages.error(request, str(error))
    elif form.is_valid():
        with errors_on(form, "username"):
            # The password is shown in this response alone. A message would store it in the session.
            account = {
                "username": form.cleaned_data["username"],
                "password": add_member(project=access.project, by=access.user, **form.cleaned_data),
            }
            form = MemberForm()
    memberships = access.project.memberships.select_related("user").order_by("user__username")
    context = access.context(form=form, account=account, memberships=memberships, roles=Role.choices)
    return render(request, "scoring/members.html", context)


@require_POST
def change_member(request: HttpRequest, project_id: int, membership_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    membership = get_object_or_404(access.project.memberships, pk=membership_id)
    role = None if "remove" in request.POST else request.POST.get("role", "")
    try:
        if role is not None and role not in Role.values:
            raise InputError("Choose a role.")
        with transaction.atomic():
            if role and "languages" in request.POST:
                choose_languages(membership=membership, written=request.POST["languages"])
            change_role(membership=membership, role=role, by=access.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("members", project_id)
    rating_in = f", in {', '.join(membership.languages)}" if membership.languages else ""
    messages.success(
        request,
        f"{membership.user} is now: {membership.get_role_display().lower()}{rating_in}."
        if role
        else f"{membership.user} is removed.",
    )
    return (
        redirect("projects")
        if membership.user == access.user and role != Role.OWNER
        else redirect("members", project_id)
    )
