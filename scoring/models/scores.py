from functools import cached_property
from typing import Any

from django.db import models

from scoring.engine.any_rubric import AnyRubric, parse_any_rubric
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.models.fields import CompressedTextField, ScoreField
from scoring.models.items import Item, Response
from scoring.models.projects import User
from scoring.models.ratings import Code, Rating


class RubricVersion(models.Model):
    """A published rubric. It never changes."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    digest = models.CharField(max_length=64)
    note = models.CharField(max_length=200, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["item", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}"

    @cached_property
    def rubric(self) -> Rubric:
        """Of a math-plus-text item."""
        return parse_rubric(self.content)

    @cached_property
    def any_rubric(self) -> AnyRubric:
        return parse_any_rubric(self.content)


class MachineScore(models.Model):
    """What one rubric version made of one response. After a failure there is a flag and no score."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="machine_scores")
    version = models.ForeignKey(RubricVersion, models.CASCADE, related_name="machine_scores")
    engine_version = models.PositiveSmallIntegerField()
    score = ScoreField(null=True)
    traits = models.JSONField(default=dict)
    flag = models.CharField(max_length=100, blank=True)
    is_rescued = models.BooleanField(default=False)
    explanation = CompressedTextField()
    feedback = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "response"], name="one_score_per_version")]

    def __str__(self) -> str:
        return f"{self.response_id}: {self.score}"


class Estimate(models.Model):
    """What clustering has to say about a response's final score."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="estimate")
    cluster = models.PositiveIntegerField(help_text="The cluster's number within the item.")
    score = ScoreField(null=True, help_text="Inferred from rated neighbours.")
    is_uncertain = models.BooleanField()
    basis = models.CharField(max_length=200, blank=True, help_text="A sentence on where the score comes from.")
    flag = models.CharField(max_length=100, blank=True, help_text="One that needs no rubric, such as unreadable.")

    def __str__(self) -> str:
        return f"{self.response_id} in cluster {self.cluster}"


class FinalScoreQuerySet(models.QuerySet["FinalScore"]):
    def update(self, **values: Any) -> int:
        """So that no writer can forget the feed of changes."""
        return super().update(**{"is_announced": False, **values})


class FinalScore(models.Model):
    """Derived from the other tables by `scoring.scores.final`, which alone writes it."""

    class Source(models.TextChoices):
        """In order of precedence."""

        ADJUDICATION = "adjudication"
        DIRECT = "direct", "Direct rating"
        IMPORTED = "imported", "Imported score"
        CLUSTER = "cluster", "Cluster decision"
        RUBRIC = "rubric"
        INFERRED = "inferred", "Inferred from neighbours"
        NONE = "none", "No score yet"

        @property
        def wording(self) -> str:
            """What the pages call it. The labels are fixed by the migrations."""
            return "Inferred from similar responses" if self == self.INFERRED else str(self.label)

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="final")
    source = models.CharField(max_length=20, choices=Source)
    score = ScoreField(null=True)
    code = models.CharField(max_length=20, choices=Code, blank=True)
    is_provisional = models.BooleanField()
    rating = models.ForeignKey(Rating, models.RESTRICT, null=True, related_name="+")
    machine = models.ForeignKey(
        MachineScore, models.RESTRICT, null=True, related_name="+", help_text="Of the rubric in use, final or not."
    )
    changed_at = models.DateTimeField()
    is_announced = models.BooleanField(
        db_default=False, default=False, help_text="The feed of changes has taken it in. Every change clears this."
    )

    objects = FinalScoreQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["response"], condition=models.Q(is_announced=False), name="unannounced_finals")]

    def __str__(self) -> str:
        return self.get_code_display() or ("–" if self.score is None else str(self.score))

    @property
    def source_wording(self) -> str:
        return self.Source(self.source).wording
