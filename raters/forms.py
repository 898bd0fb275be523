from typing import Any

from django import forms
from django.http import QueryDict

from clustering.forms import PercentField
from raters.engine.cusum import POOR_ERRORS, sequential_test
from raters.examples import Marking
from raters.models import NOTE_LENGTH, Assignment, Example, Standard
from scoring.engine.errors import InputError
from scoring.models import Item, Membership
from scoring.models.fields import ScoreFormField

MOST_PROPOSED = 200
_MOST_SEEDED = 0.5


def _error_choices() -> list[tuple[float, str]]:
    choices = []
    for good, poor in POOR_ERRORS.items():
        checks = sequential_test(good).mean_checks(poor)
        choices.append((good, f"{good:.0%}: one who misses {poor:.0%} is paused after about {checks:.0f} checks"))
    return choices


class StandardForm(forms.Form):
    needs_pass = forms.BooleanField(label="Raters must pass a qualifying set before live work", required=False)
    set_size = forms.IntegerField(label="Responses in one attempt", min_value=3, max_value=100)
    pass_share = PercentField(label="Must agree for a pass (%)")
    most_attempts = forms.IntegerField(
        label="Attempts", min_value=1, max_value=10, help_text="Each needs responses that the rater has not had."
    )
    seed_share = PercentField(
        label="Tasks that are seeded checks (%)",
        help_text="0 turns them off, and 5 to 10 is usual. With them, raters work only from the board and the queue.",
    )
    good_error = forms.TypedChoiceField(
        label="How often a good rater misses the agreed score",
        coerce=float,
        choices=_error_choices,
        help_text="Fewer than 1 in 100 such raters are paused by mistake in a thousand checks.",
    )
    address = forms.EmailField(
        label="Email to tell of a pause",
        required=False,
        help_text="Owners whose accounts have an address are told too.",
    )
    leeway = ScoreFormField(
        label="Points by which a score may differ and still agree",
        min_value=0,
        max_value=100,
        help_text="Leave it at 0 unless the scale is long.",
    )

    def __init__(self, posted: QueryDict | None, standard: Standard) -> None:
        shares = {name: f"{getattr(standard, name) * 100:g}" for name in ("pass_share", "seed_share")}
        super().__init__(posted, initial={**vars(standard), **shares})

    def clean_pass_share(self) -> float:
        if (share := float(self.cleaned_data["pass_share"])) < 0.5:
            raise forms.ValidationError("Ask for at least 50%, or a rater could pass by guessing.")
        return share

    def clean_seed_share(self) -> float:
        if (share := float(self.cleaned_data["seed_share"])) > _MOST_SEEDED:
            raise forms.ValidationError(f"At most {_MOST_SEEDED:.0%} of the tasks can be seeded.")
        return share


class AssignmentForm(forms.Form):
    has_every_item = forms.BooleanField(label="Every item, and any that are added later", required=False)
    items = forms.ModelMultipleChoiceField(
        Item.objects.none(), label="Or only these", required=False, widget=forms.CheckboxSelectMultiple
    )
    languages = forms.CharField(
        required=False, max_length=500, help_text="Codes or names, such as “en, fr-CA”. Leave it empty for all."
    )

    def __init__(self, posted: QueryDict | None, membership: Membership) -> None:
        assignment = Assignment.objects.filter(project=membership.project, rater=membership.user).first()
        chosen = assignment.items.all() if assignment else ()
        languages = ", ".join(membership.languages)
        super().__init__(posted, initial={"has_every_item": not assignment, "items": chosen, "languages": languages})
        self.fields["items"].queryset = membership.project.items.all()  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.cleaned_data.get("has_every_item") and self.cleaned_data.get("items"):
            raise forms.ValidationError("Untick “Every item” to limit the rater to the items that you have ticked.")


class SetForm(forms.Form):
    """Which set a page is about, and how many responses to propose for it."""

    purpose = forms.ChoiceField(choices=Example.Purpose.choices, required=False)
    count = forms.IntegerField(min_value=1, max_value=MOST_PROPOSED, required=False)

    def chosen(self) -> tuple[Example.Purpose, int | None]:
        """What is unfit is left at its default."""
        self.full_clean()
        return Example.Purpose(self.cleaned_data.get("purpose") or "anchor"), self.cleaned_data.get("count")


class _MarkingForm(forms.Form):
    response = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    score = ScoreFormField(error_messages={"required": "Give each ticked response a score."})
    note = forms.CharField(required=False, max_length=NOTE_LENGTH)


def read_markings(posted: QueryDict) -> list[Marking]:
    """Reads each `response` with its `score-<id>` and `note-<id>`, or raises `InputError`."""
    markings = []
    for pk in posted.getlist("response"):
        fields: dict[str, Any] = {name: posted.get(f"{name}-{pk}", "") for name in ("score", "note")}
        form = _MarkingForm(fields | {"response": pk})
        if not form.is_valid():
            raise InputError(str(next(iter(form.errors.values()))[0]))
        markings.append(Marking(*(form.cleaned_data[name] for name in ("response", "score", "note"))))
    if not markings:
        raise InputError("Tick at least one response.")
    return markings
