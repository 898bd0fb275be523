"""Sending one response to the raters. Any rating of that response answers the request."""

from django.db import transaction
from django.db.models import F, QuerySet

from scoring.models import Item, Referral, Response, User


def waiting_referrals(item: Item) -> QuerySet[Referral]:
    # Adding 0 hides the index, through which SQLite would walk all the item's responses to find a few referrals.
    waiting = Referral.objects.waiting().alias(item_id=F("response__item") + 0).filter(item_id=item.pk)
    return waiting.select_related("response", "created_by").order_by("pk")


@transaction.atomic
def refer_response(*, response: Response, user: User, note: str = "") -> Referral:
    """It replaces a request that is still waiting. The response keeps its score in the meantime."""
    response.item.lock()
    withdraw_referral(response=response)
    return Referral.objects.create(response=response, note=note, created_by=user)


def withdraw_referral(*, response: Response) -> None:
    Referral.objects.waiting().filter(response=response).delete()
