"""The responses that are examples for raters, which a blind score must keep clear of."""

from typing import cast

from django.db.models import Q, QuerySet

from scoring.db.prepared_values import prepared_exists
from scoring.models import Item, Response
from scoring.signals import finding_examples


def example_responses(item_id: int, *, revealed_only: bool = False) -> QuerySet[Response]:
    """With `revealed_only`, the anchors and the practice set, whose scores raters are told."""
    [(_, responses)] = finding_examples.send(Item, item_id=item_id, revealed_only=revealed_only)
    return cast("QuerySet[Response]", responses)


def is_given_away(response: Response) -> bool:
    """Whether raters are told the score of the response, or of another in its cluster."""
    return _is_given_away(response.item_id, response.pk)


@prepared_exists
def _is_given_away(item_id: int, response_id: int) -> QuerySet[Response]:
    cluster = Response.objects.filter(pk=response_id).values("estimate__cluster")
    return example_responses(item_id, revealed_only=True).filter(Q(pk=response_id) | Q(estimate__cluster__in=cluster))
