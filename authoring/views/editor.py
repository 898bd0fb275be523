from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from authoring.access import draft_access
from authoring.api import DraftSerializer
from authoring.trials import Trial, Tried, try_rubric
from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.reading.vocabulary import available_languages
from scoring.engine.rubric import Path
from scoring.engine.rubric_files import parse_rubric, require_usable
from scoring.forms import LanguageField, errors_on
from scoring.models import Item
from scoring.publishing import check_fit, publish_rubric
from scoring.showing import show, show_prompts

PAGE_SIZE = 20


class PreviewForm(forms.Form):
    """The rubric as it stands in the editor, and which responses to show."""

    rubric = forms.JSONField()
    page = forms.IntegerField(required=False)
    search = forms.CharField(required=False)
    only = forms.ChoiceField(required=False, choices=[(name, name) for name in ("disagreements", "unrated", "flagged")])
    human = forms.IntegerField(required=False)
    machine = forms.IntegerField(required=False)
    rule = forms.CharField(required=False)
    attempt = forms.CharField(required=False, strip=False)
    language = LanguageField(required=False)

    def chosen(self, trial: Trial) -> list[Tried]:
        data = self.cleaned_data
        search = data["search"].casefold()
        rule = next((rule for path, rule in trial.scorer.rubric.rules() if _dotted(path) == data["rule"]), None)
        return [
            each
            for each in trial.tried
            if data["human"] in (None, each.human)
            and data["machine"] in (None, each.result.score)
            and (not search or search in each.text.casefold() or search == each.key.casefold())
            and (rule is None or trial.has_rule(each, rule))
            and (data["only"] != "disagreements" or each.disagrees)
            and (data["only"] != "unrated" or each.human is None)
            and (data["only"] != "flagged" or each.result.flags)
        ]


class PublishForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    note = forms.CharField(
        required=False, max_length=200, label="Note (optional)", help_text="What changed, for the list of versions."
    )


@never_cache
def editor(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    item = draft.item
    state = {
        "draft": DraftSerializer(draft).data,
        "scale": list(item.scale),
        "saveUrl": reverse("api-draft", args=[draft.pk]),
        "copyUrl": reverse("api-item-drafts", args=[item.pk]),
        "previewUrl": reverse("preview", args=[draft.pk]),
    }
    own_languages = item.responses.values_list("language", flat=True).distinct()
    context = access.context(
        item=item,
        draft=draft,
        state=state,
        prompts=show_prompts(item),
        languages=list(dict.fromkeys([*sorted(own_languages), DEFAULT_LANGUAGE, *available_languages()])),
    )
    return render(request, "authoring/editor.html", context)


@require_POST
def preview(request: HttpRequest, draft_id: int) -> JsonResponse:
    draft, _ = draft_access(request, draft_id)
    form = PreviewForm(request.POST)
    if form.is_valid():
        with errors_on(form):
            trial = try_rubric(draft.item, parse_rubric(form.cleaned_data["rubric"]))
            return JsonResponse(_preview(draft.item, trial, form))
    return JsonResponse(
        {"detail": " ".join(str(error) for errors in form.errors.values() for error in errors)}, status=400
    )


def _preview(item: Item, trial: Trial, form: PreviewForm) -> dict[str, Any]:
    data, confusion = form.cleaned_data, trial.confusion
    page = Paginator(form.chosen(trial), PAGE_SIZE).get_page(data["page"])
    given = sorted({*item.scale, *(score for _, score in confusion if score is not None)})
    figures = {
        "trial": trial,
        "given": given,
        "matrix": [(human, [(score, confusion[human, score]) for score in given]) for human in item.scale],
    }
    rows = [(each, show(each.text, each.language, trial.scorer)) for each in page]
    attempt = show(data["attempt"], data["language"], trial.scorer) if data["attempt"].strip() else None
    return {
        "figures": render_to_string("authoring/_figures.html", figures),
        "responses": render_to_string("authoring/_responses.html", {"page": page, "rows": rows, "trial": trial}),
        "attempt": render_to_string("authoring/_attempt.html", {"shown": attempt}) if attempt else "",
        "problems": {_dotted(path): message for path, message in trial.problems.items()},
        "hasResponses": bool(trial.tried),
        "rules": {
            _dotted(path): {
                "problem": report.problem,
                "readAs": report.read_as,
                "total": report.matches.total(),
                "byScore": [report.matches[score] for score in item.scale],
            }
            for path, report in trial.rules.items()
        },
    }


@never_cache
def publish(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    item = draft.item
    form = PublishForm(request.POST or None, initial={"revision": draft.revision})
    if form.is_valid():
        if form.cleaned_data["revision"] != draft.revision:
            messages.error(request, f"{draft.updated_by} has changed the draft. This page shows it as it is now.")
            return redirect("publish", draft.pk)
        with errors_on(form):
            version = publish_rubric(item=item, rubric=draft.rubric, user=access.user, note=form.cleaned_data["note"])
            messages.success(request, f"Published as {version}. It takes over as soon as it has scored every response.")
            return redirect(item)
    context = access.context(item=item, draft=draft, form=form, rubric=draft.rubric)
    try:
        require_usable(draft.rubric, probe_patterns=True)
        check_fit(draft.rubric, item)
    except InputError as error:
        return render(request, "authoring/publish.html", context | {"problems": error.problems})
    trial = try_rubric(item, draft.rubric)
    return render(
        request, "authoring/publish.html", context | {"trial": trial, "changes": trial.changes_from(item.version)}
    )


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))
