from django.db import models
from django.urls import reverse
from django.utils import timezone

from scoring.models.projects import Project, User


class Upload(models.Model):
    """A file that waits to be imported. It is in the database, since web processes and workers may share no disk."""

    project = models.ForeignKey(
        Project, models.CASCADE, null=True, related_name="uploads", help_text="Empty for the archive of a project."
    )
    file_name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField()
    choices = models.JSONField(default=dict, help_text="How to read it, as far as the user has said.")
    preview = models.JSONField(default=dict, help_text="What reading it that way gave. Empty until it is checked.")
    outcome = models.JSONField(default=dict, help_text="Once it is imported: what to tell the user, and where to go.")
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("upload" if self.project_id else "restoring", args=[self.pk])


class UploadPart(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"part of upload {self.upload_id}"


class Staging(models.Model):
    """Marks a hidden project, as `scoring.projects.hidden` describes."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="staging")
    touched_at = models.DateTimeField(default=timezone.now)
    is_abandoned = models.BooleanField(default=False)
    serves = models.BigIntegerField(null=True, help_text="The id of the project that it imports into.")

    def __str__(self) -> str:
        return f"hidden project {self.project_id}"
