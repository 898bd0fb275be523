"""Whether a rater will look at a response."""

from enum import StrEnum

from django.db.models import Exists, OuterRef, QuerySet

from scoring.models import Referral, Response


class Prospect(StrEnum):
    REQUESTED = "requested"
    """An author has sent it to the raters."""
    UNSCORED = "unscored"
    FLAGGED = "flagged"
    UNCERTAIN = "uncertain"
    """Its cluster is yellow."""
    NOT_CLUSTERED = "not_clustered"
    SETTLED = "settled"
    RATED = "rated"
    SUPERSEDED = "superseded"

    @property
    def needs_rater(self) -> bool | None:
        """None while it is too early to say."""
        if self is Prospect.NOT_CLUSTERED:
            return None
        return self not in (Prospect.SETTLED, Prospect.RATED, Prospect.SUPERSEDED)


def with_scores(responses: QuerySet[Response]) -> QuerySet[Response]:
    """With all that `prospect_of` reads, in the same query."""
    return (
        responses.select_related("final__machine__version", "estimate")
        .defer("final__machine__version__content")
        .annotate(is_referred=Exists(Referral.objects.waiting().filter(response=OuterRef("pk"))))
    )


def prospect_of(response: Response) -> Prospect:
    """Of a response from `with_scores`."""
    final = response.final
    if not response.is_current:
        return Prospect.SUPERSEDED
    if vars(response)["is_referred"]:
        return Prospect.REQUESTED
    if not final.is_provisional:
        return Prospect.RATED if final.rating_id else Prospect.SETTLED
    if final.rating_id:
        return Prospect.UNCERTAIN
    if final.machine and final.machine.score is None:
        return Prospect.UNSCORED
    if response.flag:
        return Prospect.FLAGGED
    return Prospect.UNCERTAIN if hasattr(response, "estimate") else Prospect.NOT_CLUSTERED
