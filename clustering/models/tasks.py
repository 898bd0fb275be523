from typing import Self

from django.db import models
from django.utils import timezone

from clustering.models.clusters import Cluster, Member
from scoring.engine.points import Score, read_score
from scoring.models import Code, Item, Rating, Response, RubricVersion, User
from scoring.models.fields import ScoreField

_IS_ACTIVE = models.Q(
    models.Q(response__is_current=True) | models.Q(response__member__isnull=False), first__superseded_by=None
)
_IS_UNRULED = models.Q(ruling=None) | models.Q(ruling__superseded_by__isnull=False)
_IS_OPEN = models.Q(_IS_ACTIVE, _IS_UNRULED, is_disputed=True)
_IS_RULED = models.Q(ruling__isnull=False, ruling__superseded_by=None)


class CheckQuerySet(models.QuerySet["Check"]):
    def active(self) -> Self:
        """Those whose response and first rating still count. A revised response does until its checks are passed on."""
        return self.filter(_IS_ACTIVE)

    def waiting(self) -> Self:
        """For a second rater."""
        return self.active().filter(kind=Check.Kind.SECOND, answer=None, response__is_current=True)

    def open(self) -> Self:
        """For an adjudicator."""
        return self.filter(_IS_OPEN)

    def ruled(self) -> Self:
        """Those with a ruling that has not been undone."""
        return self.filter(_IS_RULED)

    def standing(self) -> Self:
        """Those that are open or ruled on, and so limit who may change a score."""
        return self.filter(_IS_OPEN | _IS_RULED)

    def bearing_on(self, response: Response) -> Self:
        """Those whose ruling gives the response its score: on its text, or on its whole cluster."""
        home = Member.objects.filter(pk=response.pk).values("cluster")
        return self.filter(is_on_copies_of(response.pk) | models.Q(cluster__in=home), item=response.item_id)

    def about(self, cluster: Cluster) -> Self:
        return self.filter(is_about(cluster.pk), item=cluster.item_id)


def is_on_copies_of(response_id: int) -> models.Q:
    """Selects the checks on the response itself or on an exact copy of it."""
    member = Member.objects.filter(pk=response_id)
    return models.Q(response=response_id) | models.Q(
        response__member__cluster__in=member.values("cluster"), response__member__variant__in=member.values("variant")
    )


def is_about(cluster_id: int) -> models.Q:
    """Selects the checks on the cluster or on any of its members."""
    return models.Q(cluster=cluster_id) | models.Q(response__member__cluster=cluster_id)


class Check(models.Model):
    """A second look at one response. If it ends in doubt, an adjudicator rules."""

    class Kind(models.TextChoices):
        SECOND = "second", "Second rating"
        AUDIT = "audit", "Random sample"
        FLAG = "flag"
        PASSED_ON = "passed_on", "Disagreement on a text that has left the cluster"

    class Ground(models.TextChoices):
        """Why a sampled response was settled."""

        COPY = "copy", "exact copies of a response that a rater scored"
        MEMBER = "member", "responses that took the score of a similar one in their cluster"
        COMPUTED = "computed", "responses that were settled without a rater"

    item = models.ForeignKey(Item, models.CASCADE, related_name="checks")
    kind = models.CharField(max_length=10, choices=Kind)
    response = models.ForeignKey(Response, models.CASCADE, related_name="checks")
    cluster = models.ForeignKey(
        Cluster, models.SET_NULL, null=True, related_name="checks", help_text="If the ruling is to decide it."
    )
    first = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    expected = ScoreField(null=True, help_text="The points that the response had when it was checked.")
    answer = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    is_disputed = models.BooleanField(default=False)
    ruling = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    decision = models.ForeignKey(
        Rating, models.SET_NULL, null=True, related_name="+", help_text="What took the ruling to the cluster."
    )
    parties = models.ManyToManyField(User, related_name="+", help_text="Once it is passed on: those who disagreed.")
    is_independent = models.BooleanField(
        default=False, help_text="Its rater had no part in the score and was not shown it, and no party ruled on it."
    )
    ground = models.CharField(max_length=10, choices=Ground, blank=True, default="")
    is_sent_back = models.BooleanField(default=False, help_text="Scores with its ground have gone back to the raters.")
    note = models.CharField(max_length=500, blank=True)
    error_level = models.FloatField(null=True, help_text="An audit speaks only for this level and rubric version.")
    version = models.ForeignKey(RubricVersion, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+", help_text="Who rated first, or flagged.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = CheckQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.response_id}"

    @property
    def active_ruling(self) -> Rating | None:
        return self.ruling if self.ruling and not hasattr(self.ruling, "superseded_by") else None

    @property
    def ruled_points(self) -> Score | None:
        """None until there is a ruling. A condition code earns no credit."""
        if not (ruling := self.active_ruling):
            return None
        return self.item.min_score if ruling.score is None else ruling.score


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
        SEED = "seed"

    class Outcome(models.TextChoices):
        OPEN = "open"
        SCORED = "scored"
        REARRANGED = "rearranged"
        SKIPPED = "skipped"
        FLAGGED = "flagged"
        UNDONE = "undone"
        RELEASED = "released"
        SENT_BACK = "sent_back"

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
    is_kept = models.BooleanField(default=False, help_text="An undo of it was refused, so later ones pass it over.")
    screen = models.UUIDField(null=True, help_text="On the board: shared by the tasks that were shown together.")
    place = models.PositiveSmallIntegerField(default=0, help_text="On its screen.")
    chances = models.JSONField(default=list, help_text="Pairs of a score and its chance, the proposed one first.")
    left_out = models.JSONField(default=list, help_text="Of a seeded check: the variants that the rater took out.")
    seed_score = models.CharField(max_length=20, blank=True, default="", help_text="Its score or condition code.")
    seed_traits = models.JSONField(null=True, default=None)
    seed_comment = models.TextField(blank=True, default="")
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

    def last_score(self) -> Rating | None:
        """What the rater gave in it. For a seeded check, that is a rating that is not stored."""
        if not self.seed_score:
            return self.ratings.order_by("pk").last()
        code = self.seed_score if self.seed_score in Code.values else ""
        return Rating(score=read_score(self.seed_score), code=code, traits=self.seed_traits, comment=self.seed_comment)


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
