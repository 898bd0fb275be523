"""The responses that are examples for raters, which a blind score must keep clear of."""

from typing import cast

from django.db.models import QuerySet

from scoring.models import Item, Response
from scoring.signals import finding_examples


def example_responses(item: Item, *, revealed_only: bool = False) -> QuerySet[Response]:
    """With `revealed_only`, the anchors and the practice set, whose scores raters are told."""
    [(_, responses)] = finding_examples.send(Item, item=item, revealed_only=revealed_only)
    return cast("QuerySet[Response]", responses)


def is_given_away(response: Response) -> bool:
    """Whether raters are told the score of the response, or of another in its cluster."""
    revealed = example_responses(response.item, revealed_only=True)
    cluster = Response.objects.filter(pk=response.pk).values("estimate__cluster")
    return (revealed.filter(pk=response.pk) | revealed.filter(estimate__cluster__in=cluster)).exists()
