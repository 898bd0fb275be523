"""The page on which an owner invites many people: their list, its preview, and the links to hand out."""

from base64 import b64encode
from io import BytesIO
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from scoring.accounts.invitations import Step, invite_all, plan_invitations
from scoring.accounts.lists import MOST_BYTES, Person, read_people
from scoring.accounts.notices import hand_out_links, has_mail_server, renew_links, send_again, switch_to_links
from scoring.engine.errors import InputError
from scoring.engine.tables.writing import Format, table_chunks
from scoring.forms import errors_on
from scoring.models import Membership, Role
from scoring.projects.access import Ability, Access, project_access
from scoring.projects.accounts import LINK_LIFE
from scoring.views.shown_once import redirect_with_secret, render_with_secret, waiting_secret


class PeopleForm(forms.Form):
    pasted = forms.CharField(
        label="People",
        required=False,
        strip=False,
        max_length=MOST_BYTES // 10,
        widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
        help_text="Paste email addresses or usernames, from an email or a spreadsheet. A role can follow each.",
    )
    file = forms.FileField(
        label="Or a file",
        required=False,
        help_text="A table with a column email or username, and if you like a column role.",
    )
    role = forms.ChoiceField(
        label="Role of those for whom the list gives none", choices=Role.choices, initial=Role.RATER
    )

    def people(self) -> list[Person]:
        """Raises `InputError` unless just one of the two lists is given, and can be read."""
        pasted, file = self.cleaned_data["pasted"], self.cleaned_data["file"]
        if bool(pasted.strip()) == bool(file):
            raise InputError("Paste a list or choose a file, but not both.")
        if not file:
            return read_people(BytesIO(pasted.encode()), "utf-8")
        if file.size > MOST_BYTES:
            raise InputError(f"The file can have at most {MOST_BYTES // 1_000_000} MB.")
        return read_people(BytesIO(file.read()))


def invite_many(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.MANAGE)
    site = request.build_absolute_uri("/")
    if "resend" in request.POST:
        waiting = send_again(project=access.project, site=site)
        messages.success(request, f"{waiting} email{pluralize(waiting)} will be sent.")
        return redirect("members", project_id)
    if "hand_out" in request.POST:
        switch_to_links(access.project)
        return redirect_with_secret(request, has_links="yes")
    if "renew" in request.POST:
        return _renew(request, access, site)
    if "plan" in request.POST:
        return _confirm(request, access, site)
    if request.method == "POST":
        form = PeopleForm(request.POST, request.FILES)
        if form.is_valid():
            with errors_on(form):
                return _preview(request, access, form.people(), form.cleaned_data["role"])
        return _page(request, access, form=form)
    links = hand_out_links(project=access.project, site=site) if waiting_secret(request) else []
    if not links:
        return _page(request, access, form=PeopleForm())
    rows = [[member.user.username, member.email, member.get_role_display(), link] for member, link in links]
    table = b"".join(table_chunks([["username", "email", "role", "link"], *rows], Format.CSV, for_excel=True))
    return _page(request, access, links=links, download=b64encode(table).decode(), link_days=LINK_LIFE.days)


def _page(request: HttpRequest, access: Access, **more: Any) -> HttpResponse:
    return render_with_secret(request, "scoring/invite_many.html", access.context(has_mail=has_mail_server(), **more))


def _renew(request: HttpRequest, access: Access, site: str) -> HttpResponse:
    renewed = renew_links(project=access.project, by=access.user, site=site)
    messages.success(request, f"You have invited {len(renewed)} {pluralize(len(renewed), 'person,people')} again.")
    if any(membership.notice == Membership.Notice.BY_HAND for membership in renewed):
        return redirect_with_secret(request, has_links="yes")
    return redirect("members", access.project.pk)


def _preview(request: HttpRequest, access: Access, people: list[Person], role: str) -> HttpResponse:
    steps = plan_invitations(project=access.project, people=people, usual_role=role)
    invited = sum(not step.refusal for step in steps)
    plan = signing.dumps([role, steps], salt=request.path, compress=True)
    form = PeopleForm(initial={"pasted": request.POST.get("pasted", ""), "role": role})
    return _page(request, access, form=form, steps=steps, plan=plan, invited=invited, left_out=len(steps) - invited)


def _confirm(request: HttpRequest, access: Access, site: str) -> HttpResponse:
    try:
        role, shown = signing.loads(request.POST["plan"], salt=request.path)
    except signing.BadSignature:
        messages.error(request, "That preview cannot be used. Give the list again.")
        return redirect(request.path)
    steps = [Step(Person(*person), *rest) for person, *rest in shown]
    people = [step.person for step in steps]
    try:
        if steps != plan_invitations(project=access.project, people=people, usual_role=role):
            raise InputError("The members or the accounts have changed since the preview.")
        invite_all(project=access.project, steps=steps, by=access.user, site=site)
    except InputError as error:
        messages.error(request, f"{error} Nobody was invited, so check this new preview.")
        return _preview(request, access, people, role)
    invited = [step for step in steps if not step.refusal]
    messages.success(request, f"You have invited {len(invited)} {pluralize(len(invited), 'person,people')}.")
    if any(step.has_link and not step.is_mailed for step in invited):
        return redirect_with_secret(request, has_links="yes")
    return redirect("members", access.project.pk)
