"""Drafts from model answers."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.validation import BaseSerializer
from api.views.base import EditorView
from api.views.drafts import DraftSerializer
from authoring.drafts.drafts import draft_as_data
from authoring.drafts.model_answers import draft_from_model_answers
from scoring.projects.access import Ability, item_access


class DraftedSerializer(BaseSerializer):
    draft = DraftSerializer()
    warnings = serializers.ListField(child=serializers.CharField(), help_text="What its author should look into.")


@extend_schema(tags=["rubrics"])
class DraftFromModelAnswersView(EditorView):
    @extend_schema(
        operation_id="draft_from_model_answers",
        summary="Draft a rubric from the item's model answers",
        request=None,
        responses={201: DraftedSerializer},
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.AUTHOR)
        draft, warnings = draft_from_model_answers(item=item, user=access.user)
        return Response({"draft": draft_as_data(draft), "warnings": warnings}, 201)
