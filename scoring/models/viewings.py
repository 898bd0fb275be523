from django.db import models

from scoring.models.items import Item
from scoring.models.projects import User


class Viewing(models.Model):
    """When a person could last see an item's scores, outside the queue."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="viewings")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    viewed_at = models.DateTimeField()
    unhidden_at = models.DateTimeField(
        null=True, help_text="When they could last see even those that waited for a second rating."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_viewing_per_user")]

    def __str__(self) -> str:
        return f"{self.user_id} viewed {self.item_id}"
