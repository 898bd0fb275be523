"""Recording and undoing human judgements."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction

from scoring.engine.errors import InputError
from scoring.finals import refresh_finals
from scoring.jobs.queue import start_job
from scoring.models import Code, Coverage, Item, Job, Rating, Referral, Response, User


class Judgement(NamedTuple):
    """A score, or else a condition code."""

    score: int | None = None
    code: str = ""


def parse_judgement(text: str, item: Item) -> Judgement:
    if text in Code.values:
        return Judgement(code=text)
    if text in map(str, item.scale):
        return Judgement(score=int(text))
    raise InputError(f"Choose a score from {item.min_score} to {item.max_score}, or a condition code.")


def imported_scores(items: Iterable[Item]) -> dict[tuple[int, bool], int | None]:
    """The latest imported score, by response id and whether it is the second."""
    imported = Rating.objects.standing().filter(response__item__in=items, source=Rating.Source.IMPORTED).order_by("pk")
    return {(pk, is_second): score for pk, is_second, score in imported.values_list("response", "is_second", "score")}


@transaction.atomic
def rate_response(*, response: Response, user: User, judgement: Judgement) -> Rating:
    item = response.item
    item.lock()
    latest = response.ratings.standing().filter(source=Rating.Source.DIRECT, is_second=False).order_by("pk").last()
    if latest and (latest.created_by, latest.score, latest.code) == (user, *judgement):
        rating = latest  # A double click, or a rater who stands by their score.
    else:
        rating = Rating.objects.create(
            response=response, source=Rating.Source.DIRECT, created_by=user, **judgement._asdict()
        )
        refresh_finals(item, [response.pk])
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)
    Referral.objects.waiting().filter(response=response).update(answer=rating)
    return rating


def cover(rating: Rating, response_ids: Iterable[int]) -> None:
    """Applies a cluster decision to responses. The caller holds the item's lock."""
    ids = list(response_ids)
    Coverage.objects.bulk_create([Coverage(rating=rating, response_id=pk) for pk in ids], 1000, ignore_conflicts=True)
    refresh_finals(rating.response.item, ids)


@transaction.atomic
def undo_rating(*, rating: Rating, user: User) -> None:
    """The rating stays in the history, and whatever it had overruled counts again."""
    item = rating.response.item
    item.lock()
    if Rating.objects.standing().filter(pk=rating.pk).exists():
        Rating.objects.create(response=rating.response, source=rating.source, supersedes=rating, created_by=user)
        refresh_finals(item, {rating.response_id, *rating.coverage.values_list("response", flat=True)})
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)
