"""Whether a rater will look at a response."""

from enum import StrEnum

from django.db.models import Exists, OuterRef, QuerySet

from scoring.models import FinalScore, Referral, Response


class ReviewStatus(StrEnum):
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
        if self is ReviewStatus.NOT_CLUSTERED:
            return None
        return self not in (ReviewStatus.SETTLED, ReviewStatus.RATED, ReviewStatus.SUPERSEDED)


def with_scores(responses: QuerySet[Response]) -> QuerySet[Response]:
    """With all that `review_status_of` reads, in the same query."""
    return (
        responses.select_related("final__machine__version", "final__rating", "estimate")
        .defer("final__machine__version__content")
        .annotate(is_referred=Exists(Referral.objects.waiting().filter(response=OuterRef("pk"))))
    )


def with_first_score(response: Response, final: FinalScore) -> Response:
    """What `with_scores` would give for a response that this transaction has made."""
    response._state.fields_cache.update(final=final, estimate=None)
    vars(response)["is_referred"] = False
    return response


def review_status_of(response: Response) -> ReviewStatus:
    """Of a response from `with_scores`."""
    final = response.final
    if not response.is_current:
        return ReviewStatus.SUPERSEDED
    if vars(response)["is_referred"]:
        return ReviewStatus.REQUESTED
    if not final.is_provisional:
        return ReviewStatus.RATED if final.rating_id else ReviewStatus.SETTLED
    if final.rating_id:
        return ReviewStatus.UNCERTAIN
    if final.machine and final.machine.score is None:
        return ReviewStatus.UNSCORED
    if response.flag:
        return ReviewStatus.FLAGGED
    return ReviewStatus.UNCERTAIN if hasattr(response, "estimate") else ReviewStatus.NOT_CLUSTERED
