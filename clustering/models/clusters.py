from typing import Any

from django.db import models
from django.urls import reverse

from clustering.engine.colours import Colour, Reason
from scoring.db.prepared import prepared
from scoring.db.prepared_values import prepared_exists
from scoring.models import Item, Rating, Response
from scoring.models.fields import ScoreField
from scoring.models.items import LANGUAGE_LENGTH

_REASONS = {
    Reason.DECIDED: "A rater decided",
    Reason.RATED: "Its human scores agree",
    Reason.NEIGHBOURS: "Similar rated responses agree",
    Reason.RUBRIC_AND_NEIGHBOURS: "The rubric and similar rated responses agree",
    Reason.RATINGS_CONFLICT: "Its human scores conflict",
    Reason.RUBRIC_DISAGREES: "On some members the rubric disagrees with nearby ratings",
    Reason.SECOND_OPINION: "On some members the second opinion disagrees with the rubric",
    Reason.NEIGHBOURS_SPLIT: "Similar rated responses differ in score",
    Reason.FLAGGED: "It has a flagged or blank response",
    Reason.UNKNOWN: "Nothing like it has been rated",
    Reason.CONTRAST: "It differs from the rated responses most like it in a word that may matter",
    Reason.UNSURE: "Its likely score is not sure enough for the chosen error level",
    Reason.SET_APART: "A rater took it out of another cluster",
    Reason.QUESTIONED: "It waits for adjudication",
    Reason.REQUESTED: "It was sent to the raters",
    Reason.PENDING: "Its colour is being worked out",
}


class Cluster(models.Model):
    """Responses in one language that lie within the tolerance of a representative."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="clusters")
    number = models.PositiveIntegerField()
    language = models.CharField(max_length=LANGUAGE_LENGTH)
    representative = models.ForeignKey(Response, models.RESTRICT, related_name="+")
    size = models.PositiveIntegerField(default=0)
    unrated = models.PositiveIntegerField(default=0, help_text="Members that no person has scored singly.")
    colour = models.CharField(
        max_length=10, choices=[(colour.value, colour.title()) for colour in Colour], default=Colour.YELLOW.value
    )
    reason = models.CharField(
        max_length=30, choices=[(reason.value, text) for reason, text in _REASONS.items()], default=Reason.PENDING.value
    )
    score = ScoreField(null=True, help_text="While yellow, the best guess.")
    rank = models.PositiveIntegerField(null=True, help_text="While yellow: 1 is the most useful to rate next.")
    risk = models.FloatField(null=True, help_text="The lowest error level that would settle it, if any would.")
    witness = models.PositiveIntegerField(null=True, help_text="The number of the rated cluster most like it.")
    similar = models.JSONField(default=list, help_text="The numbers of yellow clusters that a rater might merge in.")
    is_edited = models.BooleanField(default=False, help_text="A rater split or merged it, so re-clustering leaves it.")
    is_set_apart = models.BooleanField(default=False, help_text="A rater took its members out of another cluster.")
    request = models.CharField(
        max_length=500, blank=True, help_text="Why it was sent to the raters, until one decides."
    )
    answered_request = models.CharField(
        max_length=500, blank=True, default="", help_text="The last request. It comes back if its answer is undone."
    )
    request_answer = models.ForeignKey(Rating, models.SET_NULL, null=True, related_name="+")
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    decisions = models.ManyToManyField(Rating, related_name="clusters")
    revision = models.PositiveIntegerField(
        default=0, help_text="Counts what people do to it, so that a stale decision is refused."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "number"], name="one_cluster_per_number")]
        indexes = [
            models.Index(fields=["item", "rank"]),
            models.Index(fields=["item", "-size"]),
            models.Index(fields=["item", "colour", "unrated", "language", "reason"]),
        ]

    def __str__(self) -> str:
        return f"Cluster {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("cluster", args=[self.item_id, self.number])

    @property
    def is_waiting(self) -> bool:
        """For a rater, as against an adjudicator."""
        return self.colour == Colour.YELLOW and self.unrated > 0 and self.reason != Reason.QUESTIONED

    def decision(self) -> Rating | None:
        return next(iter(_last_decision(self.pk)), None)

    def member_ids(self) -> models.QuerySet["Member", Any]:
        """As a subquery."""
        return Member.objects.filter(cluster=self).values("response")


class Member(models.Model):
    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="member")
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members")
    distance = models.FloatField(help_text="NDissimilarity to the representative.")
    variant = models.CharField(max_length=16, default="", help_text="Equal for members with the same uniform form.")

    class Meta:
        indexes = [models.Index(fields=["cluster", "variant", "distance"])]

    def __str__(self) -> str:
        return f"{self.response_id} in cluster {self.cluster_id}"

    @staticmethod
    def of(response: Response) -> "Member | None":
        """With its cluster. It is None until the response has been clustered."""
        member = next(iter(_members_with_id(response.pk)), None)
        if member:
            member.cluster.item = member.cluster.representative.item = response.item
        return member

    def is_like_representative(self) -> bool:
        """Whether it is the representative, or an exact copy of it."""
        return _has_variant(self.cluster.representative_id, self.variant)


@prepared
def _last_decision(cluster_id: int) -> models.QuerySet[Rating]:
    return Rating.objects.active().filter(clusters=cluster_id).order_by("-pk")[:1]


@prepared_exists
def _has_variant(response_id: int, variant: str) -> models.QuerySet[Member]:
    return Member.objects.filter(pk=response_id, variant=variant)


@prepared
def _members_with_id(response_id: int) -> models.QuerySet[Member]:
    return Member.objects.filter(pk=response_id).select_related("cluster__representative")
