"""What the gradebook stores. No row holds a student's id, so deleting their responses deletes all that is theirs."""

from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from gradebook.engine.totals import Repeats
from scoring.models import Code, Item, Project, Response, User
from scoring.models.fields import ScoreField

MAX_WEIGHT = 1000
NOTE_LENGTH = 500


class Weight(models.Model):
    """What an item's scores are multiplied by in a total. Without a row it is 1."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="weight")
    factor = models.FloatField(validators=[MinValueValidator(0), MaxValueValidator(MAX_WEIGHT)])

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(factor__range=(0, MAX_WEIGHT)), name="weight_in_range")
        ]

    def __str__(self) -> str:
        return f"{self.item_id} × {self.factor}"


class RepeatRule(models.Model):
    """Which score counts where a student has several responses to one item. Without a row, they must agree."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="repeat_rule")
    counted = models.CharField(max_length=10, choices=[(rule.value, rule.title()) for rule in Repeats])

    def __str__(self) -> str:
        return self.counted


class Release(models.Model):
    """From its time on, the gradebook shows and sends the scores that it stores."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="release")
    provisional = models.PositiveIntegerField(help_text="How many scores were still provisional.")
    unscored = models.PositiveIntegerField(help_text="How many responses had no score.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Release of {self.project_id}"


class ReleasedItem(models.Model):
    """An item that is part of the release, with the highest score that it counts for."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="released")
    max_score = ScoreField()

    def __str__(self) -> str:
        return f"{self.item_id} out of {self.max_score}"


class ReleasedScore(models.Model):
    """A response's points as released, or as amended since. At most one of its revisions has a row."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="released")
    score = ScoreField(null=True)

    def __str__(self) -> str:
        return f"{self.response_id}: {self.score}"


class Amendment(models.Model):
    """A change that an owner accepted after the release. Rows are only ever added."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="amendments")
    response = models.ForeignKey(Response, models.CASCADE, null=True, related_name="amendments")
    old_score = ScoreField(null=True)
    new_score = ScoreField(null=True)
    change = models.TextField(blank=True, help_text="A sentence on a change that is not of one response's score.")
    note = models.CharField("reason", max_length=NOTE_LENGTH)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.change or f"{self.response_id} from {self.old_score} to {self.new_score}"


class ReMarkQuerySet(models.QuerySet["ReMark"]):
    def waiting(self) -> Self:
        """Those that no rater has answered. A request lapses when its response is revised."""
        return self.filter(outcome=ReMark.Outcome.WAITING, response__is_current=True)


class ReMark(models.Model):
    """A request that another rater score a response blind, and what came of it."""

    class Outcome(models.TextChoices):
        WAITING = "waiting", "Waits for a rater"
        CONFIRMED = "confirmed", "The score was confirmed"
        CHANGED = "changed", "The score was changed"
        OVERRULED = "overruled", "The score stayed, because it has a ruling or waits for a check"
        WITHDRAWN = "withdrawn", "The request was withdrawn"

    item = models.ForeignKey(Item, models.CASCADE, related_name="re_marks")
    response = models.ForeignKey(Response, models.CASCADE, related_name="re_marks")
    note = models.CharField("reason", max_length=NOTE_LENGTH, help_text="The rater is not shown it.")
    first_score = ScoreField(help_text="The points that the response had when the request was made.")
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.WAITING)
    score = ScoreField(null=True, help_text="The rater's points.")
    code = models.CharField(max_length=20, choices=Code, blank=True)
    could_see_first = models.BooleanField(default=False, help_text="The rater had the first score on view before.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    closed_at = models.DateTimeField(null=True)

    objects = ReMarkQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["response"], condition=models.Q(outcome="waiting"), name="one_re_mark_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"Re-mark of {self.response_id}"
