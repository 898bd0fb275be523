"""How the API writes scores. Replies of a thousand responses are common, so these are plain functions."""

from typing import Any, TypedDict

from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.validation import BaseSerializer, ScoreField
from scoring.engine.any_rubric import AnyResult
from scoring.engine.explanation_data import ExplanationPayload, text_alone
from scoring.engine.flags import Flag
from scoring.engine.scorer import ENGINE_VERSION
from scoring.feedback.reasons import reasons_of
from scoring.models import Code, FinalScore, Item, MachineScore, Response
from scoring.scores.review_status import ReviewStatus, review_status_of


def flags_field() -> serializers.ListField:
    """Not a list of choices, since a later release may add flags."""
    meanings = "\n".join(f"* `{flag.value}`: {flag.description}." for flag in Flag)
    return serializers.ListField(child=serializers.CharField(), help_text=f"Why a person should look:\n\n{meanings}")


def code_field(**options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(Code.values, help_text="A condition, in place of a score.", **options)


def _with_plain_numbers(schema: Any) -> Any:
    """A score's type becomes "one of integer and number", which a whole score would fail by being both."""
    if isinstance(schema, list):
        return list(map(_with_plain_numbers, schema))
    if not isinstance(schema, dict):
        return schema
    if [choice.get("type") for choice in schema.get("oneOf", ())] == ["integer", "number"]:
        return {key: value for key, value in schema.items() if key != "oneOf"} | {"type": "number"}
    return {key: _with_plain_numbers(value) for key, value in schema.items()}


_EXPLANATION_SCHEMA = _with_plain_numbers(resolve_type_hint(ExplanationPayload))  # type: ignore[no-untyped-call]


@extend_schema_field(_EXPLANATION_SCHEMA, component_name="Explanation")
class ExplanationField(serializers.JSONField):
    pass


class ResultSerializer(BaseSerializer):
    """What a rubric made of a response."""

    score = ScoreField(allow_null=True, help_text="Null after a failure, or if credit is withheld. `flags` says why.")
    traits = serializers.DictField(child=serializers.IntegerField(), help_text="1 if earned and 0 if not, by name.")
    flags = flags_field()
    feedback = serializers.CharField(help_text="For the student.")
    explanation = ExplanationField()
    rubric_version = serializers.IntegerField(allow_null=True)
    engine_version = serializers.IntegerField()


class FinalSerializer(BaseSerializer):
    """The score that an export would give now."""

    score = ScoreField(allow_null=True)
    code = code_field(allow_null=True)
    source = serializers.ChoiceField(FinalScore.Source.values)  # type: ignore[assignment]
    provisional = serializers.BooleanField()


class ReasonsSerializer(BaseSerializer):
    """What goes with the final score, whoever gave it."""

    overrules_rubric = serializers.BooleanField(help_text="If so, the rubric's result is not the reason for it.")
    traits = serializers.ListField(
        child=serializers.CharField(), allow_null=True, help_text="Those earned. Null if nobody has said."
    )
    feedback = serializers.CharField(help_text="For the student, with the rater's comments that an owner passed.")


class ReviewSerializer(BaseSerializer):
    needed = serializers.BooleanField(
        allow_null=True,
        help_text="Whether it waits for a rater's decision on it or its cluster. Null: too early to say.",
    )
    reason = serializers.ChoiceField([each.value for each in ReviewStatus])


class ScoreStatus(TypedDict):
    final: dict[str, Any] | None
    reasons: dict[str, Any] | None
    review: dict[str, Any] | None


HIDDEN = ScoreStatus(final=None, reasons=None, review=None)


def score_status_of(response: Response, item: Item) -> ScoreStatus:
    final, status = response.final, review_status_of(response)
    score = {"score": final.score, "code": final.code or None, "source": final.source}
    reasons = reasons_of(final, item)
    return ScoreStatus(
        reasons={"overrules_rubric": reasons.is_overruled, "traits": reasons.earned, "feedback": reasons.feedback},
        final=score | {"provisional": final.is_provisional},
        review={"needed": status.needs_rater, "reason": status.value},
    )


def stored_result(machine: MachineScore | None, again: ExplanationPayload | None) -> dict[str, Any]:
    """Spans are not stored. They come from scoring it `again`, unless a newer engine then says something else."""
    text = machine.explanation if machine else ""
    payload = again if machine and again and again["text"] == text else text_alone(text)
    return {
        "score": machine.score if machine else None,
        "traits": machine.traits if machine else {},
        "flags": machine.flag.split() if machine else [],
        "feedback": machine.feedback if machine else "",
        "explanation": payload,
        "rubric_version": machine.version.number if machine else None,
        "engine_version": machine.engine_version if machine else ENGINE_VERSION,
    }


def tried_result(result: AnyResult, rubric_version: int | None) -> dict[str, Any]:
    return {
        "score": result.score,
        "traits": result.traits,
        "flags": result.flag.split(),
        "feedback": result.feedback,
        "explanation": result.as_data(),
        "rubric_version": rubric_version,
        "engine_version": ENGINE_VERSION,
    }
