from typing import Any

from django import forms
from django.http import QueryDict

from scoring.engine.evaluation.checks import Profile
from scoring.models import Item
from scoring.models.fields import ScoreFormField
from scoring.reports.drilldown import KINDS, UNSCORED, Selection
from scoring.reports.options import Options, options_for, subgroup_columns


class OptionsForm(forms.Form):
    """Asked for nothing, it has the project's defaults."""

    profile = forms.ChoiceField(
        label="Set of checks (profile)", choices=[(profile.value, profile.label) for profile in Profile]
    )
    by = forms.MultipleChoiceField(
        label="Check fairness by language and by", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: QueryDict, item: Item) -> None:
        self.defaults = options_for(item)
        asked = {"profile": data.get("profile", self.defaults.profile.value)}
        by = data.getlist("by") if "profile" in data or "by" in data else list(self.defaults.subgroups)
        super().__init__({**asked, "by": by})
        self.columns = subgroup_columns(item)
        self.fields["by"].choices = [(name, name) for name in self.columns]  # type: ignore[attr-defined]

    def options(self) -> Options:
        """The defaults, if what was asked for has errors. The form shows those."""
        if not self.is_valid():
            return self.defaults
        chosen = tuple(name for name in self.columns if name in self.cleaned_data["by"])
        return Options(Profile(self.cleaned_data["profile"]), chosen)


class SelectionForm(forms.Form):
    human = ScoreFormField(required=False)
    machine = forms.RegexField(rf"^(-?[0-9]{{1,5}}(\.(25|5|75))?|{UNSCORED})$", required=False)
    trait = forms.CharField(required=False, strip=False)
    column = forms.ChoiceField(required=False)
    group = forms.CharField(required=False)
    sent = forms.IntegerField(required=False, min_value=0, max_value=100)
    kind = forms.ChoiceField(required=False, choices=KINDS)

    def __init__(self, data: Any, item: Item) -> None:
        super().__init__(data)
        columns = Options(subgroups=tuple(subgroup_columns(item))).columns
        self.fields["column"].choices = [(name, name) for name in columns]  # type: ignore[attr-defined]

    def selection(self) -> Selection:
        return Selection(**self.cleaned_data)
