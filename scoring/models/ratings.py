from typing import Self

from django.db import models

from scoring.models.fields import ScoreField
from scoring.models.items import Import, Item, Response
from scoring.models.projects import Project, User

COMMENT_LENGTH = 500


class Code(models.TextChoices):
    """A condition that a rater records in place of a score."""

    BLANK = "blank"
    OFF_TOPIC = "off_topic", "Off topic"
    UNREADABLE = "unreadable"


class ErrorKind(models.TextChoices):
    """How a response departs from the expected answer, after Sukkarieh, von Davier and Yamamoto (2012)."""

    SLIP = "slip", "A slip"
    LEGITIMATE = "legitimate", "Legitimate"
    WRONG = "wrong", "Wrong"


class RatingQuerySet(models.QuerySet["Rating"]):
    def active(self) -> Self:
        """The ratings that have not been undone."""
        # Only an undo has neither score nor code. Asked for `supersedes=None`, SQLite would take that column's
        # unique index to promise one row, and read every rating through it.
        return self.filter(superseded_by=None).exclude(score=None, code="")


class Rating(models.Model):
    """One human score. Rows are only ever added: an undo is a row that supersedes another and says nothing."""

    class Source(models.TextChoices):
        ADJUDICATION = "adjudication"
        DIRECT = "direct", "Direct rating"
        IMPORTED = "imported", "Imported score"
        CLUSTER = "cluster", "Cluster decision"

    response = models.ForeignKey(
        Response, models.CASCADE, related_name="ratings", help_text="For a cluster decision, the one shown."
    )
    source = models.CharField(max_length=20, choices=Source)
    is_second = models.BooleanField(default=False, help_text="A check on another rating, never final by itself.")
    could_see_first = models.BooleanField(
        default=False, help_text="This second rating is not independent, so it measures no agreement in a report."
    )
    score = ScoreField(null=True)
    code = models.CharField(max_length=20, choices=Code, blank=True)
    error_kind = models.CharField(max_length=20, choices=ErrorKind, blank=True, default="")
    traits = models.JSONField(null=True, default=None, help_text="The names that the rater ticked. Null if none.")
    comment = models.TextField(blank=True, default="", help_text="For the student, one comment on each line.")
    supersedes = models.OneToOneField("self", models.CASCADE, null=True, related_name="superseded_by")
    batch = models.ForeignKey(Import, models.RESTRICT, null=True, related_name="ratings")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = RatingQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(supersedes=None, score__isnull=False, code="")
                | (models.Q(supersedes=None, score=None) & ~models.Q(code=""))
                | models.Q(supersedes__isnull=False, score=None, code=""),
                name="score_or_code_or_undo",
            )
        ]

    def __str__(self) -> str:
        return "undo" if self.supersedes_id else self.get_code_display() or str(self.score)

    @property
    def comments(self) -> list[str]:
        return self.comment.splitlines()


class ListedComment(models.Model):
    """A comment that raters are offered. A rating copies its words, so taking it off the list changes no feedback."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="comments")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+", help_text="Null: for every item.")
    comment = models.CharField(max_length=COMMENT_LENGTH)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.comment


class VettedComment(models.Model):
    """What an owner who read a rater's comment lets these responses' students have. Other students get nothing."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="vetted_comments")
    comment = models.TextField(help_text="As the rater wrote it.")
    passed_comment = models.TextField(blank=True, help_text="As students get it. Empty if it is kept back.")
    responses = models.ManyToManyField(Response, related_name="vetted_comments")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.comment


class Coverage(models.Model):
    """A response that a cluster decision applies to. It is kept here so that no re-clustering can lose it."""

    rating = models.ForeignKey(Rating, models.CASCADE, related_name="coverage")
    response = models.ForeignKey(Response, models.CASCADE, related_name="coverage")
    withdrawn_at = models.DateTimeField(null=True, help_text="When a rater took the response out of the cluster.")
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["response", "rating"], name="covered_once")]

    def __str__(self) -> str:
        return f"{self.rating_id} covers {self.response_id}"


class ReferralQuerySet(models.QuerySet["Referral"]):
    def waiting(self) -> Self:
        """Those that no rater has answered, or whose answer was undone."""
        unanswered = models.Q(answer=None) | models.Q(answer__superseded_by__isnull=False)
        return self.filter(unanswered, response__is_current=True)


class Referral(models.Model):
    """An author's request that a rater score one response."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="referrals")
    note = models.CharField(max_length=500, blank=True)
    answer = models.ForeignKey(Rating, models.CASCADE, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ReferralQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.response_id} sent to raters"
