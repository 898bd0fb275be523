"""Which scores someone is not shown, of the responses that they may read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, cast

from django.core.exceptions import PermissionDenied
from django.db.models import Case, Q, QuerySet, When

from scoring.engine.errors import InputError
from scoring.models import Item, Response, Role
from scoring.projects.access import Ability, Access
from scoring.scores.final import FinalsSummary
from scoring.scores.viewings import note_viewing
from scoring.signals import hiding_scores

HIDDEN_REFUSAL = "This score is hidden from you for a blind check, so nothing was done. Do your queue first."


class HiddenScores(NamedTuple):
    """By default, none."""

    responses: Q = Q(pk__in=[])
    cluster_ids: Sequence[int] = ()
    is_for_checks: bool = False
    """Some are hidden because the person has a blind score to give."""
    has_guesses: bool = False
    """The best guesses for yellow clusters are hidden too, since they may be inferred from a hidden decision."""
    response_ids: Sequence[int] = ()
    """Those that the person has open or is to check. They may be in no cluster yet."""

    def with_computed(self) -> "HiddenScores":
        """Also hides every score that no person gave."""
        return self._replace(responses=self.responses | Q(final__rating=None), has_guesses=True)

    def mark(self, responses: QuerySet[Response]) -> QuerySet[Response]:
        """Gives each response `is_hidden`."""
        return responses.annotate(is_hidden=Case(When(self.responses, then=True), default=False))

    def left_out_of(self, finals: FinalsSummary, item: Item) -> FinalsSummary:
        """A count at each score would give a checked score away, to anyone who took off those that they can see."""
        if not self.is_for_checks:
            return finals
        hidden = Counter(item.current_responses().filter(self.responses).values_list("final__score", flat=True))
        return finals._replace(by_score=[(score, max(count - hidden[score], 0)) for score, count in finals.by_score])

    def may_score(self, response: Response) -> bool:
        """Outside the queue, a score that is hidden cannot be changed, since the change could bring it to light.

        A hidden guess does not count. It is never shown afterwards, and any yellow cluster may have one.
        """
        in_clusters = Response.objects.filter(pk=response.pk, member__cluster__in=self.cluster_ids)
        return response.pk not in self.response_ids and not in_clusters.exists()

    def require_may_score(self, response: Response) -> None:
        """Raises `InputError` unless `may_score`."""
        if not self.may_score(response):
            raise InputError(HIDDEN_REFUSAL)

    def require_none_checked(self, responses: QuerySet[Response]) -> None:
        """For a list that picks responses by their scores, where even a gap would tell."""
        if self.is_for_checks and responses.filter(self.responses).exists():
            raise PermissionDenied("This list would show a score that you are to give blind. Do your queue first.")


def require_not_hidden(response: Response, access: Access) -> None:
    """For every page and route but the queue, before it changes the score of the response or of its cluster."""
    if access.role == Role.RATER:
        hidden_scores(response.item, access, shows_scores=False).require_may_score(response)


def hidden_scores(item: Item, access: Access, *, shows_scores: bool = True) -> HiddenScores:
    """From those who rate, the scores under a blind check. From an author, those given to a held-out response.

    A rater is taken to have seen all the others, unless the caller shows no response's or cluster's score.
    """
    if access.can(Ability.RATE):
        if shows_scores and access.role == Role.RATER:
            note_viewing(item, access.user)
        [(_, hidden)] = hiding_scores.send(Item, item=item, user=access.user, role=access.role)
        for_checks = cast("HiddenScores", hidden)
        return for_checks.with_computed() if access.is_shielded else for_checks
    if not access.can(Ability.REVIEW):
        return HiddenScores(Q(final__rating__response__partition=Response.Partition.HELD_OUT))
    return HiddenScores()
