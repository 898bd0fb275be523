from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from authoring.learning import open_as_draft, start_learning, training_examples
from scoring.access import Ability, Access, item_access
from scoring.engine.errors import InputError
from scoring.engine.rubric_files import parse_rubric
from scoring.forms import errors_on
from scoring.models import Job
from scoring.views.jobs import job_access


class LearningForm(forms.Form):
    preset = forms.ChoiceField(
        label="Method",
        initial="best",
        widget=forms.RadioSelect,
        choices=[
            ("best", "Best: math, phrases, near pairs and values, with a longer search"),
            ("paper", "Paper: math and single words, with the published settings"),
        ],
    )
    seed = forms.IntegerField(
        initial=0, min_value=0, max_value=2**31 - 1, help_text="The same seed and responses give the same rubric."
    )


def learning(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    form = LearningForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            return redirect("learning-run", start_learning(item=item, user=access.user, **form.cleaned_data).pk)
    scores = [example.score for example in training_examples(item)]
    context = access.context(
        item=item,
        form=form,
        examples=len(scores),
        by_score=[(score, scores.count(score)) for score in item.scale],
        runs=item.jobs.filter(kind=Job.Kind.LEARN).select_related("created_by")[:30],
    )
    return render(request, "authoring/learning.html", context)


def _run_access(request: HttpRequest, job_id: int) -> tuple[Job, Access]:
    job, access = job_access(request, job_id)
    if job.kind != Job.Kind.LEARN:
        raise Http404
    return job, access


def run_page(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = _run_access(request, job_id)
    rubric = parse_rubric(job.result["rubric"]) if "rubric" in job.result else None
    return render(request, "authoring/run.html", access.context(item=job.item, job=job, rubric=rubric))


def run_progress(request: HttpRequest, job_id: int) -> JsonResponse:
    job, _ = _run_access(request, job_id)
    progress = {"state": job.state, "isActive": job.is_active, "progress": job.progress, "isLate": job.has_waited_long}
    return JsonResponse(progress | {"steps": job.result.get("steps", [])})


@require_POST
def open_run(request: HttpRequest, job_id: int) -> HttpResponse:
    job, access = _run_access(request, job_id)
    try:
        return redirect(open_as_draft(job=job, user=access.user))
    except InputError as error:
        messages.error(request, str(error))
        return redirect("learning-run", job.pk)
