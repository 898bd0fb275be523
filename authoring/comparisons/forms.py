from typing import Any

from django import forms
from django.db.models import Max

from authoring.comparisons.plans import DEFAULT_SPLITS, IN_USE, MOST_SPLITS, approach_label, version_approach
from authoring.engine.comparison.splits import METHODS
from scoring.models import Item, Project

_MOST_VERSIONS_TICKED = 3


class ComparisonForm(forms.Form):
    items = forms.ModelMultipleChoiceField(Item.objects.none(), widget=forms.CheckboxSelectMultiple)
    contenders = forms.MultipleChoiceField(
        label="Compare",
        widget=forms.CheckboxSelectMultiple,
        help_text="Learned rubrics and forests are made again for each test. They need math-plus-text items.",
    )
    test = forms.ChoiceField(
        label="Test on",
        widget=forms.RadioSelect,
        choices={
            "splits": "Repeated splits of the development responses, as in the published research",
            "held_out": "The held-out responses. This is fair to published versions, and their reports will mention it",
        },
    )
    splits = forms.IntegerField(
        min_value=1,
        max_value=MOST_SPLITS,
        initial=DEFAULT_SPLITS,
        help_text="Every approach learns again for each split, so 30 splits take several minutes per item.",
    )
    seed = forms.IntegerField(min_value=0, max_value=10**9, initial=0)

    def __init__(self, data: Any, project: Project, item: Item | None) -> None:
        """It starts with the versions of `item` if that has several, and else with the paper's protocol."""
        super().__init__(data)
        items = project.items.all()
        latest = items.aggregate(latest=Max("versions__number"))["latest"] or 0
        names = [*[IN_USE] * bool(latest), *map(version_approach, range(1, latest + 1)), *METHODS]
        self.fields["items"].queryset = items  # type: ignore[attr-defined]
        self.fields["contenders"].choices = [(name, approach_label(name)) for name in names]  # type: ignore[attr-defined]
        numbers = list(item.versions.values_list("number", flat=True)[:_MOST_VERSIONS_TICKED]) if item else []
        if item and (len(numbers) > 1 or not item.is_math):
            self.initial = {"items": [item], "contenders": [*map(version_approach, numbers)], "test": "held_out"}
        else:
            chosen = [item] if item else [each for each in items if each.is_math]
            self.initial = {"items": chosen, "contenders": list(METHODS), "test": "splits"}

    def order(self) -> dict[str, Any]:
        data = self.cleaned_data
        splits = data["splits"] if data["test"] == "splits" else 0
        return {"items": list(data["items"]), "contenders": data["contenders"], "splits": splits, "seed": data["seed"]}
