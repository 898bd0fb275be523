"""What a draft would take back of the versions that were published after it was begun."""

from authoring.drafts.drafts import pins_of
from authoring.engine.editor.diff import Difference, differences, pin_differences
from authoring.engine.editor.sequence_diff import sequence_differences
from authoring.models import Draft
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.rubric import Rubric
from scoring.engine.sequences.rubric import SequenceRubric


def changes_taken_back(draft: Draft) -> list[Difference]:
    """The changes from the draft's base to the item's latest version, less those that the draft has made too."""
    latest = draft.item.versions.first()
    if not latest or latest.number == draft.base_version:
        return []
    drafted = draft.any_rubric.without_blanks()
    if not (base := draft.item.versions.filter(number=draft.base_version or 0).first()):
        # With nothing in common to go by, whatever the version has and the draft lacks may be such a change.
        return [change for change in _differences(drafted, latest.any_rubric) if change.kind != "removed"]
    base_pins = pins_of(base)
    # Pins that were added are not at risk, since they go with every draft.
    pins = [change for change in pin_differences(base_pins, pins_of(latest)) if change.kind != "added"]
    rules = _differences(base.any_rubric, latest.any_rubric) if _differences(drafted, latest.any_rubric) else []
    shared = {*_differences(base.any_rubric, drafted), *pin_differences(base_pins, draft.pins)}
    return [change for change in (*rules, *pins) if change not in shared]


def _differences(old: AnyRubric, new: AnyRubric) -> list[Difference]:
    if isinstance(old, Rubric) and isinstance(new, Rubric):
        return differences(old, new)
    if isinstance(old, SequenceRubric) and isinstance(new, SequenceRubric):
        return sequence_differences(_as_written(old), _as_written(new))
    return [Difference("changed", "", "The kind of rubric")]


def _as_written(rubric: SequenceRubric) -> SequenceRubric:
    """Without the answers that publishing takes from the data afresh."""
    return rubric.changed(references=tuple(reference for reference in rubric.references if not reference.seen))
