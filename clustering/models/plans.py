from django.db import models

from clustering.engine.colours import ERROR_LEVEL
from clustering.engine.grouping import TOLERANCE
from scoring.db.prepared import prepared
from scoring.models import Item


class ReviewPlan(models.Model):
    """How an item is reviewed: the owner's choices, and what the clustering job keeps between runs."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    error_level = models.FloatField(default=ERROR_LEVEL)
    tolerance = models.FloatField(default=TOLERANCE)
    second_share = models.FloatField(default=0.1, help_text="Of decisions, that a second rater scores blind.")
    audit_share = models.FloatField(default=0.1, help_text="Of a rater's turns, that go to a green or red response.")
    guidance = models.TextField(blank=True, help_text="For raters, beside the rubric.")
    wants_regrouping = models.BooleanField(default=False)
    basis = models.CharField(max_length=32, blank=True, help_text="A digest of the kind and stimuli last clustered by.")
    last_number = models.PositiveIntegerField(default=0, help_text="A cluster's number is never given twice.")
    sample = models.JSONField(default=list, help_text="The ids of the green and red responses to audit next.")
    drawn_copies = models.PositiveIntegerField(
        default=0, help_text="Responses that have been drawn for the sample, and whose text was checked already."
    )

    def __str__(self) -> str:
        return f"review plan of {self.item_id}"

    @classmethod
    def of(cls, item: Item) -> "ReviewPlan":
        plan = next(iter(_stored_plans(item.pk)), None) or cls.objects.get_or_create(item=item)[0]
        plan.item = item
        return plan

    def take_numbers(self, count: int) -> range:
        """For new clusters. The caller holds the item's lock."""
        highest = self.item.clusters.aggregate(last=models.Max("number"))["last"] or 0
        first = max(self.last_number, highest) + 1
        self.last_number = first + count - 1
        self.save(update_fields=["last_number"])
        return range(first, first + count)


@prepared
def _stored_plans(item_id: int) -> models.QuerySet[ReviewPlan]:
    return ReviewPlan.objects.filter(item=item_id)
