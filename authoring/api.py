"""The API that the editor saves through."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from authoring.drafts.drafts import StaleDraftError, create_draft, draft_access, save_draft
from authoring.engine.pins import parse_pins
from authoring.models import Draft
from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.errors import InputError
from scoring.engine.rubric import RubricFile
from scoring.projects.access import Ability, item_access


class Conflict(APIException):
    status_code = status.HTTP_409_CONFLICT


@contextmanager
def _as_invalid(field: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems = list(error.problems)
        raise serializers.ValidationError({field: problems} if field else problems, "refused") from error


@extend_schema_field({"type": "object", "additionalProperties": {}, "description": "In the format of a rubric file."})
class RubricField(serializers.JSONField):
    """A rubric in the file format. Its rules may be unfinished."""

    def get_attribute(self, instance: Any) -> Any:
        return instance.any_rubric if isinstance(instance, Draft) else super().get_attribute(instance)

    def to_internal_value(self, data: Any) -> Any:
        with _as_invalid():
            return parse_any_rubric(data)

    def to_representation(self, value: Any) -> Any:
        return value.to_data() if isinstance(value, RubricFile) else value


@extend_schema_field({"type": "array", "items": {"type": "object", "additionalProperties": {}}})
class PinsField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        with _as_invalid():
            return parse_pins(data)

    def to_representation(self, value: Any) -> Any:
        return [pin.model_dump() for pin in value]


class NewDraftSerializer(serializers.Serializer[Draft]):
    name = serializers.CharField(max_length=200)
    rubric = RubricField()
    pins = PinsField(
        required=False,
        help_text="Each has a text, a language, the traits that it should earn or miss by name, and its total score.",
    )


class DraftSerializer(NewDraftSerializer):
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Of the editor's page.")
    revision = serializers.IntegerField(
        min_value=1, max_value=2**31 - 2, help_text="When saving, the revision that was edited."
    )


class DraftView(APIView):
    @extend_schema(responses=DraftSerializer)
    def get(self, request: Request, draft_id: int) -> Response:
        return Response(DraftSerializer(draft_access(request, draft_id)[0]).data)

    @extend_schema(
        request=DraftSerializer,
        responses={200: DraftSerializer, 409: OpenApiResponse(description="A later revision exists.")},
    )
    def put(self, request: Request, draft_id: int) -> Response:
        draft, access = draft_access(request, draft_id)
        changes = DraftSerializer(data=request.data)
        changes.is_valid(raise_exception=True)
        try:
            with _as_invalid("rubric"):
                saved = save_draft(draft=draft, user=access.user, **changes.validated_data)
        except StaleDraftError as error:
            raise Conflict(str(error)) from error
        return Response(DraftSerializer(saved).data)


class ItemDraftsView(APIView):
    @extend_schema(request=NewDraftSerializer, responses={201: DraftSerializer})
    def post(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.AUTHOR)
        new = NewDraftSerializer(data=request.data)
        new.is_valid(raise_exception=True)
        with _as_invalid("rubric"):
            draft = create_draft(item=item, user=access.user, **new.validated_data)
        return Response(DraftSerializer(draft).data, status.HTTP_201_CREATED)
