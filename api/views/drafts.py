"""Drafts. The editor saves through these routes too."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import Conflict, refusing
from api.paging import Paged, page, page_of
from api.validation import BaseSerializer, query_of
from api.views.base import EditorView
from authoring.drafts.drafts import (
    StaleDraftError,
    create_draft,
    discard_draft,
    draft_access,
    draft_as_data,
    save_draft,
)
from authoring.engine.pins import parse_pins
from authoring.models import Draft
from scoring.engine.any_rubric import parse_any_rubric
from scoring.projects.access import Ability, item_access


@extend_schema_field({"type": "object", "additionalProperties": {}, "description": "In the format of a rubric file."})
class RubricField(serializers.JSONField):
    """A rubric in the file format. Its rules may be unfinished."""

    def to_internal_value(self, data: Any) -> Any:
        with refusing():
            return parse_any_rubric(data)


@extend_schema_field({"type": "array", "items": {"type": "object", "additionalProperties": {}}})
class PinsField(serializers.JSONField):
    def to_internal_value(self, data: Any) -> Any:
        with refusing():
            return parse_pins(data)


class NewDraftSerializer(serializers.Serializer[Draft]):
    name = serializers.CharField(max_length=200)
    rubric = RubricField()
    pins = PinsField(
        required=False,
        help_text="Each has a text, a language, the traits that it should earn or miss by name, and its total score.",
    )
    base_version = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="The number of the version that it was begun from, or 0 for none. By default, the latest.",
    )


class DraftSerializer(NewDraftSerializer):
    base_version = serializers.IntegerField(
        read_only=True, help_text="The number of the last version that it takes into account, or 0 for none."
    )
    id = serializers.IntegerField(read_only=True)
    url = serializers.CharField(read_only=True, help_text="Of the editor's page.")
    revision = serializers.IntegerField(
        min_value=1, max_value=2**31 - 2, help_text="When saving, the revision that was edited."
    )


class ListedDraftSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    revision = serializers.IntegerField()
    updated_by = serializers.CharField(source="updated_by.username")
    updated_at = serializers.DateTimeField()


@extend_schema(tags=["rubrics"])
class ItemDraftsView(EditorView):
    @extend_schema(
        operation_id="list_drafts",
        summary="List an item's drafts",
        parameters=[Paged],
        responses=page_of(ListedDraftSerializer),
    )
    def get(self, request: Request, item_id: int) -> Response:
        item, _ = item_access(request, item_id, Ability.AUTHOR)
        own = item.drafts.select_related("updated_by").defer("content", "pinned")
        return page(request, query_of(request, Paged), own, ListedDraftSerializer)

    @extend_schema(
        operation_id="create_draft",
        summary="Make a draft",
        request=NewDraftSerializer,
        responses={201: DraftSerializer},
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.AUTHOR)
        new = self.body(NewDraftSerializer)
        with refusing("rubric"):
            return Response(draft_as_data(create_draft(item=item, user=access.user, **new)), 201)


@extend_schema(tags=["rubrics"])
class DraftView(EditorView):
    @extend_schema(operation_id="get_draft", summary="Get a draft", responses=DraftSerializer)
    def get(self, request: Request, draft_id: int) -> Response:
        return Response(draft_as_data(draft_access(request, draft_id)[0]))

    @extend_schema(
        operation_id="save_draft",
        summary="Save a draft, unless someone else has since",
        request=DraftSerializer,
        responses={200: DraftSerializer, 409: OpenApiResponse(description="A later revision exists.")},
    )
    def put(self, request: Request, draft_id: int) -> Response:
        draft, access = draft_access(request, draft_id)
        changes = self.body(DraftSerializer)
        try:
            with refusing("rubric"):
                return Response(draft_as_data(save_draft(draft=draft, user=access.user, **changes)))
        except StaleDraftError as error:
            raise Conflict(str(error)) from error

    @extend_schema(operation_id="delete_draft", summary="Delete a draft", responses={204: None})
    def delete(self, request: Request, draft_id: int) -> Response:
        draft, access = draft_access(request, draft_id)
        discard_draft(draft=draft, user=access.user)
        return Response(status=204)
