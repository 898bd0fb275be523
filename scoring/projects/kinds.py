"""What changes when an item gets another kind. Nothing is deleted, so the change can be taken back."""

from typing import NamedTuple

from django.db import transaction

from scoring.engine.any_rubric import AnyRubric
from scoring.models import Item, User
from scoring.projects.items import update_item

USES = {
    Item.Kind.MATH: "Explanations, sentences and worked math. A rubric looks for ideas, steps and values.",
    Item.Kind.SHORT: "A word, a name or a code. A rubric compares the letters with those of reference answers.",
    Item.Kind.HIGHLIGHT: "Pieces of a passage that the student marks. A rubric says which pieces count.",
    Item.Kind.ACTIONS: "A log of actions. A rubric compares their order with that of reference sequences.",
}
"""What each kind is for."""


class KindChange(NamedTuple):
    """What an item has that another kind would bear on."""

    kind: Item.Kind
    responses: int
    is_version_unsuited: bool
    """Whether the latest version is for another kind. It goes on scoring until a new one is published."""
    set_aside: list[str]
    """The drafts that could no longer be edited."""
    brought_back: list[str]
    """Those that could be edited again."""
    lacks_stimulus: bool


def suits(rubric: AnyRubric, kind: str) -> bool:
    """Whether a rubric can be edited and published on an item of this kind."""
    is_math = kind == Item.Kind.MATH
    return {"math": is_math, "highlight": kind == Item.Kind.HIGHLIGHT, "reference": not is_math}[rubric.kind]


def preview_kind_change(item: Item, kind: Item.Kind) -> KindChange:
    """Says what `change_kind` would do, and changes nothing."""
    latest = item.versions.first()
    drafts = [
        draft for draft in item.drafts.all() if suits(draft.any_rubric, kind) != suits(draft.any_rubric, item.kind)
    ]
    return KindChange(
        kind=kind,
        responses=item.current_responses().count(),
        is_version_unsuited=latest is not None and not suits(latest.any_rubric, kind),
        set_aside=[draft.name for draft in drafts if not suits(draft.any_rubric, kind)],
        brought_back=[draft.name for draft in drafts if suits(draft.any_rubric, kind)],
        lacks_stimulus=kind == Item.Kind.HIGHLIGHT and not item.stimuli,
    )


@transaction.atomic
def change_kind(*, item: Item, user: User, kind: Item.Kind) -> None:
    """Gives an item another kind, and keeps its responses, ratings, versions and drafts."""
    item.lock()
    update_item(
        item=item,
        user=user,
        title=item.title,
        kind=kind,
        prompts={},
        step=item.step,
        min_score=item.min_score,
        max_score=item.max_score,
    )
