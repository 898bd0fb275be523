"""One finding, what is done about it, and the report of all of an item's."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from clustering.engine.repeats import other_places
from clustering.languages import acting
from clustering.languages.links import Link, Links
from clustering.languages.table import Table, side_by_side
from clustering.languages.views import about_link, chosen_column
from clustering.models import Finding, Survey
from scoring.access import Ability, Access, item_access
from scoring.engine.errors import InputError
from scoring.engine.rubric import Rubric
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.forms import errors_on
from scoring.models import Item
from scoring.offline import offline_page
from scoring.showing import show_prompts
from scoring.views.exports import attachment

_ROWS_IN_REPORT = 25


class NoteForm(forms.Form):
    comment = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    cause = forms.ChoiceField(required=False, choices=[("", "Not classified"), *Finding.Cause.choices])


class ActForm(forms.Form):
    score = forms.IntegerField(required=False)
    traits = forms.MultipleChoiceField(required=False)
    request = forms.CharField(required=False, max_length=300)

    def __init__(self, data: Any, traits: list[str]) -> None:
        super().__init__(data)
        self.fields["traits"].choices = [(name, name) for name in traits]  # type: ignore[attr-defined]


def finding_page(request: HttpRequest, finding_id: int) -> HttpResponse:
    finding = get_object_or_404(Finding, pk=finding_id)
    finding.item, access = item_access(request, finding.item_id, Ability.DEVELOP)
    item, act, links = finding.item, request.POST.get("act", ""), Links(finding.item)
    latest = item.versions.first()
    rubric = latest.any_rubric if latest else None
    traits = [trait.name for trait in rubric.traits] if isinstance(rubric, Rubric) else []
    is_note = act in ("save", "resolve", "reopen")
    note = NoteForm(request.POST if is_note else None, initial={"cause": finding.cause})
    deed = ActForm(request.POST if act and not is_note else None, traits)
    if note.is_valid():
        is_resolved = {"resolve": True, "reopen": False}.get(act)
        acting.note_finding(finding=finding, user=access.user, is_resolved=is_resolved, **note.cleaned_data)
        return redirect(finding)
    if deed.is_valid():
        with errors_on(deed):
            messages.success(
                request, _act(act, finding, links.of_response(finding.anchor_id), access, deed.cleaned_data)
            )
            return redirect(finding)
    context = access.context(
        item=item, note=note, deed=deed, traits=traits, rubric=rubric, **_about(item, links, finding)
    )
    return render(request, "clustering/languages/finding.html", context)


def _act(act: str, finding: Finding, link: Link | None, access: Access, data: dict[str, Any]) -> str:
    if not link:
        raise InputError("This finding is about no link.")
    if act == "send":
        count = acting.send_to_raters(finding=finding, link=link, user=access.user, request=data["request"])
        return f"{count} cluster{pluralize(count, ' waits,s wait')} at the head of the raters' queue."
    if act == "widen":
        acting.propose_widening(finding=finding, link=link, user=access.user)
    elif act == "accept":
        acting.propose_accepting(
            finding=finding, link=link, user=access.user, score=data["score"], traits=data["traits"]
        )
    else:
        raise InputError("Choose what to do.")
    return "The draft is made, and its effect is below. No score changes until an author publishes it."


def _about(item: Item, links: Links, finding: Finding) -> dict[str, Any]:
    about: dict[str, Any] = {"finding": finding, "notes": finding.notes.select_related("created_by")}
    rubric = item.version.any_rubric if item.version else None
    if link := links.of_response(finding.anchor_id):
        about |= about_link(item, link)
    elif finding.piece and isinstance(rubric, SequenceRubric):
        editions = {tag: own for tag, own in rubric.languages.items() if finding.piece <= len(own.minimum)}
        lit = {
            tag: (own.minimum[finding.piece - 1], *other_places(own, finding.piece)) for tag, own in editions.items()
        }
        about["sides"] = side_by_side(item, lit)
    return about


def findings_report(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.DEVELOP)
    column = chosen_column(request, item)[0]
    links, table = Links(item), Table(item, column)
    context = access.context(
        item=item,
        column=column,
        survey=Survey.objects.filter(item=item).first(),
        prompts=show_prompts(item),
        findings=[_about(item, links, finding) for finding in item.findings.filter(column=column)],
        groups=table.groups,
        rows=table.rows(links.all[:_ROWS_IN_REPORT]),
        links=len(links.all),
    )
    page = offline_page(
        "clustering/languages/report.html", context, title=f"Findings: {item}", styles=["languages.css"]
    )
    return HttpResponse(page, headers=attachment(item.key, "findings.html"))
