"""None of these rows is a `Rating`, so nothing here can reach a final score, a report or an export."""

from typing import Self

from django.db import models

from clustering.models import Task
from scoring.engine.points import Score
from scoring.models import Item, Project, Response, User
from scoring.models.fields import ScoreField

NOTE_LENGTH = 1000


class Standard(models.Model):
    """What is asked of raters. The project's holds for every item that has none of its own in use."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="standards")
    item = models.OneToOneField(Item, models.CASCADE, null=True, related_name="+")
    needs_pass = models.BooleanField(default=False)
    set_size = models.PositiveSmallIntegerField(default=10)
    pass_share = models.FloatField(default=0.8)
    most_attempts = models.PositiveSmallIntegerField(default=2)
    leeway = ScoreField(default=0, help_text="By how many points a score may differ, and still count as agreeing.")
    seed_share = models.FloatField(default=0, help_text="Of a rater's tasks, that are seeded checks.")
    good_error = models.FloatField(default=0.04, help_text="How often a good rater differs from the agreed score.")
    address = models.EmailField(blank=True, help_text="Told of each pause, besides the owners.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(item=None), name="one_standard_per_project")
        ]

    def __str__(self) -> str:
        return f"standard of {self.item or self.project}"

    def agrees(self, given: Score, agreed: Score) -> bool:
        """Whether a rater's points are near enough to the agreed score."""
        return bool(abs(given - agreed) <= self.leeway)


class Assignment(models.Model):
    """Limits a rater to some items. A rater who has none rates them all."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="assignments")
    rater = models.ForeignKey(User, models.CASCADE, related_name="+")
    items = models.ManyToManyField(Item, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "rater"], name="one_assignment_per_rater")]

    def __str__(self) -> str:
        return f"items of {self.rater_id}"


class ExampleQuerySet(models.QuerySet["Example"]):
    def in_use(self) -> Self:
        """Those that have not been removed, and whose response and score still belong to the item."""
        on_scale = models.Q(score__gte=models.F("item__min_score"), score__lte=models.F("item__max_score"))
        is_development = models.Q(response__partition=Response.Partition.DEVELOPMENT)
        return self.filter(on_scale, is_development, is_removed=False, response__is_current=True)

    def revealed(self) -> Self:
        """Those whose score raters are told. One that has been removed counts, since they may remember it."""
        return self.filter(purpose__in=Example.REVEALING)


class Example(models.Model):
    """A development response with its agreed score."""

    class Purpose(models.TextChoices):
        ANCHOR = "anchor", "Anchors"
        PRACTICE = "practice", "Practice set"
        QUALIFYING = "qualifying", "Qualifying set"
        SEED = "seed", "Seeded checks"

    REVEALING = (Purpose.ANCHOR, Purpose.PRACTICE)

    item = models.ForeignKey(Item, models.CASCADE, related_name="examples")
    response = models.ForeignKey(Response, models.CASCADE, related_name="examples")
    purpose = models.CharField(max_length=10, choices=Purpose)
    score = ScoreField()
    note = models.CharField(max_length=NOTE_LENGTH, blank=True)
    is_removed = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    objects = ExampleQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["response", "purpose"], name="one_example_per_purpose")]

    def __str__(self) -> str:
        return f"{self.response_id} in {self.purpose}"


class Attempt(models.Model):
    """One try at the qualifying set of an item or, with no item, of the project. An owner's waiver has size 0."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="attempts")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    size = models.PositiveSmallIntegerField()
    needed = models.PositiveSmallIntegerField()
    agreed = models.PositiveSmallIntegerField(null=True, help_text="Null until it is finished.")
    is_passed = models.BooleanField(default=False)
    is_set_aside = models.BooleanField(default=False, help_text="An owner has let the rater start afresh.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"attempt of {self.rater_id}"


class Exercise(models.Model):
    """One response put to a rater in an attempt or, with no attempt, for practice."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="exercises")
    rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True, related_name="exercises")
    response = models.ForeignKey(Response, models.SET_NULL, null=True, related_name="+")
    agreed_score = ScoreField()
    given_score = ScoreField(null=True)

    def __str__(self) -> str:
        return f"exercise of {self.rater_id}"


class SeededCheck(models.Model):
    """A rater's score of a seeded response. It outlasts the response, and goes if the rater undoes it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="seeded_checks")
    rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    task = models.OneToOneField(Task, models.SET_NULL, null=True, related_name="+")
    agreed_score = ScoreField()
    given_score = ScoreField()
    is_agreed = models.BooleanField()
    is_judged = models.BooleanField(default=False, help_text="The sequential test has taken it in.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["rater", "is_judged"])]

    def __str__(self) -> str:
        return f"seeded check of {self.rater_id}"


class Pause(models.Model):
    """Keeps a rater from live work in an item or, with no item, in the project, until an owner ends it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pauses")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    rater = models.ForeignKey(User, models.PROTECT, related_name="+")
    good_until = models.DateTimeField(null=True, help_text="The time of their last good check, if there was one.")
    checks = models.PositiveIntegerField(default=0, help_text="Since then.")
    misses = models.PositiveIntegerField(default=0, help_text="Among those.")
    sent_back = models.PositiveIntegerField(default=0, help_text="Decisions that went back to other raters.")
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="Null for the checks.")
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"pause of {self.rater_id}"
