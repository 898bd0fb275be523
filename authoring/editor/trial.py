"""A rubric of any kind, tried on an item's development responses."""

from collections.abc import Sequence
from typing import Any, Protocol

from authoring.editor.math_trial import try_math_rubric
from authoring.editor.sequence_trial import try_sequence_rubric
from authoring.engine.editor.diff import Difference
from authoring.engine.pins import Pin, PinCheck
from authoring.models import Draft
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence
from scoring.engine.any_rubric import AnyRubric, AnyScorer
from scoring.engine.evaluation.metrics import Agreement
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.models import Item, RubricVersion


class Trial(Protocol):
    """A response's row is its place in `scores`. Two trials of one item have the same rows."""

    @property
    def rubric(self) -> AnyRubric: ...
    @property
    def scorer(self) -> AnyScorer: ...
    @property
    def agreement(self) -> Agreement: ...
    @property
    def scores(self) -> Sequence[Score | None]: ...
    @property
    def human_scores(self) -> Sequence[Score | None]: ...
    @property
    def warnings(self) -> list[str]: ...

    @property
    def errors(self) -> list[str]:
        """What keeps the rubric from being used on any item."""

    def as_scored(self) -> "Trial":
        """With the scores that publishing would store, where its own are a fairer guide to new responses."""

    def check_pins(self, pins: Sequence[Pin]) -> list[PinCheck]: ...

    def response(self, row: int) -> Any:
        """It has a `response_id`, a `key` and a `human` score."""

    def show(self, row: int) -> Shown | ShownSequence: ...

    def differences_from(self, old: Any) -> list[Difference]:
        """`old` is a trial of the same kind."""

    def reasons_for_change(self, old: Any, row: int) -> list[str]:
        """Why a response's score is not the one that it has in `old`."""


def try_rubric(item: Item, rubric: AnyRubric, pins: Sequence[Pin] = (), *, is_draft: bool = True) -> Trial:
    """Whatever part of the rubric cannot be used is left out, and the rest still works."""
    if isinstance(rubric, Rubric):
        return try_math_rubric(item, rubric, pins, is_draft=is_draft)
    return try_sequence_rubric(item, rubric, is_draft=is_draft)


def try_stored(source: Draft | RubricVersion, more_pins: Sequence[Pin] = ()) -> Trial:
    """Tries a version, or a draft as it would be published with its own pins and any more."""
    pins = [*source.pins, *more_pins] if isinstance(source, Draft) else []
    return try_rubric(source.item, source.any_rubric.without_blanks(), pins, is_draft=isinstance(source, Draft))
