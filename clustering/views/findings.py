"""One finding, what is done about it, and the report of all of an item's."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from clustering.engine.kinds import FindingKind
from clustering.engine.repeats import other_places
from clustering.languages import finding_actions
from clustering.languages.job import survey_if_due
from clustering.languages.links import Link, Links
from clustering.languages.table import LinkTable, side_by_side
from clustering.models import Finding, Survey
from clustering.views.languages import about_link, chosen_column, limits_of
from scoring.display.offline import offline_page
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_name
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.forms import errors_on
from scoring.models import Event, Item
from scoring.models.fields import ScoreFormField
from scoring.projects.access import Ability, Access, item_access
from scoring.projects.audit_log import record
from scoring.views.exports import attachment

_ROWS_IN_REPORT = 25
_DIFFERENCES = 5


class NoteForm(forms.Form):
    comment = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 3, "dir": "auto"}))
    cause = forms.ChoiceField(required=False, choices=[("", "Not classified"), *Finding.Cause.choices])


class ActForm(forms.Form):
    score = ScoreFormField(required=False)
    traits = forms.MultipleChoiceField(required=False)
    language = forms.CharField(required=False)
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
    traits = [trait.name for trait in rubric.traits] if rubric else []
    is_note = act in ("save", "resolve", "reopen")
    note = NoteForm(request.POST if is_note else None, initial={"cause": finding.cause})
    deed = ActForm(request.POST if act and not is_note else None, traits)
    if note.is_valid():
        is_resolved = {"resolve": True, "reopen": False}.get(act)
        finding_actions.note_finding(finding=finding, user=access.user, is_resolved=is_resolved, **note.cleaned_data)
        return redirect(finding)
    if deed.is_valid():
        with errors_on(deed):
            messages.success(
                request, _act(act, finding, links.of_response(finding.anchor_id), access, deed.cleaned_data)
            )
            return redirect(finding)
    survey_if_due(item=item, user=access.user)
    about = _about(item, links, LinkTable(item, finding.column), finding)
    # Math rules and actions are the same in every language.
    is_by_language = isinstance(rubric, SequenceRubric) and item.kind != Item.Kind.ACTIONS
    tags = about["link"].by_language() if is_by_language and "link" in about else ()
    languages = sorted((language_name(tag), tag) for tag in tags)
    scope = deed["language"].value() if deed.is_bound else "" if finding.column else finding.group
    context = access.context(
        item=item, note=note, deed=deed, traits=traits, rubric=rubric, languages=languages, scope=scope, **about
    )
    return render(request, "clustering/languages/finding.html", context)


def _act(act: str, finding: Finding, link: Link | None, access: Access, data: dict[str, Any]) -> str:
    if not link:
        raise InputError("This finding is about no link.")
    if data["language"]:
        link = link.only_in(data["language"])
    if act == "send":
        count = finding_actions.send_to_raters(finding=finding, link=link, user=access.user, request=data["request"])
        return f"{count} cluster{pluralize(count, ' waits,s wait')} at the head of the raters' queue."
    if act == "widen":
        finding_actions.propose_widening(finding=finding, link=link, user=access.user)
    elif act == "accept":
        finding_actions.propose_accepting(
            finding=finding, link=link, user=access.user, score=data["score"], traits=data["traits"]
        )
    else:
        raise InputError("Choose what to do.")
    return "The draft is made, and its effect is below. No score changes until an author publishes it."


def _about(item: Item, links: Links, table: LinkTable, finding: Finding) -> dict[str, Any]:
    about: dict[str, Any] = {"finding": finding, "notes": finding.notes.select_related("created_by")}
    rubric = item.version.any_rubric if item.version else None
    if link := links.of_response(finding.anchor_id):
        about |= about_link(item, link)
        about["lines"] = sorted(table.lines([link]), key=lambda line: -line.share)
        about["is_unmatched"] = (
            finding.kind == FindingKind.FREQUENCY and not finding.column and len(link.by_language()) == 1
        )
    elif finding.kind == FindingKind.RESCUES:
        about["lines"] = sorted(table.lines(links.all), key=lambda line: -(line.rescued or 0))
    elif finding.kind == FindingKind.SCORES:
        about["lines"] = sorted(table.lines(links.all), key=lambda line: -(line.mean or 0))
        widest = table.differences(links.all, finding.group)[:_DIFFERENCES]
        about["differences"] = list(zip(widest, table.rows([each.link for each in widest]), strict=True))
    if finding.piece and isinstance(rubric, SequenceRubric):
        language_settings = {tag: own for tag, own in rubric.languages.items() if finding.piece <= len(own.minimum)}
        lit = {
            tag: (own.minimum[finding.piece - 1], *other_places(own, finding.piece))
            for tag, own in language_settings.items()
        }
        about["sides"] = side_by_side(item, lit)
    return about


def findings_report(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.DEVELOP)
    column = chosen_column(request, item)[0]
    links, table = Links(item), LinkTable(item, column)
    survey = Survey.objects.filter(item=item).first()
    context = access.context(
        item=item,
        column=column,
        survey=survey,
        is_surveyed=bool(survey and column in ("", *survey.columns)),
        prompts=show_prompts(item),
        findings=[_about(item, links, table, finding) for finding in item.findings.filter(column=column)],
        groups=table.groups,
        rows=table.rows(links.all[:_ROWS_IN_REPORT]),
        links=len(links.all),
        **limits_of(item, survey, links, table),
    )
    page = offline_page(
        "clustering/languages/report.html", context, title=f"Findings: {item}", styles=["languages.css"]
    )
    record(access.project, access.user, Event.Kind.EXPORT, f"Downloaded the findings of {item}.")
    return HttpResponse(page, headers=attachment(item.key, "findings.html"))
