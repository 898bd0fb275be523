"""Starting runs, for an item or for a whole project."""

from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from authoring.engine.paths import dotted
from authoring.learning.forms import LearningForm, SettingsForm, StartForm
from authoring.learning.runs import (
    check_learnable,
    columns_for_draft,
    learn_all,
    live_opinion,
    start_learning,
    training_examples,
    trait_columns,
)
from authoring.views.runs import chosen_draft
from scoring.engine.errors import InputError
from scoring.engine.rubric import Rubric
from scoring.forms import errors_on
from scoring.models import Job
from scoring.projects.access import Ability, item_access, project_access

_RUNS_LISTED = 30


def learning(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    try:
        check_learnable(item)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("item", item.pk)
    data, wanted = request.POST or None, (request.POST or request.GET).get("draft", "")
    origin = chosen_draft(item, wanted)
    possible, adding_up = trait_columns(item)
    matched = columns_for_draft(origin, adding_up) if origin and not data else {}
    form, settings, start = (
        LearningForm(data),
        SettingsForm(data),
        StartForm(data, origin, possible, adding_up, matched),
    )
    if all([form.is_valid(), settings.is_valid(), start.is_valid()]):
        if wanted and not origin:
            form.add_error(None, "That draft has been deleted. Choose another, or none.")
        else:
            with errors_on(form):
                choices = form.cleaned_data | start.choices
                job = start_learning(item=item, user=access.user, changes=settings.changes, **choices)
                return redirect("learning-run", job.pk)
    examples = training_examples(item)
    scores = [example.score for example in examples]
    context = access.context(
        item=item,
        form=form,
        settings=settings,
        start=start,
        is_advanced=bool(data and (settings.has_changed() or "seed" in form.errors or form["grid"].data)),
        drafts=item.drafts.with_traits(),
        origin=origin,
        outline=_outline(origin.rubric) if origin else [],
        locked=request.POST.getlist("locks"),
        examples=len(scores),
        by_score=[(score, scores.count(score)) for score in item.scale],
        opinion=live_opinion(item, examples),
        runs=item.jobs.filter(kind=Job.Kind.LEARN).select_related("created_by")[:_RUNS_LISTED],
    )
    return render(request, "authoring/learning.html", context)


def _outline(rubric: Rubric) -> list[tuple[str, Any, list[Any]]]:
    """Each trait and each rule with its dotted path, which is what a lock names."""
    outline = []
    for number, trait in enumerate(rubric.traits):
        evidence = []
        for side, place, each in trait.evidence():
            groups = [
                [
                    (dotted(("traits", number, side, place, "equations", at, slot)), rule)
                    for slot, rule in enumerate(own)
                ]
                for at, own in enumerate(each.equations)
                if own
            ]
            evidence.append((side, place, each, groups))
        outline.append((dotted(("traits", number)), trait, evidence))
    return outline


def learning_all(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.AUTHOR)
    if request.method == "POST":
        started = learn_all(project=access.project, user=access.user)
        if started.jobs:
            messages.success(request, f"Started {len(started.jobs)} run{pluralize(len(started.jobs))}.")
        for item, reason in started.skipped:
            messages.warning(request, f"The item “{item}” was left out. {reason}")
        return redirect("learning-all", project_id)
    runs = Job.objects.filter(item__project=access.project, kind=Job.Kind.LEARN)
    latest = {
        job.item_id: job for job in runs.filter(pk__in=runs.values("item").annotate(last=Max("pk")).values("last"))
    }
    context = access.context(
        rows=[(item, latest.get(item.pk)) for item in access.project.items.all()],
        is_active=any(job.is_active for job in latest.values()),
    )
    return render(
        request, "authoring/_latest_runs.html" if "table" in request.GET else "authoring/learning_all.html", context
    )
