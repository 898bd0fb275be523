from typing import Self

from django.db import models
from django.utils import timezone

from clustering.models.clusters import Cluster
from scoring.models import Item, Rating, Response, RubricVersion, User


class CheckQuerySet(models.QuerySet["Check"]):
    def active(self) -> Self:
        """Those whose response and first rating still count."""
        return self.filter(response__is_current=True, first__superseded_by=None)

    def waiting(self) -> Self:
        """For a second rater."""
        return self.active().filter(kind=Check.Kind.SECOND, answer=None)

    def open(self) -> Self:
        """For an adjudicator."""
        unruled = models.Q(ruling=None) | models.Q(ruling__superseded_by__isnull=False)
        return self.active().filter(unruled, is_disputed=True)

    def about(self, cluster: Cluster) -> Self:
        return self.filter(
            models.Q(cluster=cluster) | models.Q(response__member__cluster=cluster), item=cluster.item_id
        )


class Check(models.Model):
    """A second look at one response. If it ends in doubt, an adjudicator rules."""

    class Kind(models.TextChoices):
        SECOND = "second", "Second rating"
        AUDIT = "audit", "Random sample"
        FLAG = "flag"

    item = models.ForeignKey(Item, models.CASCADE, related_name="checks")
    kind = models.CharField(max_length=10, choices=Kind)
    response = models.ForeignKey(Response, models.CASCADE, related_name="checks")
    cluster = models.ForeignKey(
        Cluster, models.SET_NULL, null=True, related_name="checks", help_text="If the ruling is to decide it."
    )
    first = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    expected = models.SmallIntegerField(null=True, help_text="The points that the response had when it was checked.")
    answer = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    is_disputed = models.BooleanField(default=False)
    ruling = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=500, blank=True)
    error_level = models.FloatField(null=True, help_text="An audit speaks only for this level and rubric version.")
    version = models.ForeignKey(RubricVersion, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+", help_text="Who rated first, or flagged.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CheckQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.response_id}"


class TaskQuerySet(models.QuerySet["Task"]):
    def leased(self) -> Self:
        return self.filter(outcome=Task.Outcome.OPEN, expires_at__gt=timezone.now())


class Task(models.Model):
    """One turn of one rater. While it is open it is their lease, and it ends with the one thing that they do."""

    class Kind(models.TextChoices):
        CLUSTER = "cluster"
        REFERRAL = "referral"
        SECOND = "second"
        AUDIT = "audit"
        ADJUDICATION = "adjudication"

    class Outcome(models.TextChoices):
        OPEN = "open"
        SCORED = "scored"
        REARRANGED = "rearranged"
        SKIPPED = "skipped"
        FLAGGED = "flagged"
        UNDONE = "undone"
        RELEASED = "released"

    item = models.ForeignKey(Item, models.CASCADE, related_name="tasks")
    rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    response = models.ForeignKey(Response, models.CASCADE, related_name="+", help_text="The one shown.")
    cluster = models.ForeignKey(Cluster, models.SET_NULL, null=True, related_name="tasks")
    revision = models.PositiveIntegerField(default=0, help_text="Of the cluster, as the rater saw it.")
    subject = models.ForeignKey(Check, models.SET_NULL, null=True, related_name="+", help_text="What it answers.")
    raised = models.ForeignKey(Check, models.SET_NULL, null=True, related_name="+", help_text="Its flag or audit.")
    ratings = models.ManyToManyField(Rating, related_name="+")
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.OPEN)
    served_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    objects = TaskQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["response"], condition=models.Q(outcome="open"), name="one_lease_at_a_time")
        ]
        indexes = [models.Index(fields=["item", "outcome", "rater"])]

    def __str__(self) -> str:
        return f"{self.kind} task of {self.rater_id}"


class Move(models.Model):
    """A rater put a response into another cluster, by a split or a merge."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="+")
    source = models.ForeignKey(Cluster, models.CASCADE, related_name="departures")
    target = models.ForeignKey(Cluster, models.CASCADE, related_name="arrivals")
    task = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="moves")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.response_id} from {self.source_id} to {self.target_id}"
