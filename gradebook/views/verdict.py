"""The verdict on all of a test's rubrics, and the page on which people score its random sample."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from gradebook.engine.pooling import LEAST_AGREEMENT
from gradebook.verdict import item_tallies, next_to_score, pooled_sample
from scoring.engine.evaluation.checks import CheckOutcome
from scoring.projects.access import Ability, project_access
from scoring.reports.blind import end_turns
from scoring.reports.dashboard import dashboard
from scoring.reports.exposure import exposure_of
from scoring.views.blind import blind_context, finish_turn, take_blind_score


def verdict_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Gives the verdict, what it rests on, and what it does not cover."""
    access = project_access(request, project_id, Ability.VIEW)
    sample = pooled_sample(access.project)
    rows = dashboard(access.project)
    context = access.context(sample=sample, verdict=sample.verdict(), limit=LEAST_AGREEMENT)
    context["tallies"] = item_tallies(sample)
    context["students"] = len({response.student for response in sample.compared})
    context["with_rubric"] = sum(row.item.version_id is not None for row in rows)
    context["item_count"] = len(rows)
    context["failing"] = [row.item for row in rows if row.report and row.report.verdict.outcome is CheckOutcome.FAIL]
    context["exposed"] = [
        row.item
        for row in rows
        if row.item.version and exposure_of(row.item, row.item.version).opened_before_publishing
    ]
    return render(request, "gradebook/verdict.html", context)


def sample_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows one held-out response after another, from any item, with no score."""
    access = project_access(request, project_id, Ability.RATE)
    last_key = f"last-blind-rating-of-test-{project_id}"
    if "stop" in request.POST:
        end_turns(access.project, access.user)
        if not access.can(Ability.VIEW):
            return redirect(access.project)
        return redirect("students" if request.POST["stop"] == "students" else "test-verdict", project_id)
    if request.method == "POST":
        end_turns(access.project, access.user)
        take_blind_score(request, access, access.items_to_rate(), last_key)
    sample = pooled_sample(access.project)
    verdict = sample.verdict()
    # An open response hides scores and totals from its rater, so none is opened that they did not ask for.
    is_done = verdict.outcome is not CheckOutcome.TOO_LITTLE_DATA and "more" not in request.GET
    response = None if is_done else next_to_score(access, sample)
    if request.method == "POST":
        return finish_turn(request, access, response)
    context = access.context(sample=sample, verdict=verdict, is_done=is_done, **blind_context(access, response))
    context |= {"item": response.item if response else None, "may_undo": bool(request.session.get(last_key))}
    return render(request, "gradebook/sample.html", context)
