"""The page that releases a test's scores, and then lists what has changed."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from gradebook.models import NOTE_LENGTH, Release, ReMark
from gradebook.releases import accept_changes, digest_of_changes, pending_changes, readiness_of, release_scores
from gradebook.sheet import Sheet
from scoring.engine.errors import InputError
from scoring.models import Response
from scoring.projects.access import Ability, Access, project_access

_LISTED = 100


class ReleaseForm(forms.Form):
    """The counts are those that the page showed."""

    provisional = forms.IntegerField(min_value=0)
    unscored = forms.IntegerField(min_value=0)
    is_confirmed = forms.BooleanField(required=False)


def release_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Before a release it says what is unfinished. Afterwards it lists pending changes, amendments and re-marks."""
    access = project_access(request, project_id, Ability.MANAGE)
    if request.method == "POST":
        try:
            messages.success(request, (_accept if "reason" in request.POST else _release)(request, access))
            return redirect("release", project_id)
        except InputError as error:
            messages.error(request, str(error))
    sheet = Sheet(access.project, access)
    re_marks = ReMark.objects.filter(item__project=project_id).select_related("item", "response", "closed_by")
    context = access.context(sheet=sheet, re_marks=re_marks.exclude(item__in=sheet.hidden).order_by("-pk")[:_LISTED])
    if not sheet.release:
        return render(request, "gradebook/release.html", context | {"readiness": readiness_of(sheet)})
    return render(request, "gradebook/released.html", context | _changes(request, sheet, sheet.release))


def _changes(request: HttpRequest, sheet: Sheet, release: Release) -> dict[str, object]:
    changes = list(pending_changes(sheet))
    amendments = release.amendments.exclude(response__item__in=sheet.hidden).order_by("-pk")
    page = Paginator(amendments.select_related("response__item", "created_by"), _LISTED)
    listed = changes[:_LISTED]
    responses = Response.objects.in_bulk([change.response_id for change in listed if change.response_id])
    return {
        "changes": [(change, responses.get(change.response_id)) for change in listed],
        "change_count": len(changes),
        "digest": digest_of_changes(changes),
        "ticked": request.POST.getlist("change"),
        "reason": request.POST.get("reason", ""),
        "reason_length": NOTE_LENGTH,
        "page": page.get_page(request.GET.get("page")),
    }


def _release(request: HttpRequest, access: Access) -> str:
    form = ReleaseForm(request.POST)
    is_confirmed = form.is_valid() and form.cleaned_data["is_confirmed"]
    known = {name: form.cleaned_data[name] for name in ("provisional", "unscored")} if is_confirmed else {}
    release_scores(project=access.project, user=access.user, **known)
    return "The scores are released."


def _accept(request: HttpRequest, access: Access) -> str:
    handles = request.POST.getlist("all") or request.POST.getlist("change")
    count = accept_changes(access=access, handles=handles, reason=request.POST["reason"])
    return f"Accepted {count:,} change{pluralize(count)}. Send the scores again, so that your gradebook has them too."
