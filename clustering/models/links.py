from django.db import models
from django.urls import reverse

from clustering.engine.kinds import FindingKind, LinkReason
from clustering.models.clusters import Cluster
from scoring.models import Item, Response, RubricVersion, User

LINK_REASONS = {
    LinkReason.PLACE: "The same place in the stimulus",
    LinkReason.MATH: "The same math",
    LinkReason.ACTIONS: "The same actions",
    LinkReason.SPELLING: "The same spelling",
    LinkReason.MEANING: "The same meaning, by embeddings",
    LinkReason.BLANK: "Blank",
    LinkReason.VARIANT: "A variant of a larger cluster",
    LinkReason.NONE: "Not linked",
}
_KINDS = {
    FindingKind.COMMON_WRONG: "Common wrong answer",
    FindingKind.FREQUENCY: "Frequency differs",
    FindingKind.SCORED_DIFFERENTLY: "Scored differently",
    FindingKind.REPEATED_PIECE: "Repeated piece",
    FindingKind.SCORES: "Scores stand out",
    FindingKind.RESCUES: "Rescue rate stands out",
}


class Survey(models.Model):
    """When an item's clusters were last linked and searched for findings, and on what."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="survey")
    basis = models.CharField(max_length=32, blank=True, help_text="A digest of all that the links depend on.")
    version = models.ForeignKey(RubricVersion, models.SET_NULL, null=True, related_name="+")
    had_embeddings = models.BooleanField(default=False)
    columns = models.JSONField(default=list, help_text="The attributes that it groups by, beside the language.")
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"survey of {self.item_id}"


class Tie(models.Model):
    """The link that the job found for a cluster. People's decisions are laid over it."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, primary_key=True, related_name="tie")
    link = models.PositiveIntegerField()
    ground = models.CharField(max_length=20, choices=[(ground.value, text) for ground, text in LINK_REASONS.items()])
    strength = models.FloatField()
    neighbours = models.JSONField(default=list, help_text="The ids of larger clusters of its language that are near.")

    def __str__(self) -> str:
        return f"{self.cluster_id} in link {self.link}"


class LinkDecision(models.Model):
    """A person's word on two clusters. It names a response of each, so that no re-clustering can lose it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="link_decisions")
    response = models.ForeignKey(
        Response, models.CASCADE, related_name="+", help_text="Its cluster is the one to move."
    )
    partner = models.ForeignKey(Response, models.CASCADE, related_name="+")
    is_together = models.BooleanField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.response_id} {'with' if self.is_together else 'apart from'} {self.partner_id}"


class Finding(models.Model):
    class Cause(models.TextChoices):
        AMBIGUITY_ADDED = "ambiguity_added", "Ambiguity added in translation"
        AMBIGUITY_REMOVED = "ambiguity_removed", "Ambiguity removed in translation"
        WORD_ORDER = "word_order", "Word order"
        CULTURE = "culture", "Cultural knowledge"
        VARIANT = "variant", "Regional variant"
        NEGATION = "negation", "Negation"
        NARROW_RUBRIC = "narrow_rubric", "Rubric too narrow"
        NO_FAULT = "no_fault", "No fault"

    item = models.ForeignKey(Item, models.CASCADE, related_name="findings")
    kind = models.CharField(max_length=30, choices=[(kind.value, text) for kind, text in _KINDS.items()])
    column = models.TextField(blank=True, help_text="The attribute that makes the groups. Empty for the language.")
    group = models.TextField(blank=True)
    anchor = models.ForeignKey(
        Response, models.SET_NULL, null=True, related_name="+", help_text="A response in the link that it is about."
    )
    piece = models.PositiveSmallIntegerField(default=0)
    weight = models.FloatField()
    sentence = models.TextField()
    statistics = models.TextField(blank=True)
    is_current = models.BooleanField(
        default=True, help_text="One that no longer holds is kept if a person worked on it."
    )
    cause = models.CharField(max_length=30, choices=Cause, blank=True)
    is_resolved = models.BooleanField(default=False)

    class Meta:
        ordering = ["is_resolved", "-is_current", "-weight", "pk"]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("finding", args=[self.pk])


class Note(models.Model):
    """A comment on a finding, or the record of something done about it."""

    finding = models.ForeignKey(Finding, models.CASCADE, related_name="notes")
    deed = models.CharField(max_length=300, blank=True)
    comment = models.TextField(blank=True)
    draft_url = models.CharField(max_length=200, blank=True)
    effects = models.JSONField(default=list, help_text="Of a proposed rubric, by language.")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.deed or self.comment
