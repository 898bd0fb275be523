from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse


class User(AbstractUser):
    """Our own model from the start, because Django cannot swap it later."""

    invited_to = models.ForeignKey(
        "Project", models.SET_NULL, null=True, blank=True, related_name="+", help_text="Whose owner made the account."
    )
    has_given_password = models.BooleanField(default=False, help_text="Someone else has seen it.")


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
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    languages = models.JSONField(default=list, blank=True, help_text="Those that the member rates. Empty means all.")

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
