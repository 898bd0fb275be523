"""The human scores that authors and the learner may use, and those that rubrics are judged on."""

from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, When

from scoring.engine.points import Score
from scoring.models import FinalScore, Item, Response

INDEPENDENT = (FinalScore.Source.ADJUDICATION, FinalScore.Source.DIRECT, FinalScore.Source.IMPORTED)
"""Sources for which a person read this very response."""


class HumanScored(NamedTuple):
    response_id: int
    key: str
    text: str
    language: str
    human: Score | None


def development_responses(item: Item) -> list[HumanScored]:
    """Each with its human score, unless that came from a decision made on a held-out response."""
    responses = item.current_responses().filter(partition=Response.Partition.DEVELOPMENT).order_by("pk")
    fields = ("pk", "key", "text", "language", "human")
    return [HumanScored(*row) for row in with_development_scores(responses).values_list(*fields)]


def with_development_scores(responses: QuerySet[Response]) -> QuerySet[Response]:
    """As `human`."""
    is_development = Q(final__rating__response__partition=Response.Partition.DEVELOPMENT)
    return responses.annotate(human=Case(When(is_development, then=F("final__score"))))


def overruled_responses(item: Item) -> tuple[int, ...]:
    """The ids of the development responses to which raters gave another score than the rubric in use."""
    return _overruled(item.pk, item.labels_stamp, item.version_id) if item.version_id else ()


@lru_cache(maxsize=32)
def _overruled(item_id: int, stamp: UUID, version_id: int) -> tuple[int, ...]:
    """The editor asks at every edit. The last two arguments change whenever the answer may."""
    development = Response.Partition.DEVELOPMENT
    finals = FinalScore.objects.filter(
        response__item=item_id,
        response__is_current=True,
        response__partition=development,
        rating__response__partition=development,
        score__isnull=False,
        machine__score__isnull=False,
    )
    overruled = finals.exclude(source=FinalScore.Source.IMPORTED).exclude(score=F("machine__score"))
    return tuple(overruled.values_list("pk", flat=True))
