"""Publishing a draft, and what can stop that: its problems, pins that fail, and other people's changes."""

from typing import NamedTuple

from django.db import transaction

from authoring.drafts.drafts import StaleDraftError, lacking_pins, pins_as_data, pins_of
from authoring.drafts.later_versions import changes_taken_back
from authoring.drafts.stimuli import keep_stimuli, replaced_stimuli
from authoring.editor.trial import Trial, try_stored
from authoring.editor.word_order import as_published
from authoring.engine.editor.diff import pin_differences
from authoring.engine.editor.warnings import one_score_warnings
from authoring.engine.pins import PinCheck
from authoring.models import Draft, VersionPins
from scoring.engine.errors import InputError
from scoring.engine.rubric import Rubric
from scoring.engine.text import shortened
from scoring.models import Item, RubricVersion, User
from scoring.scores.publish import check_fit, publish_rubric


class UnconfirmedError(InputError):
    """Publishing would lose something. `confirmation` is the argument of `publish_draft` that allows it."""

    def __init__(self, confirmation: str, problems: list[str]) -> None:
        super().__init__(*problems)
        self.confirmation = confirmation


class DraftCheck(NamedTuple):
    trial: Trial
    problems: list[str]
    own_pins: list[PinCheck]
    lacking_pins: list[PinCheck]
    """Those of the item's latest version."""


def check_draft(draft: Draft) -> DraftCheck:
    """Tries a draft as it would be published."""
    lacking = lacking_pins(draft)
    trial = try_stored(draft, lacking)
    problems = trial.errors
    try:
        check_fit(trial.rubric, draft.item)
    except InputError as error:
        problems += error.problems
    return DraftCheck(trial, problems, trial.check_pins(draft.pins), trial.check_pins(lacking))


def publishing_warnings(trial: Trial, item: Item) -> list[str]:
    """What an author should know before publishing, apart from the stress test. None of it stops them."""
    warnings = []
    rubric = trial.rubric
    if unscored := trial.agreement.unscored:
        warnings.append(
            f"It cannot score {unscored:,} of the responses with a human score. The figures leave them out."
        )
    if rubric.max_score < item.max_score or rubric.min_score > item.min_score:
        scale = f"{item.min_score} to {item.max_score}"
        warnings.append(
            f"It gives scores from {rubric.min_score} to {rubric.max_score}, and the item's scale is {scale}."
        )
    return [*warnings, *one_score_warnings(trial.scores, trial.human_scores), *trial.warnings]


def publish_draft(
    *,
    draft: Draft,
    user: User,
    revision: int,
    note: str = "",
    after: int | None = None,
    drop_pins: bool = False,
    despite_pins: bool = False,
    take_back: bool = False,
    replace_stimulus: bool = False,
) -> RubricVersion:
    """Publishes the `revision` that its author saw. `after` is the number of the version that they compared it with.

    The latest version's pins that the draft lacks go with it, unless `drop_pins` says otherwise.
    """
    if revision != draft.revision:
        raise StaleDraftError(draft, user)
    _, problems, own_pins, lacking = check_draft(draft)
    if problems:
        raise InputError(*problems)
    checks = own_pins if drop_pins else own_pins + lacking
    failures = [f"The pin “{shortened(check.pin.text)}” fails. {why}" for check in checks for why in check.failures]
    if failures and not despite_pins:
        raise UnconfirmedError("despite_pins", failures)
    item, rubric, pins = draft.item, draft.any_rubric.without_blanks(), [check.pin for check in checks]
    if isinstance(rubric, Rubric):
        rubric = as_published(rubric, item, pins)
    with transaction.atomic():
        item.lock()
        latest = item.versions.first()
        if latest and after not in (None, latest.number):
            news = f"{latest.created_by} has just published {latest}."
            raise InputError(f"{news} This page now shows the changes from it.")
        if not take_back:
            _refuse_taking_back(draft)
        if stimuli := replaced_stimuli(item, rubric):
            if not replace_stimulus:
                losses = [f"It would replace the item's stimulus in {change.language}." for change in stimuli]
                raise UnconfirmedError("replace_stimulus", losses)
            keep_stimuli(item=item, user=user, changes=stimuli)
        has_new_pins = bool(pin_differences(pins_of(latest), pins))
        version = publish_rubric(item=item, rubric=rubric, user=user, note=note, has_other_changes=has_new_pins)
        VersionPins.objects.create(version=version, pinned=pins_as_data(pins))
        Draft.objects.filter(pk=draft.pk).update(base_version=version.number)
        draft.base_version = version.number
    return version


def _refuse_taking_back(draft: Draft) -> None:
    if changes := changes_taken_back(draft):
        listed = [": ".join(filter(None, (change.kind.capitalize(), change.place, change.text))) for change in changes]
        raise UnconfirmedError("take_back", ["It would take back these changes, which later versions made.", *listed])
