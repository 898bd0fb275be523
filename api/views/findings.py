from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.paging import Paged, narrowed, page, page_of
from api.validation import BaseSerializer, NameField, body_of, query_of
from api.views.base import View
from api.views.jobs import JobSerializer
from clustering.engine.kinds import FindingKind
from clustering.languages.finding_actions import note_finding
from clustering.languages.job import start_survey
from clustering.models import Finding
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, Access, item_access, project_access

_KINDS = [kind.value for kind in FindingKind]
_CAUSES = ["", *Finding.Cause.values]


class FindingSerializer(BaseSerializer):
    id = serializers.IntegerField()
    item = serializers.CharField(source="item.key")
    kind = serializers.ChoiceField(_KINDS)
    column = serializers.CharField(help_text="The attribute that makes the groups. Empty for the language.")
    group = serializers.CharField()
    sentence = serializers.CharField()
    statistics = serializers.CharField()
    weight = serializers.FloatField(help_text="The heavier, the more it matters.")
    response = serializers.IntegerField(source="anchor_id", allow_null=True, help_text="One that it is about.")
    cause = serializers.ChoiceField(_CAUSES)
    is_current = serializers.BooleanField(help_text="Whether the latest survey still finds it.")
    is_resolved = serializers.BooleanField()


class NoteSerializer(BaseSerializer):
    deed = serializers.CharField()
    comment = serializers.CharField()
    created_by = serializers.CharField(source="created_by.username")
    created_at = serializers.DateTimeField()


class NotedFindingSerializer(FindingSerializer):
    notes = NoteSerializer(many=True)


class FindingChangesSerializer(BaseSerializer):
    comment = NameField(max_length=5000, allow_blank=True, required=False, help_text="It is added to the notes.")
    cause = serializers.ChoiceField(_CAUSES, required=False)
    is_resolved = serializers.BooleanField(required=False)


class FindingQuery(Paged):
    item = NameField(max_length=KEY_LENGTH, required=False, help_text="Its key.")
    kind = serializers.ChoiceField(_KINDS, required=False)
    is_current = serializers.BooleanField(required=False)
    is_resolved = serializers.BooleanField(required=False)


def _finding_access(request: Request, finding_id: int) -> tuple[Finding, Access]:
    finding = get_object_or_404(Finding, pk=finding_id)
    finding.item, access = item_access(request, finding.item_id, Ability.DEVELOP)
    return finding, access


def _with_notes(finding: Finding) -> Response:
    noted = Finding.objects.select_related("item").prefetch_related("notes__created_by")
    return Response(NotedFindingSerializer(get_object_or_404(noted, pk=finding.pk)).data)


@extend_schema(tags=["findings"])
class FindingsView(View):
    @extend_schema(
        operation_id="list_findings",
        summary="List what the surveys found across languages",
        parameters=[FindingQuery],
        responses=page_of(FindingSerializer),
    )
    def get(self, request: Request, project_id: int) -> Response:
        project = project_access(request, project_id, Ability.DEVELOP).project
        findings = Finding.objects.filter(item__project=project).select_related("item")
        query, plain = query_of(request, FindingQuery), {name: name for name in ("kind", "is_current", "is_resolved")}
        return page(request, query, narrowed(findings, query, item="item__key", **plain), FindingSerializer)


@extend_schema(tags=["findings"])
class FindingView(View):
    @extend_schema(operation_id="get_finding", summary="Get a finding", responses=NotedFindingSerializer)
    def get(self, request: Request, finding_id: int) -> Response:
        return _with_notes(_finding_access(request, finding_id)[0])

    @extend_schema(
        operation_id="note_finding",
        summary="Comment on a finding, give its cause, or resolve it",
        request=FindingChangesSerializer,
        responses=NotedFindingSerializer,
    )
    def patch(self, request: Request, finding_id: int) -> Response:
        finding, access = _finding_access(request, finding_id)
        note_finding(finding=finding, user=access.user, **body_of(request, FindingChangesSerializer))
        return _with_notes(finding)


@extend_schema(tags=["findings"])
class SurveyView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="survey_item",
        summary="Link an item's clusters across languages, and look for findings",
        request=None,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.DEVELOP)
        return Response(JobSerializer(start_survey(item=item, user=access.user)).data, 202)
