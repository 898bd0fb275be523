from secrets import token_hex

from django.db import models
from django.utils import timezone

from scoring.db.prepared import prepared
from scoring.models import Code, FinalScore, Project, Response, User
from scoring.models.fields import ScoreField
from scoring.models.items import KEY_LENGTH


class Token(models.Model):
    """It acts as its maker, with the roles that they have at the time. Only a hash of its secret is kept."""

    class Scope(models.TextChoices):
        DELIVER = "deliver", "Deliver responses and fetch scores"
        READ = "read", "Read only"
        FULL = "full", "Everything that you can do"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    scope = models.CharField(max_length=10, choices=Scope)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+", help_text="The only one, if any.")
    lost_projects = models.ManyToManyField(
        Project, related_name="+", help_text="Those that its maker has been removed from since it was made."
    )
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=10, help_text="The start of the secret, to tell it by.")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def reaches(self, project_id: int) -> bool:
        """Whether it may use its maker's membership of that project."""
        if self.project_id:
            return self.project_id == project_id
        return not _losses(self.pk, project_id)


@prepared
def _losses(token_id: int, project_id: int) -> models.QuerySet[models.Model]:
    return Token.lost_projects.through.objects.filter(token=token_id, project=project_id)


class Usage(models.Model):
    """An account's requests in its current minute. It is in the database so that all web processes count together."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    is_heavy = models.BooleanField()
    requests = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "is_heavy"], name="one_count_per_limit")]

    def __str__(self) -> str:
        return f"{self.requests} requests by {self.user_id}"


def _new_mark() -> str:
    return token_hex(4)


class Feed(models.Model):
    """A project's changes of final scores. Whoever numbers new ones holds this row's lock until they commit."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    mark = models.CharField(max_length=8, default=_new_mark, help_text="Tells its cursors from any other feed's.")
    last_position = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"feed of {self.project_id}"


class Change(models.Model):
    """The latest news of one revision of a response. Later news replaces it, at a later position."""

    class Status(models.TextChoices):
        SCORED = "scored"
        UNSCORED = "unscored"
        WITHDRAWN = "withdrawn"
        SUPERSEDED = "superseded"
        DELETED = "deleted"

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="changes", db_index=False)
    position = models.PositiveBigIntegerField()
    response = models.OneToOneField(
        Response, models.SET_NULL, null=True, related_name="+", help_text="Its deletion leaves this row to tell of it."
    )
    original_id = models.BigIntegerField(null=True, help_text="The id of `response`, which outlasts its deletion.")
    item_key = models.CharField(max_length=KEY_LENGTH)
    key = models.CharField(max_length=KEY_LENGTH)
    revision = models.PositiveIntegerField()
    student_id = models.CharField(max_length=KEY_LENGTH, blank=True)
    status = models.CharField(max_length=20, choices=Status)
    score = ScoreField(null=True)
    code = models.CharField(max_length=20, choices=Code, blank=True)
    source = models.CharField(max_length=20, choices=FinalScore.Source)
    is_provisional = models.BooleanField()
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["feed", "position"], name="one_change_per_position")]
        indexes = [
            models.Index(
                fields=["feed"],
                condition=models.Q(response=None) & ~models.Q(status="deleted"),
                name="untold_deletions",
            )
        ]

    def __str__(self) -> str:
        return f"{self.key} {self.status}"
