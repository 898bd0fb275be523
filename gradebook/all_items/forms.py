"""The forms for many items: their model answers, and the checks on their review."""

from typing import Any

from django import forms

from clustering.engine.colours import ERROR_LEVELS
from clustering.forms import PercentField, PlanForm
from scoring.engine.errors import InputError
from scoring.engine.text import filled_lines
from scoring.forms import ItemForm
from scoring.models import Item, User
from scoring.projects.items import update_item

_ANSWERS = "model_answers_"


class ModelAnswersForm(forms.Form):
    """One item's highest score, step and model answers. It saves only what was changed on the page."""

    def __init__(self, data: Any, item: Item) -> None:
        super().__init__(data, prefix=str(item.pk), initial={"max_score": item.max_score, "step": item.step})
        self.item = item
        whole = ItemForm(None, item).fields
        self.fields = {
            name: whole[name] for name in whole if name in ("max_score", "step") or name.startswith(_ANSWERS)
        }
        for field in self.fields.values():
            field.show_hidden_initial = True
            field.widget.attrs["aria-label"] = f"{field.label} of {item}"
            field.help_text = ""

    def answer_fields(self) -> list[tuple[str, forms.BoundField]]:
        """Each with its language."""
        return [(field.name.removeprefix(_ANSWERS), field) for field in self if field.name.startswith(_ANSWERS)]

    def save(self, user: User) -> bool:
        """Says whether all is saved. If it is not, the form has the errors."""
        if not self.is_valid():
            return False
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        if not changed:
            return True
        item = self.item
        max_score = changed.pop("max_score", item.max_score)
        step = changed.pop("step", None)
        answers = {name.removeprefix(_ANSWERS): filled_lines(text) for name, text in changed.items()}
        kept: dict[str, Any] = {"title": item.title, "min_score": item.min_score, "prompts": {}}
        try:
            update_item(item=item, user=user, max_score=max_score, step=step, model_answers=answers, **kept)
        except InputError as error:
            self.add_error(None, str(error))
        return not self.errors


class ChecksForm(forms.Form):
    """A field that is left empty stays as each item has it."""

    error_level = forms.TypedChoiceField(
        coerce=float,
        required=False,
        empty_value=None,
        choices=[("", "As it is"), *((level, f"{level:.0%}") for level in ERROR_LEVELS)],
    )
    second_share = PercentField(label=PlanForm.base_fields["second_share"].label, required=False)
    audit_share = PercentField(label=PlanForm.base_fields["audit_share"].label, required=False)

    def settings(self) -> dict[str, float]:
        """Those that were filled in, or none if any is wrong."""
        given = self.cleaned_data if self.is_valid() else {}
        return {name: share for name, share in given.items() if share is not None}
