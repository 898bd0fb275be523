"""What the editor sends: the rubric as it stands, and what it wants to know of it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django import forms

from authoring.editor.math_trial import MathTrial, Tried
from authoring.engine.editor.index import Mask
from authoring.engine.editor.outcome import Effect
from authoring.engine.paths import parse_path, places_in
from authoring.engine.pins import Pin, parse_pins
from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.flags import MAX_CHARACTERS, Flag
from scoring.engine.rubric import Path, Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.checks import check_rule
from scoring.forms import LanguageField

ONLY = {
    "disagreements": "Rubric and human differ",
    "above": "Rubric above human",
    "below": "Rubric below human",
    "agreements": "Rubric and human agree",
    "unrated": "No human score",
    "unscored": "No rubric score",
    "flagged": "Flagged",
    "sent": "Sent to the raters",
    "overruled": "Overruled by raters",
    "to_mend": "To fix",
}


def _parsed(parse: Any, data: Any) -> Any:
    try:
        return parse(data)
    except InputError as error:
        raise forms.ValidationError(list(error.problems)) from error


class RubricForm(forms.Form):
    rubric = forms.JSONField()
    language = LanguageField(required=False)

    def clean_rubric(self) -> Rubric:
        rubric: Rubric = _parsed(parse_rubric, self.cleaned_data["rubric"])
        return rubric


class PathField(forms.CharField):
    def clean(self, value: Any) -> Path:
        return parse_path(super().clean(value))


class SuggestionForm(RubricForm):
    """Rules for a `part` of the rubric, for a `response` that is scored wrong, or made of a `selection`."""

    part = PathField(required=False)
    response = forms.IntegerField(required=False)
    selection = forms.CharField(required=False, max_length=MAX_CHARACTERS)


class EarnedForm(RubricForm):
    """Asks for the score of a response that has `earned` the traits with these names."""

    earned = forms.JSONField(required=False)

    def clean_earned(self) -> list[str]:
        names = self.cleaned_data["earned"] or []
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise forms.ValidationError("Give the names of the traits as a list.")
        return names


class PreviewForm(RubricForm):
    """`rule` is the path of any part. With a `proposal`, it is the place that this rule would go."""

    pins = forms.JSONField(required=False)
    attempt = forms.CharField(required=False, strip=False)
    explained = forms.CharField(required=False, help_text="What is unfolded: ids of responses, and pins.")
    page = forms.IntegerField(required=False)
    search = forms.CharField(required=False)
    only = forms.ChoiceField(required=False, choices=ONLY)
    flag = forms.ChoiceField(required=False, choices=[(flag.value, flag.value) for flag in Flag])
    in_language = forms.CharField(required=False)
    human = forms.FloatField(required=False)
    unrated = forms.BooleanField(required=False)
    machine = forms.FloatField(required=False)
    rule = PathField(required=False)
    proposal = forms.JSONField(required=False)
    effect = forms.ChoiceField(required=False, choices=[(name, name) for name in Effect._fields])

    def clean_pins(self) -> list[Pin]:
        pins: list[Pin] = _parsed(parse_pins, self.cleaned_data["pins"] or [])
        return pins

    def clean_proposal(self) -> Rule | None:
        data = self.cleaned_data["proposal"]
        rule: Rule | None = None if data is None else _parsed(_parse_rule, data)
        return rule

    def attempt_cells(self, rubric: Rubric) -> Cells:
        """The columns that were typed in for the attempt."""
        typed = {name.removeprefix("cell:"): self.data[name] for name in self.data if name.startswith("cell:")}
        return CellPicker(rubric).cells(typed)

    def chosen(self, trial: MathTrial, sent: Sequence[int] = (), overruled: Sequence[int] = ()) -> Sequence[Tried]:
        """`sent` and `overruled` are ids: of responses that wait for a rater, and where one overruled the rubric."""
        everybody = np.ones(len(trial.tried), np.bool_)
        return trial.among(np.all([everybody, *self._masks(trial, sent, overruled)], axis=0))

    def _masks(self, trial: MathTrial, sent: Sequence[int], overruled: Sequence[int]) -> Iterator[Mask]:
        data, development, outcome = self.cleaned_data, trial.development, trial.outcome
        nobody = development.mask_of([])
        if search := data["search"]:
            yield development.corpus.search(search) | development.mask_of(
                [development.rows_by_key.get(search.casefold())]
            )
        if data["human"] is not None or data["unrated"]:
            yield outcome.labels.at(data["human"])
        if data["machine"] is not None:
            yield outcome.given(data["machine"])
        if data["in_language"]:
            yield development.languages.get(data["in_language"], nobody)
        if data["flag"]:
            yield trial.flags.get(Flag(data["flag"]), nobody)
        if data["only"] == "sent":
            yield development.mask_of([development.rows.get(pk) for pk in sent])
        elif data["only"] == "overruled":
            yield development.mask_of([development.rows.get(pk) for pk in overruled])
        elif data["only"] == "to_mend":
            yield to_mend(trial, overruled)
        elif data["only"] == "flagged":
            yield np.any([nobody, *trial.flags.values()], axis=0)
        elif data["only"]:
            yield outcome.filters[data["only"]]
        if data["rule"]:
            yield self._of_part(trial, data["rule"], data["proposal"], data["effect"])

    @staticmethod
    def _of_part(trial: MathTrial, path: Path, proposal: Rule | None, effect: str) -> Mask:
        outcome, found = trial.outcome, trial.outcome.found(path)
        if proposal is not None:
            found = trial.development.corpus.find(proposal, trial.scorer.rubric)
            change = outcome.with_rule(path, found) if path in places_in(outcome.rubric) else None
        else:
            change = outcome.without(path) if outcome.takes_part(path) else None
        mask: Mask = getattr(change, effect) if change and effect else found
        return mask


def to_mend(trial: MathTrial, overruled: Sequence[int]) -> Mask:
    """The responses on which raters overruled the rubric in use, and which the draft does not get right either."""
    development = trial.development
    mask: Mask = development.mask_of([development.rows.get(pk) for pk in overruled]) & ~trial.outcome.is_right
    return mask


def _parse_rule(data: Any) -> Rule:
    [(_, rule)] = parse_rubric({"name": "Proposal", "positive_evidence": [{"equations": [[data]]}]}).rules()
    check_rule(rule, probe_patterns=True)
    return rule
