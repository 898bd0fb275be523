"""The report on a version, its downloads, and the responses behind its cells."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from scoring.display.offline import CHART_SCRIPTS, offline_page
from scoring.display.responses import show_responses
from scoring.engine.evaluation.cases import LANGUAGE
from scoring.engine.evaluation.checks import judge_group
from scoring.engine.evaluation.subgroups import EXPLAINED_LABELS
from scoring.models import Event, Item, Response, RubricVersion
from scoring.projects.access import Ability, Access, item_access
from scoring.projects.audit_log import record
from scoring.reports import charts
from scoring.reports.drilldown import CellLinks
from scoring.reports.exposure import not_yet_opened, open_held_out
from scoring.reports.forms import OptionsForm, SelectionForm
from scoring.reports.options import adopt_options
from scoring.reports.report import Report, agreement_rows, build_report, export_for_rsmtool, true_score_rows
from scoring.reports.sample import held_out_sample, with_doubts
from scoring.scores.hidden import hidden_scores
from scoring.views.exports import attachment

PAGE_SIZE = 20


def _version_access(
    request: HttpRequest, item_id: int, number: int, ability: Ability
) -> tuple[Item, RubricVersion, Access]:
    item, access = item_access(request, item_id, ability)
    return item, get_object_or_404(item.versions, number=number), access


def evaluation(request: HttpRequest, item_id: int) -> HttpResponse:
    """Of the version in use."""
    item, access = item_access(request, item_id, Ability.VIEW)
    if not item.version:
        return render(request, "scoring/reports/none.html", access.context(item=item))
    return report_page(request, item_id, item.version.number)


def report_page(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, version, access = _version_access(request, item_id, number, Ability.VIEW)
    form = OptionsForm(request.GET, item)
    report = build_report(item=item, version=version, options=form.options())
    query = report.options.query
    context = access.context(
        form=form,
        versions=item.versions.defer("content"),
        query=query,
        **_content(item, report, CellLinks(reverse("report-responses", args=[item.pk, number]), query)),
    )
    return render(request, "scoring/reports/report.html", context)


def _content(item: Item, report: Report, links: CellLinks) -> dict[str, Any]:
    evaluation, profile = report.evaluation, report.options.profile
    figures = evaluation.figures
    subgroups = [
        {
            "column": each.column,
            "rows": [(group, judge_group(group, profile)) for group in each.groups],
            "chart": charts.subgroup_chart(f"subgroup-{place}", each, profile, links),
            "explained": [(label, each.explained[name]) for name, label in EXPLAINED_LABELS.items()],
        }
        for place, each in enumerate(evaluation.breakdowns)
    ]
    return {
        "item": item,
        **report._asdict(),
        "links": links,
        "figures": figures,
        "verdict": evaluation.verdict,
        "agreement_rows": agreement_rows(figures),
        "true_score_rows": true_score_rows(figures),
        "confusion": charts.confusion_rows(figures, links),
        "subgroups": subgroups,
        "charts": {
            "confusion": charts.confusion_chart(figures, links),
            "distribution": charts.distribution_chart(figures, links),
            "recall": charts.recall_chart(figures, links),
            "review": charts.review_chart(evaluation.review_curve, links),
        },
    }


def report_file(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    """It holds figures, and no response."""
    item, version, access = _version_access(request, item_id, number, Ability.VIEW)
    report = build_report(item=item, version=version, options=OptionsForm(request.GET, item).options())
    page = offline_page(
        "scoring/reports/file.html",
        {"project": access.project, "made_at": timezone.now(), **_content(item, report, CellLinks())},
        title=f"Evaluation of {item}, {version}",
        styles=["reports.css"],
        scripts=CHART_SCRIPTS if report.evaluation.figures.tally.total else (),
    )
    record(access.project, access.user, Event.Kind.EXPORT, f"Downloaded the report on {item}, {version}.")
    return HttpResponse(page, headers=attachment(item.key, f"v{number}-report.html"))


def rsmtool_file(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, version, access = _version_access(request, item_id, number, Ability.EXPORT)
    archive = export_for_rsmtool(item=item, version=version, options=OptionsForm(request.GET, item).options())
    record(access.project, access.user, Event.Kind.EXPORT, f"Exported {item}, {version}, for RSMTool.")
    return HttpResponse(archive, content_type="application/zip", headers=attachment(item.key, f"v{number}-rsmtool.zip"))


@require_POST
def save_defaults(request: HttpRequest, item_id: int) -> HttpResponse:
    item, _ = item_access(request, item_id, Ability.MANAGE)
    form = OptionsForm(request.POST, item)
    if form.is_valid():
        adopt_options(item=item, options=form.options())
        messages.success(request, "The project's verdicts now use this profile and these subgroups.")
    else:
        messages.error(request, "Choose a profile and subgroups from those that are offered.")
    return redirect("evaluation", item.pk)


def report_responses(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    """A page of them is shown only once this user has asked, with a POST, to open it."""
    item, version, access = _version_access(request, item_id, number, Ability.VIEW)
    held_out = item.current_responses().filter(partition=Response.Partition.HELD_OUT)
    hidden_scores(item, access).require_none_checked(held_out)
    form = SelectionForm(request.GET, item)
    context = access.context(
        item=item, version=version, form=form, query=OptionsForm(request.GET, item).options().query
    )
    if not form.is_valid():
        return render(request, "scoring/reports/responses.html", context, status=400)
    selection = form.selection()
    sample = held_out_sample(item, version, [selection.column] if selection.column not in ("", LANGUAGE) else [])
    cases = sample.cases
    if selection.sent is not None:
        cases = with_doubts(item, version, cases)
    page = Paginator(selection.among(cases), PAGE_SIZE).get_page(request.GET.get("page"))
    ids = [case.id for case in page]
    if request.method == "POST":
        open_held_out(item=item, ids=ids, user=access.user)
        return redirect(request.get_full_path())
    context |= {"selection": selection, "page": page, "closed": len(not_yet_opened(ids, access.user))}
    if not context["closed"]:
        by_id, under_version = item.responses.in_bulk(ids), copy(item)
        under_version.version = version
        responses = [by_id[pk] for pk in ids]
        context["rows"] = list(zip(page, responses, show_responses(under_version, responses), strict=True))
    return render(request, "scoring/reports/responses.html", context)
