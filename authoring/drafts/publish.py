"""What stands between a draft and its publishing: its problems, and pins that fail."""

from typing import NamedTuple

from authoring.drafts.drafts import lacking_pins
from authoring.editor.sequence_trial import SequenceTrial, try_stored
from authoring.editor.trial import Trial, try_rubric
from authoring.engine.pins import Pin, PinCheck, check_pin
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.rubric_files import RubricProblem, require_usable
from scoring.scores.publish import check_fit


class DraftCheck(NamedTuple):
    trial: Trial | SequenceTrial
    problems: list[str]
    own_pins: list[PinCheck]
    lacking_pins: list[PinCheck]
    """Those of the item's latest version."""


def check_draft(draft: Draft) -> DraftCheck:
    if not draft.item.is_math:
        tried = try_stored(draft)
        return DraftCheck(tried, [each.message for each in tried.problems], [], [])
    trial = try_rubric(draft.item, draft.filled_rubric)
    own, lacking = ([check_pin(pin, trial.scorer) for pin in pins] for pins in (draft.pins, lacking_pins(draft)))
    return DraftCheck(trial, _problems(draft, trial), own, lacking)


def pins_to_publish(own: list[PinCheck], lacking: list[PinCheck], *, drop_pins: bool, despite_pins: bool) -> list[Pin]:
    kept = own if drop_pins else own + lacking
    if any(check.failures for check in kept) and not despite_pins:
        raise InputError("Pins fail. Mend the rubric or the pins, or tick the box to publish all the same.")
    return [check.pin for check in kept]


def _problems(draft: Draft, trial: Trial) -> list[str]:
    try:
        require_usable(draft.filled_rubric, probe_patterns=True)
        check_fit(draft.filled_rubric, draft.item)
    except InputError as error:
        return list(error.problems)
    too_slow = [RubricProblem(path, report.problem) for path, report in trial.rules.items() if report.problem]
    return [problem.describe(draft.filled_rubric.to_data()) for problem in too_slow]
