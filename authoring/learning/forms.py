"""The forms of the learning pages."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from authoring.engine.learning.columns import TraitColumn
from authoring.engine.learning.settings import PRESETS
from authoring.engine.paths import dotted, parse_path
from authoring.models import Draft

_NEW_TRAIT = "new"


class SettingsForm(forms.Form):
    """Changes to a method's settings. A field that is left empty keeps the method's own value."""

    iterations = forms.IntegerField(min_value=1, max_value=5_000_000, help_text="How many changes the search tries.")
    iterations_per_temperature = forms.IntegerField(
        min_value=1, max_value=50_000, help_text="How many changes it tries before it takes fewer risks."
    )
    cooling = forms.FloatField(
        label="Cooling rate",
        min_value=0.01,
        max_value=0.999,
        help_text="Closer to 1, the temperature falls more slowly.",
    )
    first_temperature = forms.FloatField(
        min_value=0.000001,
        max_value=1,
        help_text="How many risks it takes at first. "
        f"With “Best”, this and the two costs are set for {PRESETS['best'].reference_size:,} responses, "
        "and are raised if there are fewer.",
    )
    restarts = forms.IntegerField(min_value=1, max_value=20, help_text="How many times it searches from the start.")
    regularisation = forms.FloatField(
        label="Penalty for size (γ)", min_value=0, max_value=100, help_text="A higher penalty gives a shorter rubric."
    )
    operand_cost = forms.FloatField(label="Cost of each rule term (α)", min_value=0, max_value=1)
    evidence_cost = forms.FloatField(label="Cost of each piece of evidence (β)", min_value=0, max_value=1)
    uar_weight = forms.FloatField(label="Weight of rare scores (λ)", min_value=0, max_value=1)
    positive_evidence = forms.IntegerField(label="Positive evidence per trait", min_value=1, max_value=10)
    negative_evidence = forms.IntegerField(label="Negative evidence per trait", min_value=0, max_value=10)
    groups = forms.IntegerField(label="Groups per piece of evidence", min_value=1, max_value=20)
    expressions = forms.IntegerField(label="Candidate expressions", min_value=0, max_value=2000)
    words = forms.IntegerField(label="Candidate words", min_value=0, max_value=2000)

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        for name, field in self.fields.items():
            field.required = False
            for preset, settings in PRESETS.items():
                value = getattr(settings, name)
                field.widget.attrs[f"data-{preset}"] = "from the data" if value is None else f"{value:g}"

    @property
    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value is not None}


class LearningForm(forms.Form):
    preset = forms.ChoiceField(
        label="Method",
        initial="best",
        widget=forms.RadioSelect,
        choices=[
            ("best", "Best: finds ideas, such as a calculation or terms in one sentence, with their synonyms"),
            ("paper", "Paper: finds math and single words, with the settings of the published research"),
        ],
    )
    seed = forms.IntegerField(
        initial=0, min_value=0, max_value=2**31 - 1, help_text="The same seed and responses give the same rubric."
    )
    grid = forms.BooleanField(required=False)


class StartForm(forms.Form):
    """What is locked in the draft to start from, and which trait learns from which column."""

    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    locks = forms.MultipleChoiceField(required=False)

    def __init__(
        self,
        data: QueryDict | None,
        draft: Draft | None,
        possible: list[TraitColumn],
        adding_up: list[TraitColumn],
        matched: Mapping[str, int | None] | None = None,
    ) -> None:
        """`matched` has the place of the draft's trait that a column should teach, or None for a new trait."""
        super().__init__(data, label_suffix="")
        self.draft = draft
        traits = draft.rubric.traits if draft else ()
        paths = [("traits", number) for number in range(len(traits))]
        paths_of_rules = [path for path, _ in draft.rubric.rules()] if draft else []
        self.fields["locks"] = forms.MultipleChoiceField(
            required=False,
            choices=[(dotted(path), "") for path in [*paths, *paths_of_rules]],
            error_messages={"invalid_choice": "A lock is on a rule that the draft no longer has."},
        )
        self._trait_names = {_NEW_TRAIT: "", **{str(number): trait.name for number, trait in enumerate(traits)}}
        choices = [("", "Not used"), (_NEW_TRAIT, "A trait of its own")]
        choices += [(str(number), f"The trait “{trait.name}”") for number, trait in enumerate(traits)]
        self._columns = {f"column:{column.name}": column.name for column in possible}
        for name, column in zip(self._columns, possible, strict=True):
            namesakes = [str(number) for number, trait in enumerate(traits) if column.is_for(trait.name)]
            initial = namesakes[0] if namesakes else _NEW_TRAIT if column in adding_up and not draft else ""
            if matched and column.name in matched:
                initial = _NEW_TRAIT if matched[column.name] is None else str(matched[column.name])
            elif matched and namesakes and int(namesakes[0]) in matched.values():
                initial = ""
            self.fields[name] = forms.ChoiceField(label=column.name, required=False, choices=choices, initial=initial)

    def clean_revision(self) -> int | None:
        revision: int | None = self.cleaned_data["revision"]
        if self.draft and revision != self.draft.revision:
            raise forms.ValidationError("The draft has changed since you opened this page. Check the locks again.")
        return revision

    @property
    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._columns]

    @property
    def drifting(self) -> list[int]:
        """The places of the draft's traits that neither a column nor a lock holds to their meaning."""
        held = {*(field.value() for field in self.column_fields), *(self["locks"].value() or ())}
        places = range(len(self.draft.rubric.traits) if self.draft else 0)
        return [place for place in places if not held & {str(place), dotted(("traits", place))}]

    @property
    def choices(self) -> dict[str, Any]:
        """As `start_learning` takes them."""
        chosen = {column: self.cleaned_data[name] for name, column in self._columns.items()}
        return {
            "draft": self.draft,
            "locks": [parse_path(lock) for lock in self.cleaned_data["locks"]],
            "columns": {column: self._trait_names[trait] for column, trait in chosen.items() if trait},
        }


class TakeTraitForm(forms.Form):
    draft = forms.IntegerField(min_value=0, max_value=2**63 - 1)
    revision = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    trait = forms.IntegerField()
    replacing = forms.IntegerField(required=False)
