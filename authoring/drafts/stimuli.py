"""An item's stimulus is what its students saw, so a rubric from elsewhere never replaces it unasked."""

from collections.abc import Sequence
from typing import NamedTuple

from authoring.drafts.drafts import create_draft, latest_number
from authoring.editor.sequence_trial import first_rubric
from authoring.engine.editor.moving_marks import on_stimuli
from authoring.models import Draft
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.sequences.rubric import SequenceRubric, settings_language
from scoring.models import Item, User


class StimulusChange(NamedTuple):
    language: str
    old: str
    new: str


def replaced_stimuli(item: Item, rubric: AnyRubric) -> list[StimulusChange]:
    """The languages whose highlights would be read against another text once the rubric is published."""
    present = _stimuli_of(item)
    changes = []
    for language, new in _stimuli_in(rubric).items():
        tag = settings_language(language, list(present))
        if tag and present[tag] != new:
            changes.append(StimulusChange(language, present[tag], new))
    return changes


def keep_stimuli(*, item: Item, user: User, changes: Sequence[StimulusChange]) -> None:
    """Before they are replaced, puts the item's stimuli into a draft, unless versions hold them already."""
    published = {text for version in item.versions.all() for text in _stimuli_in(version.any_rubric).values()}
    if any(change.old not in published for change in changes):
        name = f"The stimulus before version {latest_number(item) + 1}"
        create_draft(item=item, user=user, name=name, rubric=first_rubric(item))


def copy_to_item(*, item: Item, user: User, name: str, rubric: AnyRubric) -> tuple[Draft, list[str]]:
    """Makes a draft of another item's rubric on this item's stimuli, and says what that did to its marks."""
    remarks: list[str] = []
    if isinstance(rubric, SequenceRubric) and _stimuli_in(rubric) and (stimuli := _stimuli_of(item)):
        rubric, remarks = on_stimuli(rubric, stimuli)
    return create_draft(item=item, user=user, name=name, rubric=rubric), remarks


def _stimuli_of(item: Item) -> dict[str, str]:
    """Read afresh: `Item.stimuli` may be from before the item was locked."""
    return dict(item.texts.exclude(stimulus="").values_list("language", "stimulus"))


def _stimuli_in(rubric: AnyRubric) -> dict[str, str]:
    languages = rubric.languages if isinstance(rubric, SequenceRubric) else {}
    return {tag: settings.stimulus for tag, settings in languages.items() if settings.stimulus}
