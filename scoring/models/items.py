from functools import cached_property
from uuid import UUID, uuid4

from django.db import models
from django.urls import reverse

from scoring.db.prepared import Update, prepared, prepared_update
from scoring.engine.points import STEP_NAMES, Scale, described_scale, scale_of
from scoring.engine.sequences.symbols import Symbols
from scoring.models.fields import ScoreField
from scoring.models.projects import Project, User

KEY_LENGTH = 200
LANGUAGE_LENGTH = 35
FLAGGED = models.Q(final__machine__flag__gt="") | models.Q(estimate__flag__gt="")
"""Selects the responses that have a `flag`."""


class Item(models.Model):
    class Kind(models.TextChoices):
        MATH = "math", "Math plus text"
        SHORT = "short", "Short answer"
        HIGHLIGHT = "highlight", "Highlighting"
        ACTIONS = "sequence", "Action sequence"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    key = models.CharField(max_length=KEY_LENGTH, help_text="Its id in imported files.")
    title = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.MATH)
    min_score = ScoreField("lowest score", default=0)
    max_score = ScoreField("highest score", default=1)
    step = ScoreField("scores go up in", default=1, choices=list(STEP_NAMES.items()))
    version = models.ForeignKey(
        "RubricVersion",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The rubric in use. A newer one takes over only once it has scored every response.",
    )
    column_choices = models.JSONField(
        default=dict, blank=True, help_text="By column, whether an author has said that it is part of the question."
    )
    column_grounds = models.JSONField(
        null=True, editable=False, help_text="By column, why it is part of the question or is not, as last worked out."
    )
    labels_stamp = models.UUIDField(
        default=uuid4, editable=False, help_text="Drawn afresh when its responses or their human scores change."
    )
    lock_stamp = models.UUIDField(default=uuid4, editable=False, help_text="Drawn afresh whenever it is locked.")

    class Meta:
        ordering = ["pk"]  # An import makes them in the order of their test.
        constraints = [
            models.UniqueConstraint(fields=["project", "key"], name="one_item_per_key"),
            models.CheckConstraint(
                condition=models.Q(min_score__lt=models.F("max_score")), name="scale_has_two_points"
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.key

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.pk])

    @property
    def scale(self) -> Scale:
        return scale_of(self.min_score, self.max_score, self.step)

    @property
    def described_scale(self) -> str:
        """Such as "0 to 3 in half points"."""
        return described_scale(self.scale)

    @property
    def symbols(self) -> Symbols:
        """What its responses are compared by."""
        return Symbols.ACTIONS if self.kind == self.Kind.ACTIONS else Symbols.GRAPHEMES

    @property
    def is_math(self) -> bool:
        """Its rubrics have traits. Those of all other kinds compare sequences."""
        return self.kind == self.Kind.MATH

    @cached_property
    def stimuli(self) -> dict[str, str]:
        """By language."""
        return dict(self.texts.exclude(stimulus="").values_list("language", "stimulus"))

    @property
    def model_answers(self) -> dict[str, list[str]]:
        """By language, the answers that earn the highest score. A language that has none is left out."""
        return {text.language: text.model_answers for text in self.texts.all() if text.model_answers}

    @property
    def guides(self) -> dict[str, str]:
        """By language, the scoring guide that came with the item. A language that has none is left out."""
        return {text.language: text.guide for text in self.texts.all() if text.guide}

    def lock(self) -> None:
        """Inside a transaction: waits for whoever else is changing this item's scores, and reloads it."""
        if not (locked := _locked_items(self.pk)):
            raise Item.DoesNotExist
        for field in self._meta.concrete_fields:
            setattr(self, field.attname, getattr(locked[0], field.attname))
        # A version never changes, and takes long to read. It has been dropped above if another is now in use.
        self._state.fields_cache = {name: row for name, row in self._state.fields_cache.items() if name == "version"}
        vars(self).pop("_prefetched_objects_cache", None)
        self.lock_stamp = uuid4()
        _set_lock_stamp(self.pk, self.lock_stamp)

    def current_responses(self) -> models.QuerySet["Response"]:
        return self.responses.filter(is_current=True)


@prepared
def _locked_items(pk: int) -> models.QuerySet[Item]:
    return Item.objects.select_for_update().filter(pk=pk)


@prepared_update
def _set_lock_stamp(pk: int, stamp: UUID) -> Update:
    return Update(Item.objects.filter(pk=pk), {"lock_stamp": stamp})


class ItemText(models.Model):
    """What test takers saw and how it is to be scored, in one language."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="texts")
    language = models.CharField(max_length=LANGUAGE_LENGTH)
    prompt = models.TextField(blank=True)
    stimulus = models.TextField(blank=True)
    model_answers = models.JSONField(default=list, blank=True, help_text="Each is one line of text.")
    guide = models.TextField(blank=True, default="")

    class Meta:
        ordering = ["language"]
        constraints = [models.UniqueConstraint(fields=["item", "language"], name="one_text_per_language")]

    def __str__(self) -> str:
        return f"{self.item} ({self.language})"


class Import(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    file_name = models.CharField(max_length=255)
    digest = models.CharField(max_length=64)
    added = models.PositiveIntegerField(default=0)
    revised = models.PositiveIntegerField(default=0)
    unchanged = models.PositiveIntegerField(default=0)
    ratings_added = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    is_of_items = models.BooleanField(default=False, help_text="Then it counts items, and not responses.")
    item_changes = models.JSONField(default=dict, help_text="By key, each item that it made or changed, for an undo.")
    attribute_names = models.JSONField(
        default=list, help_text="In the file's order, which PostgreSQL does not keep in a response's attributes."
    )
    rests_on = models.ManyToManyField(
        "self", symmetrical=False, related_name="+", help_text="Earlier imports that have some of its rows."
    )
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.file_name


class Response(models.Model):
    """The text exactly as received. It never changes: other text under the same id is a new revision."""

    class Partition(models.TextChoices):
        DEVELOPMENT = "development"
        HELD_OUT = "held_out", "Held out"

    item = models.ForeignKey(Item, models.CASCADE, related_name="responses")
    key = models.CharField(max_length=KEY_LENGTH, help_text="Its id in imported files.")
    revision = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    student_id = models.CharField(max_length=KEY_LENGTH, blank=True)
    text = models.TextField(blank=True)
    spans = models.JSONField(default=list, blank=True)
    language = models.CharField(max_length=LANGUAGE_LENGTH)
    attributes = models.JSONField(default=dict, blank=True)
    partition = models.CharField(max_length=20, choices=Partition)
    batch = models.ForeignKey(Import, models.RESTRICT, null=True, related_name="responses")

    class Meta:
        indexes = [
            # For lists in id order. Without it, PostgreSQL may walk every item's responses to fill one page.
            models.Index(fields=["item", "id"], condition=models.Q(is_current=True), name="current_in_order"),
            # For the grid of students. Only a query with `exclude(student_id="")` can use it.
            models.Index(fields=["item", "student_id"], condition=~models.Q(student_id=""), name="by_student"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["item", "key", "revision"], name="one_text_per_revision"),
            models.UniqueConstraint(
                fields=["item", "key"], condition=models.Q(is_current=True), name="one_current_text"
            ),
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("response", args=[self.pk])

    @property
    def flag(self) -> str:
        """The rubric's flags or, where there is no rubric, those that clustering found."""
        if machine := self.final.machine:
            return machine.flag
        return self.estimate.flag if hasattr(self, "estimate") else ""
