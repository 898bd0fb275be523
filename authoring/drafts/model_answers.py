"""Makes a draft from an item's model answers."""

from typing import NamedTuple

from authoring.drafts.drafts import create_draft, unedited_drafts
from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.question_columns.grounds import NO_DRAFT
from scoring.models import Item, User
from scoring.scores.question_columns import require_same_question

NAME = "From the model answers"


class NewDraft(NamedTuple):
    draft: Draft
    warnings: list[str]


def check_draftable(item: Item) -> None:
    """Raises `InputError` unless rubrics can be drafted for the item's kind, and one answer fits all its students."""
    if not item.is_math:
        kind = item.get_kind_display().lower()
        raise InputError(f"A rubric is drafted for math plus text, and the kind of {item} is {kind}. Change its kind.")
    require_same_question(item, NO_DRAFT)


def draft_from_model_answers(*, item: Item, user: User) -> NewDraft:
    """Drafts a rubric with no use of any score. Raises `InputError` if the item has no model answer to draft from.

    Asking twice gives the same draft, unless that or the item has been changed. Publishing adds the test of word order.
    """
    check_draftable(item)
    prompts = dict(item.texts.exclude(prompt="").values_list("language", "prompt"))
    rubric, warnings = draft_rubric(DraftingBasis(item.scale, item.model_answers, prompts, item.guides))
    content = rubric.model_copy(update={"prompts": {}}).to_data()
    earlier = unedited_drafts(item, user).filter(name__startswith=NAME)
    same = next((draft for draft in earlier if draft.content == content and not draft.is_behind), None)
    return NewDraft(same or create_draft(item=item, user=user, name=NAME, rubric=rubric), warnings)
