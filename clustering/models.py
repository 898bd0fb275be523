from django.db import models
from django.urls import reverse

from clustering.engine.colours import Colour, Reason
from scoring.models import Item, Rating, Response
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
    score = models.SmallIntegerField(null=True, help_text="While yellow, the best guess.")
    rank = models.PositiveIntegerField(null=True, help_text="While yellow: 1 is the most useful to rate next.")
    decisions = models.ManyToManyField(Rating, related_name="clusters")
    revision = models.PositiveIntegerField(
        default=0, help_text="Counts decisions and undos, so that a stale one is refused."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "number"], name="one_cluster_per_number")]
        indexes = [models.Index(fields=["item", "rank"]), models.Index(fields=["item", "-size"])]

    def __str__(self) -> str:
        return f"Cluster {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("cluster", args=[self.item_id, self.number])

    def decision(self) -> Rating | None:
        return Rating.objects.standing().filter(clusters=self).order_by("pk").last()


class Member(models.Model):
    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="member")
    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="members")
    distance = models.FloatField(help_text="NDissimilarity to the representative.")

    def __str__(self) -> str:
        return f"{self.response_id} in cluster {self.cluster_id}"
