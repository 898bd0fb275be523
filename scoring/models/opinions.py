from django.db import models

from scoring.engine.points import Score
from scoring.models.items import Item, Response


class OpinionModel(models.Model):
    """The second opinion that the item's latest learning run fitted."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="+")
    content = models.JSONField()
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"second opinion on {self.item_id}"


class ResponseOpinion(models.Model):
    """What a second opinion made of one response. It is kept because clusters are coloured again and again."""

    response = models.OneToOneField(Response, models.CASCADE, primary_key=True, related_name="opinion")
    digest = models.CharField(max_length=64, help_text="Of the model that gave it.")
    chances = models.JSONField(help_text="Pairs of a score and its chance. Empty if the model has no opinion.")

    def __str__(self) -> str:
        return f"second opinion on response {self.response_id}"

    @property
    def score(self) -> Score | None:
        return max(self.chances, key=lambda pair: pair[1])[0] if self.chances else None
