"""The list of what each item needs, the page of all model answers, and the preview of a step for many items."""

import re
import time
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from gradebook.all_items.forms import ChecksForm, ModelAnswersForm
from gradebook.all_items.publishing import PublishStep
from gradebook.all_items.standing import standings_of
from gradebook.all_items.steps import (
    BulkStep,
    ChecksStep,
    ClusterStep,
    DraftStep,
    LearnedDraftStep,
    LearnStep,
    take_step,
)
from scoring.db.cache import Summary
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.models import Item
from scoring.projects.access import Ability, Access, project_access
from scoring.reports.dashboard import dashboard

STEPS: dict[str, type[BulkStep]] = {
    "draft": DraftStep,
    "learn": LearnStep,
    "take": LearnedDraftStep,
    "publish": PublishStep,
    "cluster": ClusterStep,
    "checks": ChecksStep,
}
PREVIEW_SECONDS = 2.0
"""After this, a preview sends the items that it has, and the browser asks for the rest."""
_ITEMS_ON_A_PAGE = 50
_IDS = re.compile(r"[0-9]{1,9}(:[0-9]{1,9})*")


def all_items_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Lists the items with what each needs."""
    access = project_access(request, project_id, Ability.AUTHOR)
    summary = Summary(request)
    rows = dashboard(access.project, summary)
    standings = standings_of(access.project, rows)
    steps = [(name, step.title) for name, step in STEPS.items() if access.can(step.ability)]
    context = access.context(rows=rows, standings=standings, summary=summary, steps=steps)
    context["is_active"] = any(standing.active_jobs for standing in standings)
    return render(request, "gradebook/all_items.html", context)


def model_answers_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Saves each item that has no error, and shows the others again as they were typed."""
    access = project_access(request, project_id, Ability.AUTHOR)
    items = access.project.items.prefetch_related("texts")
    page = Paginator(items, _ITEMS_ON_A_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        posted = [ModelAnswersForm(request.POST, item) for item in page if f"{item.pk}-max_score" in request.POST]
        if not (shown := [form for form in posted if not form.save(access.user)]):
            messages.success(request, "The model answers are saved. A draft that was made earlier does not change.")
            if page.has_next():
                return redirect(f"{request.path}?page={page.next_page_number()}")
            return redirect("all-items", project_id)
    else:
        shown = [ModelAnswersForm(None, item) for item in page]
    rows = [(form, show_prompts(form.item)[:1]) for form in shown]
    return render(request, "gradebook/model_answers.html", access.context(page=page, rows=rows))


def step_page(request: HttpRequest, project_id: int, step_name: str) -> HttpResponse:
    """Previews a step for every item, and takes it for those that are ticked."""
    if not (kind := STEPS.get(step_name)):
        raise Http404
    access = project_access(request, project_id, kind.ability)
    form = ChecksForm(request.GET) if kind is ChecksStep else None
    step = kind(access.user, form.settings() if form else {})
    if request.method == "POST":
        return _take(request, access, step)
    after = request.GET.get("after", "")
    items = list(access.project.items.filter(pk__gt=int(after) if after.isdecimal() and _IDS.fullmatch(after) else 0))
    context = access.context(step=step, form=form)
    if not form or step.settings:
        context |= _preview(step, items)
        context["has_changes"] |= "offered" in request.GET
    return render(request, "gradebook/_step_rows.html" if after else "gradebook/step.html", context)


def _preview(step: BulkStep, items: list[Item]) -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    deadline = time.monotonic() + PREVIEW_SECONDS
    for item in items:
        try:
            rows.append({"item": item, "change": step.preview(item)})
        except InputError as error:
            rows.append({"item": item, "reason": str(error), "has_drafts": item.drafts.exists()})
        if time.monotonic() > deadline:
            break
    has_changes = any("change" in row for row in rows)
    return {"rows": rows, "left": len(items) - len(rows), "has_changes": has_changes, "has_preview": True}


def _take(request: HttpRequest, access: Access, step: BulkStep) -> HttpResponse:
    ticked = [list(map(int, value.split(":"))) for value in request.POST.getlist("item") if _IDS.fullmatch(value)]
    seen = {item_id: rest for item_id, *rest in ticked}
    chosen = {item: seen[item.pk] for item in access.project.items.filter(pk__in=seen)}
    if not chosen:
        messages.error(request, "No item was ticked, so nothing was changed.")
        return redirect(request.get_full_path())
    left_out = take_step(step, chosen)
    if taken := len(chosen) - len(left_out):
        messages.success(request, f"{step.title}: {step.outcome} for {taken:,} item{pluralize(taken)}.")
    for item, reason in left_out.items():
        messages.warning(request, f"The item “{item}” was left out. {reason}")
    return redirect("all-items", access.project.pk)
