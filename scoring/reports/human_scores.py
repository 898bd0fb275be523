"""The human scores that a rubric may be judged by: those for which a person read this very response."""

from collections import defaultdict
from enum import Enum
from typing import NamedTuple

from scoring.engine.points import Score
from scoring.models import Item, Rating
from scoring.scores.human import INDEPENDENT

Source = Rating.Source


class RatingOrigin(Enum):
    """How a response came to be rated."""

    IMPORTED = "imported"
    REVIEW = "review"
    """Raters meet yellow responses, and blind checks of settled ones. Neither is a sample of all."""


class IndividualScore(NamedTuple):
    score: Score | None
    """None for a condition code."""
    pair: tuple[Score, Score] | None
    origin: RatingOrigin
    raters: frozenset[int]
    """The users who have scored it, alone or for its cluster."""


class _Rated(NamedTuple):
    source: str
    is_second: bool
    could_see_first: bool
    score: Score | None
    created_by: int

    @property
    def is_imported(self) -> bool:
        return self.source == Source.IMPORTED


def individual_scores(item: Item, partition: str) -> dict[int, IndividualScore]:
    """By the id of each current response that has one."""
    ratings = Rating.objects.active().filter(
        response__item=item, response__is_current=True, response__partition=partition
    )
    by_response = defaultdict(list)
    for response, *rest in ratings.order_by("pk").values_list("response", *_Rated._fields):
        by_response[response].append(_Rated(*rest))
    return {
        response: _individual_score(_without_replaced_imports(own))
        for response, own in by_response.items()
        if any(rating.source in INDEPENDENT for rating in own)
    }


def _without_replaced_imports(ratings: list[_Rated]) -> list[_Rated]:
    latest = {rating.is_second: rating for rating in ratings if rating.is_imported}
    return [rating for rating in ratings if not rating.is_imported or rating is latest[rating.is_second]]


def _individual_score(ratings: list[_Rated]) -> IndividualScore:
    """The oldest comes first. A second rating stands in only where there is no other."""
    firsts = {rating.source: rating for rating in ratings if not rating.is_second}
    if ratings[0].is_second and not ratings[0].is_imported:
        # A blind check of a score that no person gave it. Only those that differ are adjudicated, and with the
        # rubric's score in view, so the rulings could move the human score towards the machine and never away from it.
        firsts.pop(Source.ADJUDICATION, None)
    candidates = [firsts[source] for source in INDEPENDENT if source in firsts]
    deciding = (candidates or [rating for rating in ratings if rating.is_second])[0]
    origin = RatingOrigin.IMPORTED if any(rating.is_imported for rating in ratings) else RatingOrigin.REVIEW
    return IndividualScore(deciding.score, _pair(ratings), origin, _raters(ratings))


def _raters(ratings: list[_Rated]) -> frozenset[int]:
    return frozenset(rating.created_by for rating in ratings if not rating.is_imported)


def _pair(ratings: list[_Rated]) -> tuple[Score, Score] | None:
    """By two people, neither of whom could see the other's score. An imported pair goes before any other.

    An adjudication, or a rating on the response's page after the second, was made knowing it.
    """
    seconds = [(at, rating) for at, rating in enumerate(ratings) if rating.is_second]
    for at, second in sorted(seconds, key=lambda each: not each[1].is_imported):
        if second.could_see_first or (not second.is_imported and second.created_by in _raters(ratings[:at])):
            continue
        others = [rating for rating in ratings[:at] if rating.source == Source.DIRECT]
        others += [rating for rating in ratings if rating.is_imported and rating is not second]
        others.sort(key=lambda rating: (not rating.is_second, rating.source == second.source))
        if others and others[-1].score is not None and second.score is not None:
            return others[-1].score, second.score
    return None
