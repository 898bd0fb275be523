"""The human scores that a rubric may be judged by: those for which a person read this very response."""

from collections import defaultdict
from enum import Enum
from typing import NamedTuple

from scoring.labels import INDEPENDENT
from scoring.models import Item, Rating

Source = Rating.Source


class Origin(Enum):
    """How a response came to be rated."""

    IMPORTED = "imported"
    REVIEW = "review"
    """Raters meet yellow responses, and blind checks of settled ones. Neither is a sample of all."""


class Truth(NamedTuple):
    score: int | None
    """None for a condition code."""
    pair: tuple[int, int] | None
    origin: Origin


class _Rated(NamedTuple):
    source: str
    is_second: bool
    score: int | None


def truths(item: Item, partition: str) -> dict[int, Truth]:
    """By the id of each current response that has one."""
    ratings = Rating.objects.standing().filter(
        response__item=item, response__is_current=True, response__partition=partition, source__in=INDEPENDENT
    )
    by_response = defaultdict(list)
    for response, *rest in ratings.order_by("pk").values_list("response", *_Rated._fields):
        by_response[response].append(_Rated(*rest))
    return {response: _truth(own) for response, own in by_response.items()}


def _truth(ratings: list[_Rated]) -> Truth:
    """The oldest comes first. A second rating stands in only where there is no other."""
    firsts = {rating.source: rating for rating in ratings if not rating.is_second}
    seconds = [rating for rating in ratings if rating.is_second]
    origin = Origin.IMPORTED if any(rating.source == Source.IMPORTED for rating in ratings) else Origin.REVIEW
    if not firsts:
        return Truth(seconds[-1].score, None, origin)
    deciding = next(firsts[source] for source in INDEPENDENT if source in firsts)
    return Truth(deciding.score, _pair(firsts, seconds[-1]) if seconds else None, origin)


def _pair(firsts: dict[str, _Rated], second: _Rated) -> tuple[int, int] | None:
    """Never with an adjudication: it was made knowing both, and would make the raters seem to agree."""
    first = firsts.get(second.source) or firsts.get(Source.DIRECT) or firsts.get(Source.IMPORTED)
    if first is None or first.score is None or second.score is None:
        return None
    return first.score, second.score
