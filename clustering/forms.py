from typing import Any

from django import forms
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest

from clustering.engine.colours import ERROR_LEVELS, Colour
from clustering.models import Cluster, Member, ReviewPlan
from clustering.review.settings import WIDEST_TOLERANCE
from scoring.db.queries import containing
from scoring.engine.reading.language import language_name
from scoring.models import ErrorKind, Item
from scoring.models.fields import ScoreFormField
from scoring.scores.answers import stimulus_for, words_at

_ANY = ("", "Any")


class ClusterFilter(forms.Form):
    search = forms.CharField(required=False, max_length=200, widget=forms.SearchInput)
    colour = forms.ChoiceField(required=False, choices=[_ANY, *((each.value, each.title()) for each in Colour)])
    score = ScoreFormField(required=False, min_value=-9999, max_value=9999)
    reason = forms.ChoiceField(
        label="Why", required=False, choices=[_ANY, *(Cluster._meta.get_field("reason").choices or ())]
    )
    language = forms.ChoiceField(required=False)
    order = forms.ChoiceField(required=False, choices={"": "Largest first", "use": "Most useful first"})

    def __init__(self, request: HttpRequest, clusters: QuerySet[Cluster]) -> None:
        super().__init__(request.GET)
        self.languages = sorted(clusters.values_list("language", flat=True).distinct())
        named = sorted(((tag, language_name(tag)) for tag in self.languages), key=lambda choice: choice[1])
        self.fields["language"].choices = [_ANY, *named]  # type: ignore[attr-defined]

    def narrow(self, clusters: QuerySet[Cluster]) -> QuerySet[Cluster]:
        self.full_clean()
        chosen = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        if text := chosen.pop("search", ""):
            clusters = clusters.filter(_holding(text, clusters))
        by_use = [F("rank").asc(nulls_last=True)] if chosen.pop("order", "") else []
        return clusters.filter(**chosen).order_by(*by_use, "-size", "number")


def _holding(text: str, clusters: QuerySet[Cluster]) -> Q:
    """A highlight may have come with no text."""
    members = Member.objects.filter(cluster__in=clusters)
    highlighting = set()
    for item in Item.objects.filter(pk__in=clusters.values("item")[:1], kind=Item.Kind.HIGHLIGHT):
        bare = members.filter(response__text="").values_list("cluster", "response__language", "response__spans")
        for pk, language, spans in bare.distinct():
            if text.casefold() in words_at(spans, stimulus_for(item, language)).casefold():
                highlighting.add(pk)
    return Q(pk__in=members.filter(containing(text, "response__text")).values("cluster")) | Q(pk__in=highlighting)


class ListField(forms.Field):
    """A name that a form sends several times."""

    widget = forms.MultipleHiddenInput

    def __init__(self, each: forms.Field) -> None:
        super().__init__(required=False)
        self.each = each

    def clean(self, value: Any) -> list[Any]:
        return [self.each.clean(one) for one in value or ()]


def _id_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=2**31 - 1, **options)


class TaskForm(forms.Form):
    """What the queue's page sends."""

    ON_A_TASK = ("score", "alone", "rearrange", "skip", "flag", "undo", "renew")

    action = forms.ChoiceField(choices=[(name, name) for name in ("next", "unskip", "release", *ON_A_TASK)])
    adjudicating = forms.BooleanField(required=False)
    item = _id_field(required=False)
    task = _id_field(required=False)
    human_score = forms.CharField(required=False)
    feedback = forms.CharField(required=False)
    error_kind = forms.ChoiceField(required=False, choices=ErrorKind.choices)
    unticked = ListField(forms.CharField(max_length=16))
    merged = ListField(_id_field())
    variant = forms.CharField(required=False, max_length=16)
    note = forms.CharField(required=False, max_length=500)


class ScreenForm(forms.Form):
    """What the board's page sends."""

    action = forms.ChoiceField(
        choices=[(name, name) for name in ("next", "confirm", "undo", "unskip", "renew", "release")]
    )
    item = _id_field(required=False)
    screen = forms.UUIDField(required=False)
    places = ListField(_id_field())
    marks = ListField(forms.CharField(max_length=20))
    feedback = ListField(forms.CharField(required=False))

    def clean(self) -> None:
        posted = self.cleaned_data
        if posted.get("action") in ("confirm", "undo") and not posted.get("screen"):
            raise forms.ValidationError("Say which screen.")
        if len(posted.get("places", ())) != len(posted.get("marks", ())):
            raise forms.ValidationError("Give one mark for each card.")
        if len(posted.get("feedback", ())) not in (0, len(posted.get("places", ()))):
            raise forms.ValidationError("Give feedback for each card, or for none.")


class RearrangeForm(forms.Form):
    """What a cluster's page sends to split it or to merge another in."""

    revision = _id_field()
    leaving = ListField(forms.CharField(max_length=16))
    number = _id_field(required=False)


class PercentField(forms.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=100, **options)

    def clean(self, value: Any) -> float | None:
        percent = super().clean(value)
        return None if percent is None else float(percent) / 100


class PlanForm(forms.Form):
    error_level = forms.TypedChoiceField(coerce=float, choices=[(level, level) for level in ERROR_LEVELS])
    second_share = PercentField(
        label="Decisions scored twice (%)",
        help_text="A second rater scores these without seeing the first score, so you need two raters.",
    )
    audit_share = PercentField(
        label="Tasks spent on the random sample (%)",
        help_text="Raters also get settled responses, with the score hidden, to estimate how many are wrong.",
    )
    tolerance = forms.FloatField(
        min_value=0,
        max_value=WIDEST_TOLERANCE,
        label="Cluster tolerance",
        help_text="How much a response may differ from the one that represents its cluster: 0.15 means 15%. "
        "At 0, only copies share a cluster.",
    )
    guidance = forms.CharField(
        label="Guidance for raters",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="Raters see this beside every response, above the rubric if there is one.",
    )
    regroup = forms.BooleanField(
        label="Re-cluster now",
        required=False,
        help_text="Changing the tolerance also does this. Clusters that people have scored, split or merged stay.",
    )

    def __init__(self, request: HttpRequest, plan: ReviewPlan) -> None:
        shares = {name: f"{getattr(plan, name) * 100:g}" for name in ("second_share", "audit_share")}
        super().__init__(request.POST or None, initial={**vars(plan), **shares})
