from datetime import timedelta

from django.db import models
from django.utils import timezone

from scoring.models.items import Item
from scoring.models.projects import User
from scoring.models.uploads import Upload


class Job(models.Model):
    """Work for a Celery worker. The row is the truth, and the message carries only its id.

    queued  → running    a worker claims it
    queued  → cancelled
    running → done, failed or cancelled
    running → queued     its worker stopped, or its heartbeat went stale
    """

    class Kind(models.TextChoices):
        SCORE = "score", "Scoring"
        CLUSTER = "cluster", "Clustering"
        LINK = "link", "Linking"
        LEARN = "learn", "Learning"
        COMPARISON = "contest", "Comparison"
        DRAFT = "draft", "Drafting"
        PUBLISH = "publish", "Publishing"
        CHECK = "check", "Checking"
        IMPORT = "import", "Importing"
        RESTORE = "restore", "Restoring"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    # The last three kinds have an upload in place of an item. Code that reads `item` never meets them.
    item: "models.ForeignKey[Item, Item]" = models.ForeignKey(  # type: ignore[assignment]
        Item, models.CASCADE, null=True, related_name="jobs"
    )
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    settings = models.JSONField(default=dict)
    seed = models.PositiveIntegerField(default=0)
    attempt = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict, help_text="So far, while it runs.")
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(default=timezone.now, help_text="While queued, when it was last sent.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["item", "kind"], condition=models.Q(state="running"), name="one_runs_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def has_waited_long(self) -> bool:
        return self.state == self.State.QUEUED and timezone.now() - self.created_at > timedelta(seconds=30)


class Chunk(models.Model):
    """Responses that a scoring job has yet to score, by the range of their ids."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    version = models.ForeignKey("RubricVersion", models.CASCADE, related_name="+")
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    is_taken = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"responses {self.first} to {self.last}"


class Worker(models.Model):
    """A process that serves a queue, and when it last said so."""

    name = models.CharField(max_length=32)
    queue = models.CharField(max_length=50)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_queue")]

    def __str__(self) -> str:
        return f"{self.name} on {self.queue}"
