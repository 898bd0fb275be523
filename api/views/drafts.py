"""The routes that the editor saves through, opened to tokens."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from api.authentication import is_from_editor
from api.paging import Paged, page, page_of
from api.validation import BaseSerializer, check_types, query_of
from api.views.base import View
from authoring import api as drafts
from authoring import labels_api as labels
from authoring.drafts.drafts import draft_access
from scoring.projects.access import Ability, item_access


class ListedDraftSerializer(BaseSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    revision = serializers.IntegerField()
    updated_by = serializers.CharField(source="updated_by.username")
    updated_at = serializers.DateTimeField()


class EditorView(View):
    """Holds a caller with a token to the same strict bodies as any other route does."""

    serves_editor = True
    takes: type[serializers.Serializer[Any]]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if is_from_editor(request):
            request.parsers = [JSONParser()]
        super().initial(request, *args, **kwargs)
        if request.method in {"POST", "PUT"} & {*self.allowed_methods} and not is_from_editor(request):
            check_types(self.takes(), request.data)


@extend_schema(tags=["rubrics"])
@extend_schema_view(post=extend_schema(operation_id="create_draft", summary="Make a draft"))
class ItemDraftsView(EditorView, drafts.ItemDraftsView):
    takes = drafts.NewDraftSerializer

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


@extend_schema(tags=["rubrics"])
@extend_schema_view(
    get=extend_schema(operation_id="get_draft", summary="Get a draft"),
    put=extend_schema(operation_id="save_draft", summary="Save a draft, unless someone else has since"),
)
class DraftView(EditorView, drafts.DraftView):
    takes = drafts.DraftSerializer

    @extend_schema(operation_id="delete_draft", summary="Delete a draft", responses={204: None})
    def delete(self, request: Request, draft_id: int) -> Response:
        draft_access(request, draft_id)[0].delete()
        return Response(status=204)


@extend_schema(tags=["ratings"])
@extend_schema_view(
    post=extend_schema(operation_id="correct_score", summary="As an author, correct a human score"),
    delete=extend_schema(operation_id="undo_correction", summary="Undo your correction"),
)
class CorrectionView(EditorView, labels.CorrectionView):
    takes = labels.CorrectionSerializer


@extend_schema(tags=["ratings"])
@extend_schema_view(
    post=extend_schema(operation_id="refer_response", summary="As an author, send a response to the raters"),
    delete=extend_schema(operation_id="withdraw_referral", summary="Withdraw that request"),
)
class ReferralView(EditorView, labels.ReferralView):
    takes = labels.ReferralSerializer
