"""Keeps what is slow to work out, under a key that changes whenever the answer may."""

import hashlib
from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache
from django.db.models import Count, Max

from scoring.models import Item, Job, Rating
from scoring.scores.human import INDEPENDENT

Value = TypeVar("Value")
_SECONDS = 3600


def cached(key: tuple[object, ...], work_out: Callable[[], Value]) -> Value:
    name = f"report:{hashlib.sha256(repr(key).encode()).hexdigest()}"
    return cast("Value", cache.get_or_set(name, work_out, _SECONDS))


def responses_stamp(item: Item) -> tuple[object, ...]:
    """Responses never change, and no id is given twice. The project's time tells one database from another."""
    return item.project.created_at, item.pk, item.kind, *item.responses.aggregate(Max("pk"), Count("pk")).values()


def scores_stamp(item: Item) -> tuple[object, ...]:
    """Ratings and finished jobs are only ever added to a response that stays."""
    rating = Rating.objects.filter(response__item=item, source__in=INDEPENDENT).aggregate(last=Max("pk"))["last"]
    job = item.jobs.filter(kind__in=(Job.Kind.SCORE, Job.Kind.LEARN)).aggregate(last=Max("finished_at"))["last"]
    return *responses_stamp(item), item.scale, item.version_id, rating, job
