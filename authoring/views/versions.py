"""What can be done with a draft or a published version as a whole: compare, restore, copy, and print its guide."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from authoring.drafts.diff import rubric_diff, side_of
from authoring.drafts.drafts import draft_access, pins_of, restoring_draft
from authoring.drafts.guide import hidden_texts, write_guide
from authoring.drafts.stimuli import copy_to_item
from authoring.editor.math_trial import try_math_rubric
from authoring.editor.trial import try_stored
from authoring.engine.pins import Pin
from authoring.models import Draft
from scoring.display.responses import show_prompts
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.forms import errors_on
from scoring.models import Item, Role, RubricVersion, User
from scoring.projects.access import ABILITIES, Ability, Access, item_access


def _rubrics_of(item: Item) -> dict[str, RubricVersion | Draft]:
    """Versions, the latest first, and then drafts."""
    versions = {f"v{version.number}": version for version in item.versions.all()}
    return {**versions, **{f"d{draft.pk}": draft for draft in item.drafts.all()}}


def _named(source: RubricVersion | Draft) -> str:
    return f"the draft “{source}”" if isinstance(source, Draft) else str(source)


def _choices(rubrics: dict[str, RubricVersion | Draft]) -> list[tuple[str, str]]:
    return [
        (key, f"Draft: {each}" if isinstance(each, Draft) else f"Version {each.number}: {each.note}".removesuffix(": "))
        for key, each in rubrics.items()
    ]


class CompareForm(forms.Form):
    old = forms.ChoiceField(label="From")
    new = forms.ChoiceField(label="To")

    def __init__(self, data: dict[str, Any], rubrics: dict[str, RubricVersion | Draft]) -> None:
        super().__init__(data)
        for field in self.fields.values():
            field.choices = _choices(rubrics)  # type: ignore[attr-defined]


class _ItemField(forms.ModelChoiceField[Item]):
    def label_from_instance(self, obj: Item) -> str:
        return f"{obj.project} › {obj}"


class CopyForm(forms.Form):
    rubric = forms.ChoiceField()

    def __init__(self, request: HttpRequest, item: Item, user: User) -> None:
        super().__init__(request.POST or None, initial={"rubric": request.GET.get("rubric")})
        self.rubrics = _rubrics_of(item)
        self.fields["rubric"].choices = _choices(self.rubrics)  # type: ignore[attr-defined]
        roles = [role for role, abilities in ABILITIES.items() if Ability.AUTHOR in abilities]
        items = Item.objects.filter(project__in=user.memberships.filter(role__in=roles).values("project"))
        self.targets = items.exclude(pk=item.pk).select_related("project").order_by("project", "pk")
        self.fields["to_item"] = _ItemField(self.targets, label="To the item", empty_label="Choose an item")


def compare(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    rubrics = _rubrics_of(item)
    form = CompareForm(dict(zip(("new", "old"), rubrics, strict=False)) | request.GET.dict(), rubrics)
    context = access.context(item=item, form=form, has_two=len(rubrics) > 1)
    if form.is_valid():
        old, new = (rubrics[form.cleaned_data[side]] for side in ("old", "new"))
        context |= {"old_name": _named(old), "new_name": _named(new)}
        context |= rubric_diff(side_of(old), side_of(new), request.GET.dict())
    return render(request, "authoring/compare.html", context)


@require_POST
def restore(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    """A version never changes, so an old one comes back as the next, after the usual look at what that changes."""
    item, access = item_access(request, item_id, Ability.AUTHOR)
    version = get_object_or_404(item.versions, number=number)
    draft = restoring_draft(version=version, user=access.user)
    return redirect(reverse("publish", args=[draft.pk], query={"note": f"Restored from {version}"}))


def copy(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    form = CopyForm(request, item, access.user)
    if form.is_valid():
        source, target = form.rubrics[form.cleaned_data["rubric"]], form.cleaned_data["to_item"]
        with errors_on(form, "to_item"):
            name = f"From {item}, {_named(source)}"
            draft, remarks = copy_to_item(item=target, user=access.user, name=name, rubric=source.any_rubric)
            pins = f" The pins stayed with {item}." if item.is_math else ""
            messages.success(request, f"This is a new draft of {target}.{pins}")
            for remark in remarks:
                messages.warning(request, remark)
            return redirect(draft)
    return render(request, "authoring/copy.html", access.context(item=item, form=form))


def version_guide(request: HttpRequest, item_id: int, number: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.ENTER)
    version = get_object_or_404(item.versions, number=number)
    return _guide(request, access, item, version, pins_of(version))


def draft_guide(request: HttpRequest, draft_id: int) -> HttpResponse:
    draft, access = draft_access(request, draft_id)
    return _guide(request, access, draft.item, draft, draft.pins)


def _guide(
    request: HttpRequest, access: Access, item: Item, source: RubricVersion | Draft, pins: list[Pin]
) -> HttpResponse:
    which = {"draft": source} if isinstance(source, Draft) else {"version": source}
    context = access.context(item=item, rubric=source.any_rubric, prompts=show_prompts(item), **which)
    if source.any_rubric.kind == "math":
        math_trial = try_math_rubric(item, source.rubric, pins, is_draft=isinstance(source, Draft))
        context["guide"] = write_guide(math_trial, pins, hidden_texts(item, access))
        context["word_order"] = math_trial.scorer.rubric.word_order
    elif isinstance(source, Draft):
        trial = try_stored(source)  # Its rubric has the right answers that it takes from the data.
        context |= {"rubric": trial.rubric, "problems": trial.errors}
    elif access.role == Role.RATER and isinstance(rubric := source.any_rubric, SequenceRubric):
        # What it took from the data has the scores of blind checks, of seeded checks and of the qualifying set.
        written = tuple(reference for reference in rubric.references if not reference.is_seen)
        context["rubric"] = rubric.changed(references=written)
    return render(request, "authoring/guide.html", context)
