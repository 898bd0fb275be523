"""Creating and saving drafts, and keeping their pins."""

import json
from collections.abc import Sequence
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
from scoring.engine.rubric import Evidence, MathRule, Rubric, Trait
from scoring.models import Item, Job, Response, RubricVersion, User
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.publish import check_kind
from scoring.signals import deleting_responses, rubric_proposed


def draft_access(request: HttpRequest, draft_id: int) -> tuple[Draft, Access]:
    draft = get_object_or_404(Draft, pk=draft_id)
    draft.item, access = item_access(request, draft.item_id, Ability.AUTHOR)
    return draft, access


class StaleDraftError(Exception):
    """Someone else saved the draft first."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(f"{draft.updated_by} has saved this draft since you opened it.")


def create_draft(
    *,
    item: Item,
    user: User,
    name: str = "",
    rubric: AnyRubric | None = None,
    learned_by: Job | None = None,
    pins: Sequence[Pin] | None = None,
) -> Draft:
    """Without `pins` it takes those of the item's latest version, so that they guard every later one."""
    if rubric is None and not item.is_math:
        rubric = first_rubric(item)
    elif rubric is None:
        first = Trait(name="Trait 1", positive_evidence=(Evidence(equations=((MathRule(math=""),),)),))
        rubric = Rubric(min_score=item.min_score, traits=(first,))
    check_kind(rubric, item)
    if isinstance(rubric, Rubric):
        rubric = rubric.model_copy(update={"prompts": {}})  # The item's own are added on publishing.
    if r"\u0000" in json.dumps(rubric.to_data()).replace("\\\\", ""):  # PostgreSQL cannot store it.
        raise InputError(r"The rubric holds a NUL character, written \u0000. Delete it.")
    return Draft.objects.create(
        item=item,
        name=name[:200] or f"Draft {item.drafts.count() + 1}",
        content=rubric.to_data(),
        pinned=pins_as_data(pins_of(item.versions.first()) if pins is None else pins),
        learned_by=learned_by,
        updated_by=user,
    )


@receiver(rubric_proposed)
def draft_proposal(item: Item, user: User, name: str, rubric: AnyRubric, **_: object) -> str:
    return create_draft(item=item, user=user, name=name, rubric=rubric).get_absolute_url()


def save_draft(
    *, draft: Draft, user: User, revision: int, name: str, rubric: AnyRubric, pins: Sequence[Pin] | None = None
) -> Draft:
    """`revision` is the one that the changes were made to. Without `pins`, they stay as they are."""
    check_kind(rubric, draft.item)
    pinned = draft.pinned if pins is None else pins_as_data(pins)
    changes = {"name": name, "content": rubric.to_data(), "pinned": pinned, "revision": revision + 1}
    changes |= {"updated_by": user, "updated_at": timezone.now()}
    if not Draft.objects.filter(pk=draft.pk, revision=revision).update(**changes):
        raise StaleDraftError(Draft.objects.filter(pk=draft.pk).first() or draft)
    return Draft(pk=draft.pk, item=draft.item, **changes)


def draft_as_data(draft: Draft) -> dict[str, Any]:
    """A draft as the editor and the API get it."""
    return {
        "name": draft.name,
        "rubric": draft.any_rubric.to_data(),
        "pins": pins_as_data(draft.pins),
        "id": draft.pk,
        "url": draft.get_absolute_url(),
        "revision": draft.revision,
    }


def restoring_draft(*, version: RubricVersion, user: User) -> Draft:
    """One that was made before and never edited is used again."""
    name = f"Restored from {version}"
    unedited = version.item.drafts.filter(name=name, revision=1).first()
    return unedited or create_draft(
        item=version.item, user=user, name=name, rubric=version.any_rubric, pins=pins_of(version)
    )


def lacking_pins(draft: Draft) -> list[Pin]:
    """Those of the item's latest version that a draft does not have, as far as it has room for them."""
    own = {(pin.text, pin.language) for pin in draft.pins}
    lacking = [pin for pin in pins_of(draft.item.versions.first()) if (pin.text, pin.language) not in own]
    return lacking[: MOST_PINS - len(draft.pinned)]


def pins_as_data(pins: Sequence[Pin]) -> list[dict[str, Any]]:
    return [pin.model_dump() for pin in pins]


def pins_of(version: RubricVersion | None) -> list[Pin]:
    stored = VersionPins.objects.filter(version=version).first() if version else None
    return parse_pins(stored.pinned) if stored else []


@receiver(deleting_responses)
def unpin_responses(item: Item, deleted: list[Response], **_: object) -> None:
    """A pin stays if another student wrote the same."""
    texts = {response.text for response in deleted}
    others = item.responses.filter(text__in=texts).exclude(pk__in=[response.pk for response in deleted])
    texts -= set(others.values_list("text", flat=True).distinct())
    _unpin(VersionPins.objects.filter(version__item=item), texts)
    # A new revision, so that an editor that is open cannot save the pin again.
    _unpin(item.drafts.all(), texts, revision=F("revision") + 1)


def _unpin(holders: QuerySet[Any], texts: set[str], **changes: object) -> None:
    for pk, pinned in holders.values_list("pk", "pinned"):
        if (kept := [pin for pin in pinned if pin["text"] not in texts]) != pinned:
            holders.filter(pk=pk).update(pinned=kept, **changes)
