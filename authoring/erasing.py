"""Unpins responses before they are deleted, since a pin holds a copy of the text."""

from typing import Any

from django.db.models import F, QuerySet

from authoring.models import VersionPins
from scoring.models import Item, Response


def erase(item: Item, doomed: list[Response]) -> None:
    """A pin stays if another student wrote the same."""
    texts = {response.text for response in doomed}
    others = item.responses.filter(text__in=texts).exclude(pk__in=[response.pk for response in doomed])
    texts -= set(others.values_list("text", flat=True).distinct())
    _unpin(VersionPins.objects.filter(version__item=item), texts)
    # A new revision, so that an editor that is open cannot save the pin again.
    _unpin(item.drafts.all(), texts, revision=F("revision") + 1)


def _unpin(holders: QuerySet[Any], texts: set[str], **changes: object) -> None:
    for pk, pinned in holders.values_list("pk", "pinned"):
        if (kept := [pin for pin in pinned if pin["text"] not in texts]) != pinned:
            holders.filter(pk=pk).update(pinned=kept, **changes)
