"""What each field of an archive's rows may hold. An archive can come from anyone."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Optional
from uuid import UUID

from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, FiniteFloat, NonNegativeInt

from authoring.engine.pins import parse_pins
from mptsite.archives.contents import name_of
from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.evaluation.checks import Profile
from scoring.engine.points import STEPS, Points, Score
from scoring.engine.question_columns.grounds import Ground
from scoring.engine.second_opinion import SecondOpinion
from scoring.models import Item
from scoring.models.fields import ScoreField


def _passing(check: Callable[[Any], object]) -> Any:
    """It is stored as it came."""

    def checked(value: Any) -> Any:
        check(value)
        return value

    return Annotated[Any, AfterValidator(checked)]


def _checked_step(step: Score) -> Score:
    if step not in STEPS:
        raise ValueError("it must be 1, 0.5 or 0.25")
    return step


_SCORE = Annotated[Points, Field(ge=-32_768, le=32_767)]
_STEP = Annotated[Points, AfterValidator(_checked_step)]


class _ItemState(BaseModel, extra="forbid", strict=True):
    title: str
    kind: Item.Kind = Field(strict=False)
    min_score: Points
    max_score: Points
    step: _STEP = 1
    prompts: dict[str, str]
    stimuli: dict[str, str]
    model_answers: dict[str, list[str]] = {}
    guides: dict[str, str] = {}


class _ItemChange(BaseModel):
    before: _ItemState | None
    after: _ItemState


_LANGUAGE = Annotated[str, Field(pattern="^[A-Za-z0-9_-]*$")]
SHAPES: dict[str, Any] = {
    "scoring.import.attribute_names": list[str],
    "scoring.import.item_changes": dict[str, _passing(_ItemChange.model_validate)],  # type: ignore[misc]
    "scoring.project.unticked_columns": list[str],
    "scoring.item.column_choices": dict[str, bool],
    "scoring.item.column_grounds": dict[str, Literal[tuple(ground.value for ground in Ground)]],  # type: ignore[misc]
    "scoring.item.step": _STEP,
    "scoring.itemtext.model_answers": list[str],
    "scoring.response.spans": list[tuple[NonNegativeInt, NonNegativeInt]],
    "scoring.response.attributes": dict[str, str],
    "scoring.rubricversion.content": _passing(parse_any_rubric),
    "scoring.machinescore.explanation": str,
    "scoring.machinescore.traits": dict[str, bool | int],
    "scoring.rating.traits": list[str],
    "scoring.job.settings": dict[str, Any],
    "scoring.job.result": dict[str, Any],
    "scoring.opinionmodel.content": _passing(SecondOpinion.model_validate),
    "scoring.responseopinion.chances": list[tuple[Points, FiniteFloat]],
    "scoring.reportdefaults.profile": _passing(Profile),
    "scoring.reportdefaults.subgroups": list[str],
    "authoring.draft.content": _passing(parse_any_rubric),
    "authoring.draft.pinned": _passing(parse_pins),
    "authoring.versionpins.pinned": _passing(parse_pins),
    "clustering.cluster.similar": list[int],
    "clustering.survey.columns": list[str],
    "clustering.tie.neighbours": list[int],
    "clustering.note.effects": list[dict[str, str | Points]],
    "clustering.task.left_out": list[str],
    "clustering.task.seed_traits": list[str],
    "clustering.task.chances": list[tuple[Points, FiniteFloat]],
    "clustering.reviewplan.sample": list[int],
}
"""Every JSON field needs one. If it holds the ids of rows, it needs an entry in `relinking` too."""

_PLAIN: dict[str, Any] = {
    "CharField": str,
    "TextField": str,
    "BooleanField": bool,
    "FloatField": FiniteFloat,
    "DateTimeField": AwareDatetime,
    "UUIDField": UUID,
    "ForeignKey": int,
    "OneToOneField": int,
    **{
        name: Annotated[int, Field(ge=low, le=high)]
        for name, (low, high) in BaseDatabaseOperations.integer_field_ranges.items()
    },
}


def shape_of(field: "models.Field[Any, Any]") -> Any:
    """Raises `KeyError` for a field that archives cannot carry yet."""
    shape: Any
    if (name := f"{name_of(field.model)}.{field.name}") in SHAPES:
        shape = SHAPES[name]
    elif isinstance(field, ScoreField):
        shape = _SCORE
    elif field.choices:
        shape = Literal[(*(value for value, _ in field.flatchoices), *[""] * field.blank)]
    else:
        shape = _LANGUAGE if field.name == "language" else _PLAIN[field.get_internal_type()]
    return Optional[shape] if field.null else shape  # noqa: UP045 - Not every shape takes `|`.
