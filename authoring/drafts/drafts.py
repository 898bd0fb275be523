"""Creating and saving drafts, and keeping their pins."""

import json
import math
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import Any

from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from authoring.editor.sequence_trial import first_rubric
from authoring.engine.pins import MOST_PINS, Pin, parse_pins
from authoring.models import Draft, VersionPins
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import columns_used
from scoring.engine.rubric import Evidence, Rubric, Trait
from scoring.engine.rule_kinds import MathRule
from scoring.engine.traces import FEWEST_QUOTED_WORDS, words_of
from scoring.engine.word_order.fitting import with_word_order
from scoring.models import Item, Job, Response, RubricVersion, User
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.publish import check_kind
from scoring.scores.question_columns import follow_columns
from scoring.signals import deleting_responses, rubric_proposed

_LONGEST_NAME = 200
_LONGEST_STEM = 190
"""It leaves room for a number."""


def draft_access(request: HttpRequest, draft_id: int) -> tuple[Draft, Access]:
    draft = get_object_or_404(Draft, pk=draft_id)
    draft.item, access = item_access(request, draft.item_id, Ability.AUTHOR)
    return draft, access


class StaleDraftError(Exception):
    """Someone else saved the draft first."""

    def __init__(self, draft: Draft, user: User) -> None:
        if draft.updated_by == user:
            super().__init__("You have saved this draft elsewhere since you opened it here.")
        else:
            super().__init__(f"{draft.updated_by} has saved this draft since you opened it.")


def create_draft(
    *,
    item: Item,
    user: User,
    name: str = "",
    rubric: AnyRubric | None = None,
    learned_by: Job | None = None,
    pins: Sequence[Pin] | None = None,
    base_version: int | None = None,
) -> Draft:
    """Without `pins` it takes those of the item's latest version, so that they guard every later one.

    `base_version` is the number of the version that it was begun from, if that is not the latest.
    """
    latest = latest_number(item)
    if rubric is None and not item.is_math:
        rubric = first_rubric(item)
    elif rubric is None:
        first = Trait(name="Trait 1", positive_evidence=(Evidence(equations=((MathRule(math=""),),)),))
        rubric = Rubric(min_score=math.ceil(item.min_score), traits=(first,))
    check_kind(rubric, item)
    if isinstance(rubric, Rubric):
        rubric = with_word_order(rubric.model_copy(update={"prompts": {}}), None)  # Publishing adds the item's own.
    if r"\u0000" in json.dumps(rubric.to_data()).replace("\\\\", ""):  # PostgreSQL cannot store it.
        raise InputError(r"The rubric holds a NUL character, written \u0000. Delete it.")
    draft = Draft.objects.create(
        item=item,
        name=_free_name(item, name),
        content=rubric.to_data(),
        pinned=pins_as_data(pins_of(item.versions.first()) if pins is None else pins),
        base_version=latest if base_version is None else min(base_version, latest),
        learned_by=learned_by,
        updated_by=user,
    )
    if columns_used(rubric):
        follow_columns(item, user)
    return draft


def discard_draft(*, draft: Draft, user: User) -> None:
    """A column that only this draft named is no longer part of the question for that reason."""
    draft.delete()
    if columns_used(draft.any_rubric):
        follow_columns(draft.item, user)


def latest_number(item: Item) -> int:
    """The number of the item's latest version, or 0 if it has none."""
    return item.versions.values_list("number", flat=True).first() or 0


def _free_name(item: Item, wanted: str) -> str:
    taken = set(item.drafts.values_list("name", flat=True))
    numbered = (f"{wanted[:_LONGEST_STEM]} ({number})" for number in count(2))
    unnamed = (f"Draft {number}" for number in count(len(taken) + 1))
    names = chain([wanted[:_LONGEST_NAME]], numbered) if wanted else unnamed
    return next(name for name in names if name not in taken)


def unedited_drafts(item: Item, user: User) -> QuerySet[Draft]:
    """Those that a user made and that nobody has changed, so that asking twice for a draft need not make two."""
    return item.drafts.filter(updated_by=user, revision=1)


@receiver(rubric_proposed)
def draft_proposal(item: Item, user: User, name: str, rubric: AnyRubric, **_: object) -> str:
    return create_draft(item=item, user=user, name=name, rubric=rubric).get_absolute_url()


