"""A project's members, and the answer to an invitation."""

from allauth.socialaccount.models import SocialAccount
from django.contrib import messages
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.accounts.notices import NOTHING_TO_TELL, has_mail_server, unused_links
from scoring.engine.errors import InputError
from scoring.forms import MemberForm, errors_on
from scoring.models import Membership, Role, User
from scoring.projects.access import Ability, Access, project_access, signed_in
from scoring.projects.accounts import LINK_LIFE, password_link, reset_access
from scoring.projects.members import add_member, answer_invitation, change_role, choose_languages, members_and_invited
from scoring.views.shown_once import redirect_with_secret, render_with_secret


def members(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    if "reset" in request.POST:
        return _reset(request, access)
    form = MemberForm(request.POST or None)
    if form.is_valid():
        with errors_on(form, "username"):
            return _after_adding(request, add_member(project=access.project, by=access.user, **form.cleaned_data))
    is_linked = Exists(SocialAccount.objects.filter(user=OuterRef("user")))
    memberships = members_and_invited(access.project).annotate(is_linked=is_linked).order_by("user__folded_name")
    context = access.context(form=form, memberships=memberships, roles=Role.choices, link_days=LINK_LIFE.days)
    context["untold"] = sum(membership.notice not in NOTHING_TO_TELL for membership in memberships)
    context["unused"] = unused_links(access.project).count()
    context["has_mail"] = has_mail_server()
    return render_with_secret(request, "scoring/members.html", context)


def _after_adding(request: HttpRequest, membership: Membership) -> HttpResponse:
    user = membership.user
    if membership.is_accepted:
        return _show_link(request, f"{user} has a new account.", password_link(user))
    messages.success(
        request,
        f"{user} has an account already, and is invited. They can accept on their Projects page. "
        "If that account is not your colleague's, remove it and choose another name.",
    )
    return redirect(request.path)


def _reset(request: HttpRequest, access: Access) -> HttpResponse:
    named = User.objects.named(request.POST["reset"].replace("\0", ""))
    membership = get_object_or_404(members_and_invited(access.project), user__in=named)
    try:
        link = reset_access(membership=membership, by=access.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(request.path)
    return _show_link(request, f"{membership.user} is signed out everywhere.", link)


def _show_link(request: HttpRequest, news: str, link: str) -> HttpResponse:
    return redirect_with_secret(request, news=news, link=request.build_absolute_uri(link))


@require_POST
def invitation(request: HttpRequest, membership_id: int) -> HttpResponse:
    try:
        is_accepted = "accept" in request.POST
        project = answer_invitation(
            user=signed_in(request),
            membership_id=membership_id,
            is_accepted=is_accepted,
            key=request.POST.get("accept", ""),
        )
    except InputError as error:
        messages.error(request, str(error))
        return redirect("projects")
    messages.success(request, f"You have {'joined' if is_accepted else 'declined the invitation to'} {project}.")
    return redirect(project if is_accepted else "projects")


@require_POST
def change_member(request: HttpRequest, project_id: int, membership_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    membership = get_object_or_404(members_and_invited(access.project), pk=membership_id)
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
