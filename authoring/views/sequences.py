"""The editor of highlight and reference rubrics, and the study of a tolerance."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from authoring.drafts.drafts import StaleDraftError, draft_access, draft_as_data, save_draft
from authoring.editor.sequence_preview import MOST_POINTS, ONLY, SequencePreviewForm, preview_of
from authoring.editor.sequence_trial import columns_of, try_sequence_rubric
from authoring.models import Draft
from scoring.display.responses import show_prompts
from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.study import Study, cases_of, sweep
from scoring.engine.sequences.tolerance import learn_tolerance
from scoring.forms import errors_on
from scoring.models import Item
from scoring.projects.access import Access
from scoring.scores.answers import development_of
from scoring.templatetags.prompts import as_students_saw


def sequence_editor(request: HttpRequest, draft: Draft, access: Access) -> HttpResponse:
    item = draft.item
    languages = sorted(development_of(item).values_list("language", flat=True).distinct())
    state = {
        "draft": draft_as_data(draft),
        "scale": item.scale,
        "isHighlighting": item.kind == Item.Kind.HIGHLIGHT,
        "languages": languages,
        "mostPoints": MOST_POINTS,
        "prompts": {text.language: as_students_saw(text.prompt, text.language) for text in show_prompts(item)},
        "earlierColumns": columns_of(item)[0],
        "saveUrl": reverse("api-draft", args=[draft.pk]),
        "copyUrl": reverse("api-item-drafts", args=[item.pk]),
        "previewUrl": reverse("preview", args=[draft.pk]),
    }
    only = [(name, label) for name, (label, _) in ONLY.items()]
    # A highlighting item's prompt stands with each stimulus.
    prompts = [] if state["isHighlighting"] else show_prompts(item, first=DEFAULT_LANGUAGE)[:1]
    context = access.context(item=item, draft=draft, state=state, only=only, languages=languages, prompts=prompts)
    return render(request, "authoring/sequences/editor.html", context)


def sequence_preview(request: HttpRequest, draft: Draft) -> JsonResponse:
    form = SequencePreviewForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"detail": [error for errors in form.errors.values() for error in errors]}, status=400)
    return JsonResponse(preview_of(try_sequence_rubric(draft.item, form.cleaned_data["rubric"]), form))


class StudyForm(forms.Form):
    by = forms.ChoiceField(required=False, label="Divide languages by")
    train_on = forms.CharField(required=False, label="Tolerance", widget=forms.Select)
    step = forms.FloatField(label="Step between tolerances", min_value=0.01, max_value=0.5, step_size=0.01)

    def __init__(self, request: HttpRequest, columns: list[str]) -> None:
        country = next((name for name in columns if name.casefold() == "country"), "")
        super().__init__({"by": country, "step": 0.05} | request.GET.dict())
        self.fields["by"].choices = [("", "Nothing"), *zip(columns, columns, strict=True)]  # type: ignore[attr-defined]

    def offer(self, names: list[str]) -> None:
        learned = ((name, f"Learn on {name}, and test on the rest") for name in names)
        self.fields["train_on"].widget.choices = [("", "As in the draft"), *learned]


class ToleranceForm(forms.Form):
    revision = forms.IntegerField()
    tolerance = forms.FloatField(min_value=0, max_value=1)


def study(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    rubric = draft.any_rubric
    if not isinstance(rubric, SequenceRubric):
        raise Http404("A math rubric has no tolerance.")
    if request.method == "POST":
        return _use_tolerance(request, draft, access, rubric)
    form = StudyForm(request, columns_of(draft.item)[1])
    form.full_clean()
    trial = try_sequence_rubric(draft.item, rubric, by=form.cleaned_data.get("by", ""))
    form.offer(trial.study.training_choices())
    context = access.context(item=draft.item, draft=draft, form=form, trial=trial, by=form.cleaned_data.get("by", ""))
    if form.is_valid():
        with errors_on(form, "train_on"):
            context |= _tables(trial.study, form.cleaned_data["train_on"], form.cleaned_data["step"])
    return render(request, "authoring/sequences/study.html", context)


def _tables(study: Study, train_on: str, step: float) -> dict[str, Any]:
    training, test = study.split(train_on) if train_on else (study.rows, study.rows)
    if train_on:
        if not cases_of(training):
            raise InputError(f"No response of {train_on} both fails the strict rule and has a human score.")
        study.rubric = study.rubric.with_tolerances(learn_tolerance(cases_of(training)))
    trained = {row.observed.response_id for row in training} if train_on else set()
    return {
        "train_on": train_on,
        "rubric": study.rubric,
        "counts": [(name, study.counts(rows)) for name, rows in [*study.groups.items(), ("", study.rows)]],
        "tallies": [
            (name, study.as_set(rows), rows[0].observed.response_id in trained) for name, rows in study.groups.items()
        ],
        "overall": study.as_set(test),
        "methods": study.methods(training, test),
        "sweep": sweep(training, step),
        "has_cases": bool(cases_of(study.rows)),
    }


def _use_tolerance(request: HttpRequest, draft: Draft, access: Access, rubric: SequenceRubric) -> HttpResponse:
    form = ToleranceForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("A tolerance lies between 0 and 1.")
        revision, tolerance = form.cleaned_data["revision"], form.cleaned_data["tolerance"]
        changed = rubric.with_tolerances(tolerance)
        save_draft(draft=draft, user=access.user, revision=revision, name=draft.name, rubric=changed)
    except (InputError, StaleDraftError) as error:
        messages.error(request, str(error))
        return redirect("study", draft.pk)
    messages.success(request, f"The draft's tolerance is now {tolerance:g}, in every language.")
    return redirect(draft)
