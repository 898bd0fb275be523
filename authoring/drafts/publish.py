"""Publishing a draft, and what can stop that: its problems, pins that fail, and other people's changes."""

from typing import NamedTuple

from django.db import transaction

from authoring.drafts.drafts import StaleDraftError, lacking_pins, pins_as_data
from authoring.editor.trial import Trial, try_stored
from authoring.engine.pins import PinCheck
from authoring.models import Draft, VersionPins
from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.models import RubricVersion, User
from scoring.scores.publish import check_fit, publish_rubric


class FailingPinsError(InputError):
    """It has one problem for each way in which a pin fails."""


class DraftCheck(NamedTuple):
    trial: Trial
    problems: list[str]
    own_pins: list[PinCheck]
    lacking_pins: list[PinCheck]
    """Those of the item's latest version."""


def check_draft(draft: Draft) -> DraftCheck:
    """Tries a draft as it would be published."""
    trial = try_stored(draft)
    problems = trial.errors
    try:
        check_fit(trial.rubric, draft.item)
    except InputError as error:
        problems += error.problems
    return DraftCheck(trial, problems, trial.check_pins(draft.pins), trial.check_pins(lacking_pins(draft)))


def publish_draft(
    *,
    draft: Draft,
    user: User,
    revision: int,
    note: str = "",
    after: int | None = None,
    drop_pins: bool = False,
    despite_pins: bool = False,
) -> RubricVersion:
    """Publishes the `revision` that its author saw. `after` is the number of the version that they compared it with.

    The latest version's pins that the draft lacks go with it, unless `drop_pins` says otherwise.
    """
    if revision != draft.revision:
        raise StaleDraftError(draft)
    _, problems, own_pins, lacking = check_draft(draft)
    if problems:
        raise InputError(*problems)
    checks = own_pins if drop_pins else own_pins + lacking
    failures = [f"The pin “{shortened(check.pin.text)}” fails. {why}" for check in checks for why in check.failures]
    if failures and not despite_pins:
        raise FailingPinsError(*failures)
    with transaction.atomic():
        draft.item.lock()
        latest = draft.item.versions.first()
        if latest and after not in (None, latest.number):
            news = f"{latest.created_by} has just published {latest}."
            raise InputError(f"{news} This page now shows the changes from it.")
        version = publish_rubric(item=draft.item, rubric=draft.any_rubric.without_blanks(), user=user, note=note)
        VersionPins.objects.create(version=version, pinned=pins_as_data([check.pin for check in checks]))
    return version