def save_draft(
    *, draft: Draft, user: User, revision: int, name: str, rubric: AnyRubric, pins: Sequence[Pin] | None = None
) -> Draft:
    """`revision` is the one that the changes were made to. Without `pins`, they stay as they are.

    A save that is sent again, because its reply was lost, gets the same reply and changes nothing.
    """
    check_kind(rubric, draft.item)
    if isinstance(rubric, Rubric):
        rubric = with_word_order(rubric, None)
    pinned = draft.pinned if pins is None else pins_as_data(pins)
    changes = {"name": name, "content": rubric.to_data(), "pinned": pinned, "revision": revision + 1}
    changes["updated_by"] = user
    rows = Draft.objects.filter(pk=draft.pk)
    if not rows.filter(revision=revision).update(**changes, updated_at=timezone.now()):
        stored = rows.first() or draft
        if any(getattr(stored, field) != value for field, value in changes.items()):
            raise StaleDraftError(stored, user)
    if columns_used(rubric) != columns_used(draft.any_rubric):
        follow_columns(draft.item, user)
    return Draft(pk=draft.pk, item=draft.item, base_version=draft.base_version, **changes)


def draft_as_data(draft: Draft) -> dict[str, Any]:
    """A draft as the editor and the API get it."""
    return {
        "name": draft.name,
        "rubric": draft.any_rubric.to_data(),
        "pins": pins_as_data(draft.pins),
        "id": draft.pk,
        "url": draft.get_absolute_url(),
        "revision": draft.revision,
        "base_version": draft.base_version or 0,
    }


def restoring_draft(*, version: RubricVersion, user: User) -> Draft:
    """A draft that is meant to take back all that came after a version."""
    item, name, pins = version.item, f"Restored from {version}", pins_of(version)
    earlier = unedited_drafts(item, user).filter(name__regex=rf"^{name}( \(\d+\))?$", base_version=latest_number(item))
    return earlier.first() or create_draft(item=item, user=user, name=name, rubric=version.any_rubric, pins=pins)


def draft_of_version(*, version: RubricVersion, user: User) -> Draft:
    """A copy of a version, to edit."""
    return create_draft(
        item=version.item,
        user=user,
        name=f"From {version}",
        rubric=version.any_rubric,
        pins=pins_of(version),
        base_version=version.number,
    )


def lacking_pins(draft: Draft) -> list[Pin]:
    """Those of the item's latest version that a draft does not have, as far as it has room for them."""
    own = {pin.answer for pin in draft.pins}
    lacking = [pin for pin in pins_of(draft.item.versions.first()) if pin.answer not in own]
    return lacking[: MOST_PINS - len(draft.pinned)]


def pins_as_data(pins: Sequence[Pin]) -> list[dict[str, Any]]:
    return [pin.model_dump(exclude={name for name in ("at_most", "cells") if not getattr(pin, name)}) for pin in pins]


def pins_of(version: RubricVersion | None) -> list[Pin]:
    stored = VersionPins.objects.filter(version=version).first() if version else None
    return parse_pins(stored.pinned) if stored else []


@receiver(deleting_responses)
def unpin_responses(item: Item, deleted: list[Response], **_: object) -> None:
    """A pin stays if another student wrote the same, unless it holds columns, which may be the deleted student's."""
    written = {response.text for response in deleted}
    texts = set(written)
    others = item.responses.exclude(pk__in=[response.pk for response in deleted])
    gamed = _gamed_from(texts, item, others)
    texts -= set(others.filter(text__in=texts).values_list("text", flat=True).distinct())
    texts |= gamed

    def is_theirs(pin: dict[str, Any]) -> bool:
        return pin["text"] in (texts | written if pin.get("cells") else texts)

    _unpin(VersionPins.objects.filter(version__item=item), is_theirs)
    # A new revision, so that an editor that is open cannot save the pin again.
    _unpin(item.drafts.all(), is_theirs, revision=F("revision") + 1)


def _gamed_from(texts: set[str], item: Item, others: QuerySet[Response]) -> set[str]:
    """The pinned gamed responses that hold something of these texts which nobody else wrote."""
    holders = (VersionPins.objects.filter(version__item=item), item.drafts.all())
    pinned = chain.from_iterable(pins for holder in holders for pins in holder.values_list("pinned", flat=True))
    gamed = {pin["text"]: _wordings(pin["text"]) for pin in pinned if pin.get("at_most")}
    theirs = set().union(*gamed.values()) & set().union(*map(_wordings, texts)) if gamed else set()
    for text in others.values_list("text", flat=True).distinct() if theirs else ():
        if not (theirs := theirs - _wordings(text)):
            break
    return {text for text, wordings in gamed.items() if wordings & theirs}


def _wordings(text: str) -> set[tuple[str, ...]]:
    """Each word, each run of words that would be a quotation, and all its words in no order."""
    words = words_of(text)
    runs = (words[at : at + FEWEST_QUOTED_WORDS] for at in range(len(words) - FEWEST_QUOTED_WORDS + 1))
    return {*((word,) for word in words), *runs, tuple(sorted(words))}


def _unpin(holders: QuerySet[Any], is_theirs: Callable[[dict[str, Any]], bool], **changes: object) -> None:
    for pk, pinned in holders.values_list("pk", "pinned"):
        if (kept := [pin for pin in pinned if not is_theirs(pin)]) != pinned:
            holders.filter(pk=pk).update(pinned=kept, **changes)
