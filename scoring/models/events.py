from django.db import models

from scoring.models.projects import Project, User


class Event(models.Model):
    """A line of the audit log. It holds no response, and outlasts its project."""

    class Kind(models.TextChoices):
        PUBLISHING = "publishing"
        EXPORT = "export"
        DELETION = "deletion"
        MEMBERSHIP = "membership"

    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="events")
    project_name = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=Kind)
    text = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="None for a script.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text
