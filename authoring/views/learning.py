"""Starting a run for an item."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from authoring.engine.paths import dotted
from authoring.learning.forms import LearningForm, SettingsForm, StartForm
from authoring.learning.runs import (
    check_learnable,
    columns_for_draft,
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
from scoring.projects.access import Ability, item_access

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
