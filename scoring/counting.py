"""Keeps a large item's counts until it changes, so that its pages need not go through its rows each time."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from scoring.models import Item

Value = TypeVar("Value")
Row = TypeVar("Row", bound=Model)
LARGE = 2000
"""Responses. A smaller item is counted afresh."""
_SECONDS = 3600


def counted(item: Item, key: object, work_out: Callable[[], Value]) -> Value:
    """`key` names what is worked out, and all that it depends on besides the item's responses, scores and clusters."""
    whole = (item.pk, item.lock_stamp, item.labels_stamp, item.version_id, item.scale, key)
    name = f"counted:{hashlib.sha256(repr(whole).encode()).hexdigest()}"
    if kept := cache.get(name):
        return cast("Value", kept[0])
    value = work_out()
    if item.responses.all()[LARGE:].exists():
        cache.set(name, (value,), _SECONDS)
    return value


def page_of(request: HttpRequest, item: Item, rows: QuerySet[Row], size: int) -> Page[Any]:
    paginator = Paginator(rows, size)
    paginator.count = counted(item, rows.query.sql_with_params(), rows.count)
    return paginator.get_page(request.GET.get("page"))
