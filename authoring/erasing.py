"""Unpins responses before they are deleted, since a pin holds a copy of the text."""

from django.db.models import F

from authoring.models import Draft, VersionPins
from scoring.models import Item, Response


def erase(item: Item, doomed: list[Response]) -> None:
    """A pin stays if another student wrote the same."""
    texts = {response.text for response in doomed}
    others = item.responses.filter(text__in=texts).exclude(pk__in=[response.pk for response in doomed])
    texts -= set(others.values_list("text", flat=True).distinct())
    for holder in (*item.drafts.all(), *VersionPins.objects.filter(version__item=item)):
        if (kept := [pin for pin in holder.pinned if pin["text"] not in texts]) != holder.pinned:
            # An editor that is open must not save the pin again.
            stale = {"revision": F("revision") + 1} if isinstance(holder, Draft) else {}
            type(holder).objects.filter(pk=holder.pk).update(pinned=kept, **stale)
