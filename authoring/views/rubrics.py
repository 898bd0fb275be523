from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from authoring.drafts.drafts import create_draft, discard_draft, draft_access, draft_of_version
from authoring.drafts.model_answers import draft_from_model_answers
from authoring.drafts.stimuli import replaced_stimuli
from scoring.engine.any_rubric import AnyRubric, parse_any_rubric, require_any_usable
from scoring.engine.errors import InputError
from scoring.engine.rubric_files import MAX_FILE_BYTES, decode_json
from scoring.forms import errors_on
from scoring.projects.access import Ability, item_access
from scoring.projects.kinds import suits
from scoring.views.exports import attachment


class RubricFileForm(forms.Form):
    file = forms.FileField(label="Rubric file", widget=forms.FileInput({"accept": ".json"}))


def rubrics(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    form = RubricFileForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form, "file"):
            file = form.cleaned_data["file"]
            rubric = parse_any_rubric(decode_json(file.read(MAX_FILE_BYTES + 1)))
            draft = create_draft(item=item, user=access.user, name=file.name, rubric=rubric)
            try:
                require_any_usable(rubric)
            except InputError as error:
                messages.warning(request, f"It cannot be published yet. {error.problems[0]}")
            if languages := [change.language for change in replaced_stimuli(item, rubric)]:
                messages.warning(request, f"The file's stimulus is not this item's, in: {', '.join(languages)}.")
            return redirect(draft)
    drafts = item.drafts.select_related("updated_by")
    versions = item.versions.select_related("created_by")
    editable = [version for version in versions if suits(version.any_rubric, item.kind)]
    context = access.context(item=item, form=form, drafts=drafts, versions=versions, editable=editable)
    return render(request, "authoring/rubrics.html", context)


@require_POST
def draft_from_answers(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    try:
        draft, warnings = draft_from_model_answers(item=item, user=access.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("rubrics", item.pk)
    for warning in warnings:
        messages.warning(request, warning)
    return redirect("wordings", draft.pk) if item.responses.exists() else redirect(draft)


@require_POST
def new_draft(request: HttpRequest, item_id: int, number: int | None = None) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    if number is None:
        return redirect(create_draft(item=item, user=access.user))
    version = get_object_or_404(item.versions, number=number)
    try:
        return redirect(draft_of_version(version=version, user=access.user))
    except InputError as error:  # The item's kind has changed since.
        messages.error(request, str(error))
        return redirect("rubrics", item.pk)


@require_POST
def delete_draft(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    discard_draft(draft=draft, user=access.user)
    messages.success(request, f'The draft "{draft}" is deleted.')
    return redirect("rubrics", draft.item_id)


def version_file(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, _ = item_access(request, item_id, Ability.AUTHOR)
    return _download(get_object_or_404(item.versions, number=number).any_rubric, item.key, f"v{number}.json")


def draft_file(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, _ = draft_access(request, draft_id)
    return _download(draft.any_rubric.without_blanks(), draft.item.key, "draft.json")


def _download(rubric: AnyRubric, name: str, ending: str) -> HttpResponse:
    return HttpResponse(rubric.to_json(), content_type="application/json", headers=attachment(name, ending))
