from django.db import models

from scoring.models.items import Item, Response
from scoring.models.projects import Project, User


class ReportDefaults(models.Model):
    """What the project's verdicts are judged by, unless a reader asks for something else."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    profile = models.CharField(max_length=20)
    subgroups = models.JSONField(default=list, help_text="Names of columns, besides language.")

    def __str__(self) -> str:
        return f"report defaults of {self.project_id}"


class Opening(models.Model):
    """A held-out response that someone chose to see from a report. It is no longer a blind test of their rubrics."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="openings")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["response", "created_by"], name="opened_once_by_each")]

    def __str__(self) -> str:
        return f"{self.response_id} opened by {self.created_by_id}"


class BlindTurn(models.Model):
    """The response that a rater has open on the page for blind scoring."""

    response = models.ForeignKey(Response, models.CASCADE, related_name="+")
    rater = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.response_id} shown to {self.rater_id}"


class HeldOutTrial(models.Model):
    """A model, other than a published version, whose figures on the held-out responses were shown."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="held_out_trials")
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
