"""Published versions, publishing, and trying a rubric without storing anything."""

from dataclasses import asdict

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import Conflict, refusal, refusing
from api.paging import Paged, page, page_of
from api.scores import ResultSerializer, tried_result
from api.validation import BaseSerializer, NameField, body_of, query_of, whole_number
from api.views.base import View
from api.views.delivery import AnswerSerializer, check_batch_size
from api.views.drafts import RubricField
from authoring.drafts.drafts import StaleDraftError, draft_access
from authoring.drafts.publish import UnconfirmedError, publish_draft
from authoring.editor.trial import Trial, try_rubric, try_stored
from scoring.engine.any_rubric import AnyRubric
from scoring.models import Item, RubricVersion
from scoring.projects.access import Ability, item_access
from scoring.scores.delivery import Posted, as_response
from scoring.scores.machine import results_of, scorer_of
from scoring.scores.publish import check_kind


class ListedVersionSerializer(BaseSerializer):
    number = serializers.IntegerField()
    digest = serializers.CharField()
    note = serializers.CharField()
    in_use = serializers.SerializerMethodField(help_text="A version takes over once it has scored every response.")
    created_by = serializers.CharField(source="created_by.username")
    created_at = serializers.DateTimeField()

    def get_in_use(self, version: RubricVersion) -> bool:
        return version.item.version_id == version.pk


class VersionSerializer(ListedVersionSerializer):
    rubric = RubricField(source="content")


class PublishingSerializer(BaseSerializer):
    revision = whole_number(1, help_text="Of the draft, as you saw it.")
    note = NameField(max_length=200, allow_blank=True, default="")
    drop_pins = serializers.BooleanField(default=False, help_text="Drop the latest version's pins that it lacks.")
    despite_pins = serializers.BooleanField(default=False, help_text="Publish although pins fail.")
    take_back = serializers.BooleanField(
        default=False, help_text="Publish although that takes back changes of versions after the draft's base."
    )
    replace_stimulus = serializers.BooleanField(
        default=False, help_text="Publish although that replaces a stimulus of the item."
    )


class PublishedSerializer(VersionSerializer):
    warnings = serializers.SerializerMethodField(help_text="Such as of a trait that no rule earns.")

    def get_warnings(self, version: RubricVersion) -> list[str]:
        return try_stored(version).warnings


class PreviewSerializer(BaseSerializer):
    rubric = RubricField(required=False, help_text="By default, the one in use.")
    responses = serializers.ListField(child=AnswerSerializer(), required=False)


class AgreementSerializer(BaseSerializer):
    n = serializers.IntegerField()
    unscored = serializers.IntegerField()
    accuracy = serializers.FloatField(allow_null=True)
    uar = serializers.FloatField(allow_null=True)
    kappa = serializers.FloatField(allow_null=True)
    qwk = serializers.FloatField(allow_null=True)
    r = serializers.FloatField(allow_null=True)
    smd = serializers.FloatField(allow_null=True)


class PreviewedSerializer(BaseSerializer):
    results = ResultSerializer(many=True)
    agreement = AgreementSerializer(
        allow_null=True, help_text="Of a `rubric` that you gave, with the human scores of the development responses."
    )


@extend_schema(tags=["rubrics"])
class VersionsView(View):
    @extend_schema(
        operation_id="list_versions",
        summary="List an item's published rubrics",
        parameters=[Paged],
        responses=page_of(ListedVersionSerializer),
    )
    def get(self, request: Request, item_id: int) -> Response:
        versions = (
            item_access(request, item_id, Ability.ENTER)[0].versions.select_related("created_by").defer("content")
        )
        return page(request, query_of(request, Paged), versions, ListedVersionSerializer)


@extend_schema(tags=["rubrics"])
class VersionView(View):
    @extend_schema(operation_id="get_version", summary="Get a published rubric", responses=VersionSerializer)
    def get(self, request: Request, item_id: int, number: int) -> Response:
        item, _ = item_access(request, item_id, Ability.AUTHOR)
        return Response(VersionSerializer(get_object_or_404(item.versions, number=number)).data)


@extend_schema(tags=["rubrics"])
class PublishView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="publish_draft",
        summary="Publish a draft as the item's next version",
        request=PublishingSerializer,
        responses={201: PublishedSerializer},
    )
    def post(self, request: Request, draft_id: int) -> Response:
        """It starts a scoring job, and is `in_use` when that is done."""
        draft, access = draft_access(request, draft_id)
        asked = body_of(request, PublishingSerializer)
        try:
            version = publish_draft(draft=draft, user=access.user, **asked)
        except StaleDraftError as error:
            message = f"{draft.updated_by} has changed the draft. It is at {draft.revision}."
            raise Conflict({"revision": message}) from error
        except UnconfirmedError as error:
            raise refusal(error.confirmation, *error.problems) from error
        return Response(PublishedSerializer(version).data, 201)


def _tried(item: Item, rubric: AnyRubric) -> Trial:
    """As it would score once published."""
    with refusing("rubric"):
        check_kind(rubric, item)
    trial = try_rubric(item, rubric)
    if trial.errors:
        raise refusal("rubric", *trial.errors)
    return trial


@extend_schema(tags=["rubrics"])
class PreviewView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="preview",
        summary="Try a rubric or some responses, and store nothing",
        request=PreviewSerializer,
        responses=PreviewedSerializer,
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, _ = item_access(request, item_id, Ability.AUTHOR)
        check_batch_size(request)
        asked = body_of(request, PreviewSerializer)
        if "rubric" in asked:
            trial = _tried(item, asked["rubric"])
            scorer, number, agreement = trial.scorer, None, AgreementSerializer(asdict(trial.agreement)).data
        elif item.version:
            scorer, number, agreement = scorer_of(item.version), item.version.number, None
        else:
            raise refusal("rubric", "The item has no rubric in use, so give one.")
        responses = [as_response(Posted(item=item, key="", **row)) for row in asked.get("responses", [])]
        results = [tried_result(result, number) for result in results_of(scorer, responses)]
        return Response({"results": results, "agreement": agreement})
