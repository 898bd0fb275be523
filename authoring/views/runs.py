"""Following a run, comparing runs, and taking what they found."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from authoring.drafts.drafts import StaleDraftError
from authoring.drafts.guide import hidden_texts, write_guide
from authoring.editor.math_trial import MathTrial, try_math_rubric
from authoring.editor.stress import stress_report
from authoring.engine.editor.diff import differences
from authoring.engine.learning.settings import stored_settings
from authoring.learning.forms import SettingsForm, TakeTraitForm
from authoring.learning.request import LearningRequest
from authoring.learning.runs import learned_rubric, name_of_copy, open_as_draft, take_trait
from authoring.models import Draft
from scoring.display.responses import show_scored
from scoring.engine.errors import InputError
from scoring.jobs.queue import why_waiting
from scoring.models import Item, Job
from scoring.projects.access import Ability, Access, item_access
from scoring.views.jobs import job_access

_MOST_COMPARED = 4


def _ids(texts: list[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 16]


def chosen_draft(item: Item, text: str) -> Draft | None:
    return item.drafts.with_traits().filter(pk__in=_ids([text])).first()


def _run_access(request: HttpRequest, job_id: int) -> tuple[Job, Access]:
    job, access = job_access(request, job_id)
    if job.kind != Job.Kind.LEARN:
        raise Http404
    return job, access


def run_page(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = _run_access(request, job_id)
    order, rubric = LearningRequest.of(job), learned_rubric(job)
    drafts = job.item.drafts.with_traits().exclude(learned_by=job)
    wanted = request.GET.get("draft") or str(order.origin.draft_id if order.origin else "")
    against = chosen_draft(job.item, wanted) or drafts.first()
    context = access.context(
        item=job.item,
        job=job,
        order=order,
        rubric=rubric,
        grid=sorted(job.result.get("grid", []), key=lambda cell: -cell["fit"]),
        drafts=drafts,
        against=against,
    )
    if rubric:
        pins = order.origin.start.pins if order.origin else ()
        trial = try_math_rubric(job.item, rubric, pins)
        checks = trial.check_pins(pins)
        context |= {
            "trial": trial,
            "guide": write_guide(trial, [], hidden_texts(job.item, access)),
            "stress": stress_report(job.item, trial),
            "failing_pins": [
                (check, show_scored(check.pin.text, check.pin.language, check.result))
                for check in checks
                if check.failures
            ],
        }
        if against:
            offers = _offers(try_math_rubric(job.item, against.rubric), trial)
            context |= {"differences": differences(against.rubric, rubric), "offers": offers}
    return render(request, "authoring/run.html", context)


def _offers(drafted: MathTrial, learned: MathTrial) -> list[dict[str, Any]]:
    """Each learned trait, with the place of the draft's trait that it most likely stands for."""
    places, traits = learned.outcome.counterparts_in(drafted.outcome), drafted.outcome.rubric.traits
    return [
        {
            "trait": trait,
            "place": places.get(number),
            "is_there": any(list(own.evidence()) == list(trait.evidence()) for own in traits),
        }
        for number, trait in enumerate(learned.outcome.rubric.traits)
    ]


def run_progress(request: HttpRequest, job_id: int) -> JsonResponse:
    job, _ = _run_access(request, job_id)
    progress = {"state": job.state, "isActive": job.is_active, "progress": job.progress, "isLate": job.has_waited_long}
    stage = "Stopping" if job.cancel_requested else job.result.get("stage", "Starting")
    so_far = {"steps": job.result.get("steps", []), "stage": stage, "secondsLeft": job.result.get("seconds_left")}
    return JsonResponse(progress | so_far | {"whyWaiting": why_waiting(job)})


@require_POST
def open_run(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = _run_access(request, job_id)
    try:
        return redirect(open_as_draft(job=job, user=access.user))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("learning-run", job.pk)


@require_POST
def take(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = _run_access(request, job_id)
    form, page = TakeTraitForm(request.POST), reverse("learning-run", args=[job.pk])
    draft = job.item.drafts.with_traits().filter(pk=form.cleaned_data["draft"]).first() if form.is_valid() else None
    if not draft:
        messages.error(request, "That draft is no longer there. Choose another.")
        return redirect(page)
    try:
        choices: dict[str, Any] = form.cleaned_data | {"draft": draft}
        saved = take_trait(job=job, user=access.user, **choices)
    except StaleDraftError as error:
        messages.error(request, f"{error} Nothing was taken. This is how it stands now.")
    except InputError as error:
        messages.error(request, str(error))
    else:
        copy = name_of_copy(job=job, draft=draft, replacing=choices["replacing"])
        kept = f" The draft as it was is on the Rubric tab, as “{copy}”." if copy else ""
        messages.success(request, f"The trait is now in “{draft}”.{kept}")
        if saved.rubric.max_score > job.item.max_score:
            messages.warning(request, "The draft now gives more than the item's highest score. Remove a trait from it.")
    return redirect(f"{page}?draft={draft.pk}")


def compare_runs(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    ticked = item.jobs.filter(kind=Job.Kind.LEARN, pk__in=_ids(request.GET.getlist("run")[:100]))
    with_rubrics = [(job, rubric) for job in ticked if (rubric := learned_rubric(job))]
    runs = with_rubrics[:_MOST_COMPARED][::-1]
    context = access.context(item=item, runs=runs, left_out=len(ticked) - len(runs), most=_MOST_COMPARED)
    if len(runs) > 1:
        context["settings"] = _differing_settings([job for job, _ in runs])
        context["changes"] = [(job, differences(runs[0][1], rubric)) for job, rubric in runs[1:]]
    return render(request, "authoring/compare_runs.html", context)


def _differing_settings(jobs: list[Job]) -> list[tuple[str, list[Any]]]:
    used = [
        stored_settings(job.settings["preset"], job.result.get("annealed_with", job.settings["learner"]))
        for job in jobs
    ]
    rows = [(str(field.label), [getattr(own, field.name) for own in used]) for field in SettingsForm()]
    return [(label, values) for label, values in rows if len(set(values)) > 1]
