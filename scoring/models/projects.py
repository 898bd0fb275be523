from typing import Any, ClassVar
from unicodedata import normalize

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models
from django.urls import reverse


def fold_name(username: str) -> str:
    """Gives one form for all spellings that differ only in capitals, or in how their letters are encoded."""
    return normalize("NFKC", normalize("NFKC", username).casefold())


class AccountManager(UserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        """Finds the one account with that name, in any spelling that `fold_name` takes for the same."""
        return self.filter(folded_name=fold_name(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractUser):
    """Our own model from the start, because Django cannot swap it later.

    Its `email` is empty unless the provider has verified one.
    """

    # The databases do not agree on the capitals of letters outside ASCII, so they cannot work this out.
    folded_name = models.TextField(unique=True, editable=False)
    invited_to = models.ForeignKey(
        "Project", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Whose owner made the account."
    )
    has_given_password = models.BooleanField(default=False, help_text="Someone else has seen it.")
    given_password_expires_at = models.DateTimeField(null=True, blank=True)
    is_admitted = models.BooleanField(
        default=True, help_text="False for someone who came through the provider, until they accept an invitation."
    )

    objects: ClassVar[AccountManager] = AccountManager()

    def save(self, **options: Any) -> None:
        self.folded_name = fold_name(self.username)
        super().save(**options)


class Role(models.TextChoices):
    OWNER = "owner"
    AUTHOR = "author"
    RATER = "rater"
    DEVELOPER = "developer", "Item developer"


class Project(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=2000)
    is_demo = models.BooleanField(default=False, editable=False)
    seed = models.PositiveIntegerField(default=0, editable=False, help_text="Decides which responses are held out.")
    unticked_columns = models.JSONField(
        default=list, editable=False, help_text="Those that an author has said are part of no item's question."
    )
    raters_see_all = models.BooleanField(
        default=False, editable=False, help_text="Students' ids and attributes, and the computer's scores."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def owners(self) -> models.QuerySet[User]:
        return User.objects.filter(pk__in=self.memberships.filter(role=Role.OWNER).values("user")).order_by("pk")


class AcceptedManager(models.Manager["Membership"]):
    def get_queryset(self) -> models.QuerySet["Membership"]:
        return super().get_queryset().filter(is_accepted=True)


class Membership(models.Model):
    """Until it is accepted it is an invitation, which gives no access and which only `with_invitations` finds.

    A join such as `memberships__user` goes past the managers, so filter by `user.memberships` in its place.
    """

    class Notice(models.TextChoices):
        """How far the news of the invitation has got. It is empty once there is nothing more to pass on."""

        BY_HAND = "by_hand", "Their link has not been shown yet"
        WAITING = "waiting", "Their email is waiting to be sent"
        SENDING = "sending", "Their email is being sent"
        SENT = "sent", "Their email was sent"
        FAILED = "failed", "Their email could not be sent"

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    languages = models.JSONField(default=list, blank=True, help_text="Those that the member rates. Empty means all.")
    is_accepted = models.BooleanField(default=True)
    email = models.EmailField(
        blank=True, help_text="Where the invitation goes. An owner typed it, so it proves nothing."
    )
    notice = models.CharField(max_length=10, choices=Notice, blank=True)
    needs_link = models.BooleanField(
        default=False, help_text="Its account is only named like the address, so accepting takes the link sent there."
    )

    objects = AcceptedManager()
    with_invitations = models.Manager["Membership"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"

    def in_languages(self, field: str) -> models.Q:
        """Picks the rows whose language, in that field, the member rates."""
        either = models.Q()
        for tag in self.languages:
            either |= models.Q(**{field: tag}) | models.Q(**{f"{field}__startswith": f"{tag}-"})
        return either
