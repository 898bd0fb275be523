"""Keeps a large item's counts until it changes, so that its pages need not go through its rows each time."""

import hashlib
import time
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
AT_ONCE = 25_000
"""How many responses of large items a summary goes through before it is sent."""
FIRST_COUNTS_SECONDS = 3.0
"""Of processor time. After so long on items that it has never counted, a summary is sent with those that it has."""
_SECONDS = 24 * 3600
_MOST_ROWS = 10**9


def cached_count(item: Item, key: object, work_out: Callable[[], Value]) -> Value:
    """`key` names what is worked out, and all that it depends on besides the item's responses, scores and clusters."""
    stamp, value = _kept(item, key)
    if stamp != _stamp(item):
        value = work_out()
        if item.responses.all()[LARGE:].exists():
            cache.set(_name(item, key), (_stamp(item), value), _SECONDS)
    return cast("Value", value)


def last_cached_count(item: Item, key: object) -> Any:
    """However much the item has changed since, or None."""
    return _kept(item, key)[1]


class Summary:
    """A page that need not wait for large items, or for many. If it is behind, the browser asks again with `fresh`."""

    def __init__(self, request: HttpRequest) -> None:
        self._waits, self._room = "fresh" in request.GET, AT_ONCE
        self._seconds = FIRST_COUNTS_SECONDS
        self.is_behind = False

    def counted(self, item: Item, key: object, work_out: Callable[[], Value]) -> Value | None:
        """Past the page's room or time, a changed item gives what was counted last, or else None."""
        stamp, value = _kept(item, key)
        if stamp == _stamp(item):
            return cast("Value", value)
        size = 0 if self._waits else item.responses.all()[: max(self._room, LARGE) + 1].count()
        # The first count with a rubric also tests it and reads a sample of the texts. Later ones reuse that.
        mark = (item.pk, item.version_id)
        is_first = mark not in self._counted_before(item)
        if size > max(self._room, LARGE) or (is_first and self._seconds < 0):
            self.is_behind = True
            return cast("Value | None", value)
        self._room -= size
        started = time.thread_time()
        counted = cached_count(item, key, work_out)
        if is_first:
            self._seconds -= time.thread_time() - started
            cache.set(_marks_name(item), self._counted_before(item) | {mark}, _SECONDS)
        return counted

    @staticmethod
    def _counted_before(item: Item) -> set[tuple[int, int | None]]:
        """One entry for the whole project, so that a full cache cannot keep a summary from ever being finished."""
        return cast("set[tuple[int, int | None]]", cache.get(_marks_name(item), set()))


def _marks_name(item: Item) -> str:
    return f"counted-before:{item.project_id}"


def _name(item: Item, key: object) -> str:
    return f"counted:{hashlib.sha256(repr((item.pk, key)).encode()).hexdigest()}"


def _stamp(item: Item) -> tuple[object, ...]:
    return item.lock_stamp, item.labels_stamp, item.version_id, item.scale


def _kept(item: Item, key: object) -> tuple[object, object]:
    return cast("tuple[object, object]", cache.get(_name(item, key), (None, None)))


def page_of(request: HttpRequest, item: Item, rows: QuerySet[Row], size: int) -> Page[Any]:
    paginator = Paginator(rows, size)
    paginator.count = cached_count(item, rows.query.sql_with_params(), rows.count)
    page = paginator.get_page(request.GET.get("page"))
    if paginator.count > LARGE:
        # The ids first. With the joins, PostgreSQL would walk each joined table from its start to the item's rows.
        ids = list(rows.values_list("pk", flat=True)[page.start_index() - 1 : page.end_index()])
        page.object_list = list(rows.filter(pk__in=ids))
    return page


def early_page_of(request: HttpRequest, item: Item, rows: QuerySet[Row], size: int) -> tuple[Page[Any], bool]:
    """A page that need not wait for a very large item's count, and whether that count is known.

    If it is not, htmx asks for the same page again. Until then the paginator ends one row after the page, or sooner
    if a filter has found too few in the responses that were gone through.
    """
    stamp, _ = _kept(item, rows.query.sql_with_params())
    if stamp == _stamp(item) or "HX-Request" in request.headers or not item.responses.all()[AT_ONCE:].exists():
        return page_of(request, item, rows, size), True
    paginator = Paginator(rows, size)
    number = Paginator(range(_MOST_ROWS), size).get_page(request.GET.get("page")).number
    before = (number - 1) * size
    in_order = item.current_responses().order_by("pk").values_list("pk", flat=True)
    edge = in_order[before + size + LARGE :].first()
    # With no lower bound, PostgreSQL would go through the responses of every earlier item.
    nearest = rows if edge is None else rows.filter(pk__range=(in_order.first(), edge))
    ids = list(nearest.values_list("pk", flat=True)[before : before + size + 1])
    if before and not ids:  # Only the count can tell whether there is such a page.
        return page_of(request, item, rows, size), True
    paginator.count = before + len(ids)
    page = paginator.page(number)
    page.object_list = list(rows.filter(pk__in=ids[:size]))
    return page, edge is None and len(ids) <= size
