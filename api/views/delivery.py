"""What a test-delivery system uses: posting responses, and fetching the final scores that changed."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.validators import ProhibitNullCharactersValidator
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.validators import ProhibitSurrogateCharactersValidator

from api.errors import REFUSED, Conflict, TooLarge, refusal
from api.feed import CURSOR_PATTERN, changes_since
from api.hidden_scores import hidden_responses
from api.models import Change
from api.paging import Limited
from api.scores import (
    HIDDEN,
    FinalSerializer,
    ReasonsSerializer,
    ResultSerializer,
    ReviewSerializer,
    code_field,
    score_status_of,
    stored_result,
)
from api.validation import (
    LARGEST_INTEGER,
    BaseSerializer,
    LanguageTagField,
    NameField,
    ScoreField,
    body_of,
    query_of,
    whole_number,
)
from api.views.base import PlainJsonRenderer, View
from api.views.items import with_versions
from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.models import FinalScore
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, Access, project_access
from scoring.scores.delivery import ClashError, Delivered, DeliveryOutcome, Posted, deliver_responses

_MOST_SPANS = 1000
_MOST_ATTRIBUTES = 100
_LONGEST_ATTRIBUTE = 2000
_CHARACTER_CHECKS = (ProhibitNullCharactersValidator, ProhibitSurrogateCharactersValidator)


class AnswerSerializer(BaseSerializer):
    """All that a score depends on."""

    text = serializers.CharField(
        allow_blank=True,
        trim_whitespace=False,
        required=False,
        help_text="As the student gave it: prose with MathML or LaTeX, or actions. Needed unless there are `spans`.",
    )
    spans = serializers.ListField(
        child=serializers.ListField(child=whole_number(), min_length=2, max_length=2),
        max_length=_MOST_SPANS,
        required=False,
        help_text="Of a highlight: pairs of code points of the stimulus, each end exclusive.",
    )
    language = LanguageTagField(required=False, help_text="By default that of the revision before, or else en.")
    attributes = serializers.DictField(
        child=serializers.CharField(max_length=_LONGEST_ATTRIBUTE, allow_blank=True, trim_whitespace=False),
        required=False,
        help_text="Such as a country or subgroup.",
    )

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():  # The parser has made these checks, at a fiftieth of the cost.
            field.validators = [check for check in field.validators if not isinstance(check, _CHARACTER_CHECKS)]
        return fields

    def validate_spans(self, spans: list[list[int]]) -> list[tuple[int, int]]:
        if any(start > end for start, end in spans):
            raise ValidationError("A span ends before it starts.", REFUSED)
        return [(start, end) for start, end in spans if start < end]  # A stray click marks nothing.

    def validate_attributes(self, attributes: dict[str, str]) -> dict[str, str]:
        if len(attributes) > _MOST_ATTRIBUTES or not all(
            name.strip() and len(name) <= KEY_LENGTH for name in attributes
        ):
            raise ValidationError(
                f"There may be {_MOST_ATTRIBUTES}, each with a name of 1 to {KEY_LENGTH} characters.", REFUSED
            )
        return {name: value for name, value in attributes.items() if value}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "text" not in attrs and "spans" not in attrs:
            raise refusal("text", 'Give the text or the spans. A blank response has the text "".')
        return attrs


class PostedSerializer(AnswerSerializer):
    response_id = NameField(source="key", max_length=KEY_LENGTH, help_text="Your own id for it, within the item.")
    student_id = NameField(max_length=KEY_LENGTH, allow_blank=True, required=False)
    revision = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_INTEGER // 2,
        required=False,
        help_text="Your own count. With it, a late retry cannot replace a later text.",
    )


class PostedToItemSerializer(PostedSerializer):
    item = NameField(max_length=KEY_LENGTH, help_text="The item's key.")


class BatchSerializer(BaseSerializer):
    responses = serializers.ListField(child=PostedToItemSerializer())


class DeliveredSerializer(ResultSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Of this revision. Null if it is held out from you.")
    item = serializers.CharField()
    response_id = serializers.CharField()
    revision = serializers.IntegerField(help_text="The current one.")
    outcome = serializers.ChoiceField([each.value for each in DeliveryOutcome])
    ignored = serializers.ListField(
        child=serializers.CharField(), help_text="Fields of an unchanged response that differ from the stored ones."
    )
    final = FinalSerializer(allow_null=True)
    reasons = ReasonsSerializer(allow_null=True)
    review = ReviewSerializer(allow_null=True)


class DeliveredBatchSerializer(BaseSerializer):
    results = DeliveredSerializer(many=True, help_text="In the order posted.")


class ChangeSerializer(BaseSerializer):
    id = serializers.IntegerField(source="response_id", allow_null=True, help_text="Of the revision, unless deleted.")
    item = serializers.CharField(source="item_key")
    original_id = serializers.IntegerField(
        allow_null=True, help_text="The same as `id`, but it stays after a deletion."
    )
    response_id = serializers.CharField(source="key", help_text="Empty if it would give a deleted student away.")
    revision = serializers.IntegerField()
    student_id = serializers.CharField()
    status = serializers.ChoiceField(Change.Status.values)
    score = ScoreField(allow_null=True)
    code = code_field(allow_null=True)
    source = serializers.ChoiceField(FinalScore.Source.values)  # type: ignore[assignment]
    provisional = serializers.BooleanField(source="is_provisional")
    changed_at = serializers.DateTimeField()

    def to_representation(self, instance: Change) -> dict[str, Any]:
        return super().to_representation(instance) | {"code": instance.code or None}


class ChangesSerializer(BaseSerializer):
    results = ChangeSerializer(many=True)
    cursor = serializers.CharField(help_text="Keep it for the next call, once the results are safe with you.")
    has_more = serializers.BooleanField(help_text="Whether to call again at once.")


class ChangesQuery(Limited):
    cursor = serializers.RegexField(
        CURSOR_PATTERN,
        required=False,
        trim_whitespace=False,
        help_text="From the last call. Without it, from the start.",
    )


def check_batch_size(request: Request) -> None:
    """Before its rows are checked, which takes far longer."""
    rows = request.data.get("responses") if isinstance(request.data, dict) else None
    if isinstance(rows, list) and len(rows) > settings.MPT_API_MAX_BATCH:
        raise TooLarge({"responses": f"There may be {settings.MPT_API_MAX_BATCH:,} at a time."})


def deliver(access: Access, posted: Sequence[Posted], path: str = "") -> list[dict[str, Any]]:
    """`path` leads to a response in the body, with {} for its place."""
    try:
        delivered = deliver_responses(user=access.user, posted=posted)
    except ClashError as error:
        raise Conflict({path.format(error.place) + error.name: str(error)}) from error
    readable = {each.response.pk for each in delivered}
    if not access.can(Ability.REVIEW):
        ids, readable = readable, set()
        for item in {each.item for each in posted}:
            own = access.responses(item).filter(pk__in=ids).exclude(hidden_responses(item, access))
            readable.update(own.values_list("pk", flat=True))
    return [_written(*pair, pair[1].response.pk in readable) for pair in zip(posted, delivered, strict=True)]


def _written(posted: Posted, delivered: Delivered, is_readable: bool) -> dict[str, Any]:
    """Of a response that is held out from the caller, they learn only what the rubric makes of what they sent."""
    outcome, response, explanation, ignored = delivered
    status = score_status_of(response, posted.item) if is_readable else HIDDEN
    rubric_result = stored_result(response.final.machine if explanation else None, explanation)
    if status["reasons"] and status["reasons"]["overrules_rubric"]:
        rubric_result["feedback"] = ""  # Senders show it to the student.
    return {
        "id": response.pk if is_readable else None,
        "item": posted.item.key,
        "response_id": response.key,
        "revision": response.revision,
        "outcome": outcome.value,
        "ignored": ignored,
        **rubric_result,
        **status,
    }


_BATCH = {"responses": [{"item": "pizza", "response_id": "r1", "student_id": "s1", "text": "2 x 16 = 32, so 48"}]}


@extend_schema(tags=["delivery"])
class BatchView(View):
    renderer_classes = [PlainJsonRenderer]
    delivery_methods = ("POST",)

    @extend_schema(
        operation_id="deliver_batch",
        summary="Post responses to any of a project's items, and get their scores",
        request=BatchSerializer,
        responses=DeliveredBatchSerializer,
        examples=[OpenApiExample("One response", _BATCH, request_only=True)],
    )
    def post(self, request: Request, project_id: int) -> Response:
        """All are stored, or none. Posting them again is safe."""
        access = project_access(request, project_id, Ability.IMPORT)
        check_batch_size(request)
        rows = body_of(request, BatchSerializer)["responses"]
        items = {
            item.key: item for item in with_versions(access.project.items.filter(key__in={r["item"] for r in rows}))
        }
        unknown = {
            f"responses.{place}.item": f'The project has no item "{shortened(row["item"])}".'
            for place, row in enumerate(rows)
            if row["item"] not in items
        }
        if unknown:
            raise ValidationError(unknown, REFUSED)
        posted = [Posted(**row | {"item": items[row["item"]]}) for row in rows]
        return Response({"results": deliver(access, posted, "responses.{}.")})


@extend_schema(tags=["delivery"])
class ChangesView(View):
    delivery_methods = ("GET",)

    @extend_schema(
        operation_id="list_score_changes",
        summary="Fetch the final scores that changed since your last call",
        parameters=[ChangesQuery],
        responses=ChangesSerializer,
    )
    def get(self, request: Request, project_id: int) -> Response:
        """Apply them in order, by `item` and `response_id`. None is ever missed, and one may come twice."""
        project = project_access(request, project_id, Ability.EXPORT).project
        try:
            changes = changes_since(project=project, **query_of(request, ChangesQuery))
        except InputError as error:
            raise refusal("cursor", *error.problems) from error
        return Response(ChangesSerializer(changes).data)
