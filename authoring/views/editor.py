from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from authoring.drafts.diff import ComparedRubric, rubric_diff, side_of
from authoring.drafts.drafts import StaleDraftError, draft_access, draft_as_data
from authoring.drafts.later_versions import changes_taken_back
from authoring.drafts.publish import UnconfirmedError, check_draft, publish_draft, publishing_warnings
from authoring.drafts.stimuli import replaced_stimuli
from authoring.editor.forms import ONLY, EarnedForm, PreviewForm, RubricForm, SuggestionForm
from authoring.editor.math_trial import MathTrial, try_math_rubric
from authoring.editor.preview import preview_of
from authoring.editor.responses import columns_for_rules
from authoring.editor.stress import stress_report
from authoring.editor.suggestions import rules_for_part, rules_for_response, rules_for_selection, suggestions_as_data
from authoring.engine.editor.selections import as_typed
from authoring.engine.pins import MOST_PINS
from authoring.models import Draft
from authoring.views.sequences import sequence_editor, sequence_preview
from scoring.display.responses import show_prompts, show_scored
from scoring.engine.errors import InputError
from scoring.engine.levels import score_from_traits
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.vocabulary import available_languages
from scoring.forms import errors_on

Asked = TypeVar("Asked", bound=RubricForm)


class PublishForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    after = forms.IntegerField(widget=forms.HiddenInput, required=False)
    note = forms.CharField(
        required=False, max_length=200, label="Note (optional)", help_text="What changed, for the list of versions."
    )
    drop_pins = forms.BooleanField(required=False, label="Drop the pins that this draft lacks")
    despite_pins = forms.BooleanField(required=False, label="Publish although pins fail")
    take_back = forms.BooleanField(required=False, label="Take back the changes that this draft lacks")
    replace_stimulus = forms.BooleanField(required=False, label="Replace the item's stimulus")


@never_cache
def editor(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    item = draft.item
    if draft.is_set_aside:
        messages.warning(request, f'The draft "{draft}" is set aside, since it is for another kind of item.')
        return redirect("rubrics", item.pk)
    if not item.is_math:
        return sequence_editor(request, draft, access)
    state = {
        "draft": draft_as_data(draft),
        "scale": list(item.scale),
        "step": item.step,
        "columns": columns_for_rules(item),
        "mostPins": MOST_PINS,
        "saveUrl": reverse("api-draft", args=[draft.pk]),
        "copyUrl": reverse("api-item-drafts", args=[item.pk]),
        "previewUrl": reverse("preview", args=[draft.pk]),
        "suggestionsUrl": reverse("suggestions", args=[draft.pk]),
        "scoreUrl": reverse("score-of-traits", args=[draft.pk]),
        "stressUrl": reverse("stress", args=[draft.pk]),
        "correctionUrl": reverse("api-correction", args=[0]),
        "referralUrl": reverse("api-referral", args=[0]),
    }
    development = item.current_responses().filter(partition="development")
    own_languages = [tag for tag, _ in development.values_list("language").annotate(n=Count("pk")).order_by("-n")]
    context = access.context(
        item=item,
        draft=draft,
        state=state,
        only=ONLY.items(),
        prompts=show_prompts(item, first=DEFAULT_LANGUAGE),
        own_languages=own_languages,
        languages=list(dict.fromkeys([*own_languages, DEFAULT_LANGUAGE, *available_languages()])),
    )
    return render(request, "authoring/editor.html", context)


def _answer(draft: Draft, form: Asked, answer: Callable[[MathTrial], dict[str, Any]]) -> JsonResponse:
    if form.is_valid():
        with errors_on(form):
            rubric, pins = form.cleaned_data["rubric"], form.cleaned_data.get("pins", ())
            return JsonResponse(answer(try_math_rubric(draft.item, rubric, pins)))
    problems = " ".join(str(error) for errors in form.errors.values() for error in errors)
    return JsonResponse({"detail": problems}, status=400)


@require_POST
def preview(request: HttpRequest, draft_id: int) -> JsonResponse:
    draft, _ = draft_access(request, draft_id)
    if not draft.item.is_math:
        return sequence_preview(request, draft)
    form = PreviewForm(request.POST)
    return _answer(draft, form, lambda trial: preview_of(draft.item, trial, form))


@require_POST
def suggestions(request: HttpRequest, draft_id: int) -> JsonResponse:
    draft, _ = draft_access(request, draft_id)
    form = SuggestionForm(request.POST)

    def answer(trial: MathTrial) -> dict[str, Any]:
        data = form.cleaned_data
        if "selection" in form.data:
            offer = rules_for_selection(trial, data["selection"], data["language"], data["part"])
            return suggestions_as_data(trial, offer) | {"selection": as_typed(data["selection"], data["language"])}
        if data["response"] is not None:
            offer = rules_for_response(trial, data["response"])
        else:
            offer = rules_for_part(trial, data["part"])
        return suggestions_as_data(trial, offer)

    return _answer(draft, form, answer)


@require_POST
def score_of_traits(request: HttpRequest, draft_id: int) -> JsonResponse:
    """Gives the score that a pin expects."""
    draft, _ = draft_access(request, draft_id)
    form = EarnedForm(request.POST)
    return _answer(
        draft, form, lambda trial: {"score": score_from_traits(trial.scorer.rubric, form.cleaned_data["earned"])}
    )


@require_POST
def stress(request: HttpRequest, draft_id: int) -> JsonResponse:
    draft, _ = draft_access(request, draft_id)
    if not draft.item.is_math:
        return JsonResponse({"detail": "Only math rubrics have a stress test."}, status=400)

    def answer(trial: MathTrial) -> dict[str, Any]:
        context = {"stress": stress_report(draft.item, trial), "trial": trial, "can_pin": True}
        return {"html": render_to_string("authoring/_stress.html", context)}

    return _answer(draft, RubricForm(request.POST), answer)


@never_cache
def publish(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    item = draft.item
    form = PublishForm(request.POST or None, initial={"note": request.GET.get("note", "")})
    if form.is_valid():
        try:
            version = publish_draft(draft=draft, user=access.user, **form.cleaned_data)
        except StaleDraftError:
            form.add_error(None, f"{draft.updated_by} has changed the draft. This page shows it as it is now.")
        except UnconfirmedError as error:
            label = form.fields[error.confirmation].label
            form.add_error(None, f"Nothing was published. Change the draft, or tick “{label}”.")
        except InputError as error:
            form.add_error(None, forms.ValidationError(list(error.problems)))
        else:
            messages.success(request, f"Published as {version}. It takes over as soon as it has scored every response.")
            return redirect(item)
    trial, problems, own_pins, lacking = check_draft(draft)
    latest = item.versions.first()
    checks = own_pins + lacking
    context = access.context(item=item, draft=draft, form=form, trial=trial, problems=problems, latest=latest)
    context |= {"pins": checks, "lacking": lacking, "rubric": trial.rubric}
    context["warnings"] = publishing_warnings(trial, item)
    context["failing"] = [(c, show_scored(c.pin.text, c.pin.language, c.result)) for c in checks if c.failures]
    context |= {"taken_back": changes_taken_back(draft), "stimuli": replaced_stimuli(item, trial.rubric)}
    if isinstance(trial, MathTrial) and not problems:
        context["stress"] = stress_report(item, trial)
    if latest and not problems:
        context |= {"old_name": latest, "new_name": "this draft"}
        context |= rubric_diff(
            side_of(latest), ComparedRubric(trial, [check.pin for check in checks]), request.GET.dict()
        )
    return render(request, "authoring/publish.html", context)
