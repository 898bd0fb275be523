"""Gives restored rows new ids, and turns every reference to an old id into one to the new."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import Model
from django.urls import Resolver404, resolve, reverse

from authoring.models import Draft
from clustering.models import Cluster, Note, ReviewPlan, Tie
from scoring.models import Item, Job, Response


class Ids:
    """It knows only the rows of the archive, so no reference can reach any other."""

    def __init__(self) -> None:
        self._pairs: dict[type[Model], tuple[array[int], array[int]]] = defaultdict(lambda: (array("q"), array("q")))

    def add(self, model: type[Model], old: Sequence[int], new: Sequence[int]) -> None:
        """Raises `ValueError` unless the old ones ascend. Two arrays take a tenth of the memory of a dictionary."""
        olds, news = self._pairs[model]
        for pk in old:
            if olds and pk <= olds[-1]:
                raise ValueError(f"the id {pk} is out of order.")
            olds.append(pk)
        news.extend(new)

    def find(self, model: type[Model], old: object) -> int | None:
        olds, news = self._pairs[model]
        at = bisect_left(olds, old) if isinstance(old, int) else len(olds)
        return news[at] if at < len(olds) and olds[at] == old else None

    def find_all(self, model: type[Model], old: Sequence[int]) -> list[int]:
        """Without those that were gone when the archive was made."""
        return [new for pk in old if (new := self.find(model, pk))]


def _settings(settings: dict[str, Any], ids: Ids) -> dict[str, Any]:
    if origin := settings.get("origin"):
        settings = settings | {"origin": origin | {"draft_id": ids.find(Draft, origin["draft_id"]) or 0}}
    if draft := settings.get("draft"):
        settings = settings | {"draft": ids.find(Draft, draft) or 0}
    if entries := settings.get("entries"):
        settings = settings | {"entries": [entry | {"item": ids.find(Item, entry["item"]) or 0} for entry in entries]}
    return settings


def _result(result: dict[str, Any], ids: Ids) -> dict[str, Any]:
    if items := result.get("items"):
        return result | {"items": {str(ids.find(Item, int(pk)) or 0): own for pk, own in items.items()}}
    return result


def _draft_url(url: str, ids: Ids) -> str:
    try:
        draft = ids.find(Draft, resolve(url).kwargs.get("draft_id"))
    except Resolver404:
        return ""
    return reverse("editor", args=[draft]) if draft else ""


EMBEDDED: list[tuple[type[Model], str, Callable[[Any, Ids], Any]]] = [
    (Job, "settings", _settings),
    (Job, "result", _result),
    (Note, "draft_url", _draft_url),
    (ReviewPlan, "sample", lambda sample, ids: ids.find_all(Response, sample)),
    (Tie, "neighbours", lambda neighbours, ids: ids.find_all(Cluster, neighbours)),
]
"""The fields that hold ids and are no foreign keys."""
