from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse

from authoring.engine.pins import Pin, parse_pins
from scoring.engine.any_rubric import AnyRubric, parse_any_rubric
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.models import Item, Job, RubricVersion, User
from scoring.projects.kinds import suits


class Drafts(models.QuerySet["Draft"]):
    def with_traits(self) -> Self:
        """Leaves out those that were made while their item had a kind other than math plus text."""
        return self.exclude(content__has_key="kind")


class Draft(models.Model):
    """A rubric in the making. It has a rubric's shape, but its rules may be half typed."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="drafts")
    name = models.CharField(max_length=200)
    content = models.JSONField()
    pinned = models.JSONField(default=list, help_text="Its pins, as data.")
    revision = models.PositiveIntegerField(default=1, help_text="A save must name it, so that a stale one is refused.")
    base_version = models.PositiveIntegerField(
        null=True, help_text="The number of the last version that it takes into account. 0 for none, empty if unknown."
    )
    learned_by = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="drafts")
    updated_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    updated_at = models.DateTimeField(auto_now=True)

    objects = Drafts.as_manager()

    class Meta:
        ordering = ["-updated_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("editor", args=[self.pk])

    @cached_property
    def rubric(self) -> Rubric:
        return parse_rubric(self.content)

    @cached_property
    def any_rubric(self) -> AnyRubric:
        """`rubric` is for math-plus-text items alone."""
        return parse_any_rubric(self.content)

    @property
    def is_set_aside(self) -> bool:
        """Whether it is for a kind that its item no longer has."""
        return not suits(self.any_rubric, self.item.kind)

    @property
    def is_behind(self) -> bool:
        """Whether it is known to have been begun before the item's latest version."""
        return self.base_version is not None and self.item.versions.filter(number__gt=self.base_version).exists()

    @property
    def pins(self) -> list[Pin]:
        return parse_pins(self.pinned)


class VersionPins(models.Model):
    """The pins that a version was published with. New drafts start with them."""

    version = models.OneToOneField(RubricVersion, models.CASCADE, primary_key=True, related_name="published_pins")
    pinned = models.JSONField()

    def __str__(self) -> str:
        return f"pins of {self.version_id}"


class Batch(models.Model):
    """Work that a learning run shares out among workers. It is deleted once done."""

    class Kind(models.TextChoices):
        RESTARTS = "restarts"
        GRID = "grid"

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    terrains = models.BinaryField(help_text="Arrays of numbers, as `engine.terrain` writes them.")
    is_stopped = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.kind} of run {self.job_id}"


class Share(models.Model):
    """One restart, or one cell of the grid."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="shares")
    number = models.PositiveSmallIntegerField()
    settings = models.JSONField()
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempt = models.PositiveSmallIntegerField(default=0)
    heartbeat_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict, help_text="So far, while it runs.")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"share {self.number} of batch {self.batch_id}"
