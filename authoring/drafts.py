"""Creating, saving and publishing drafts."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from authoring.engine.pins import Pin, parse_pins
from authoring.models import Draft, VersionPins
from scoring.engine.rubric import Evidence, MathRule, Rubric, Trait
from scoring.models import Item, Job, RubricVersion, User
from scoring.publishing import publish_rubric


class StaleDraftError(Exception):
    """Someone else saved the draft first."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(f"{draft.updated_by} has saved this draft since you opened it.")


def create_draft(
    *,
    item: Item,
    user: User,
    name: str = "",
    rubric: Rubric | None = None,
    learned_by: Job | None = None,
    pins: Sequence[Pin] | None = None,
) -> Draft:
    """Without `pins` it takes those of the item's latest version, so that they guard every later one."""
    if rubric is None:
        first = Trait(name="Trait 1", positive_evidence=(Evidence(equations=((MathRule(math=""),),)),))
        rubric = Rubric(min_score=item.min_score, traits=(first,))
    return Draft.objects.create(
        item=item,
        name=name[:200] or f"Draft {item.drafts.count() + 1}",
        content=rubric.model_copy(update={"prompts": {}}).to_data(),  # The item's own are added on publishing.
        pinned=[pin.model_dump() for pin in (pins_of(item.versions.first()) if pins is None else pins)],
        learned_by=learned_by,
        updated_by=user,
    )


def save_draft(
    *, draft: Draft, user: User, revision: int, name: str, rubric: Rubric, pins: Sequence[Pin] | None = None
) -> Draft:
    """`revision` is the one that the changes were made to. Without `pins`, they stay as they are."""
    pinned = draft.pinned if pins is None else [pin.model_dump() for pin in pins]
    changes = {"name": name, "content": rubric.to_data(), "pinned": pinned, "revision": revision + 1}
    changes |= {"updated_by": user, "updated_at": timezone.now()}
    if not Draft.objects.filter(pk=draft.pk, revision=revision).update(**changes):
        raise StaleDraftError(Draft.objects.filter(pk=draft.pk).first() or draft)
    return Draft(pk=draft.pk, item=draft.item, **changes)


@transaction.atomic
def publish_draft(*, draft: Draft, user: User, note: str = "") -> RubricVersion:
    version = publish_rubric(item=draft.item, rubric=draft.filled_rubric, user=user, note=note)
    VersionPins.objects.create(version=version, pinned=draft.pinned)
    return version


def pins_of(version: RubricVersion | None) -> list[Pin]:
    stored = VersionPins.objects.filter(version=version).first() if version else None
    return parse_pins(stored.pinned) if stored else []
