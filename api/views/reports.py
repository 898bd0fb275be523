from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import refusal
from api.validation import BaseSerializer, ScoreField, query_of
from api.views.base import View
from api.views.rubrics import AgreementSerializer
from scoring.engine.evaluation.checks import CheckOutcome, Profile
from scoring.engine.evaluation.printing import as_data
from scoring.projects.access import Ability, item_access
from scoring.reports.forms import OptionsForm
from scoring.reports.report import build_report

_OUTCOMES = [outcome.value for outcome in CheckOutcome]
_PROFILES = [profile.value for profile in Profile]


class CheckSerializer(BaseSerializer):
    key = serializers.CharField()
    claim = serializers.CharField()
    outcome = serializers.ChoiceField(_OUTCOMES)
    value = serializers.FloatField(allow_null=True)
    needs = serializers.CharField()
    is_close = serializers.BooleanField()
    advice = serializers.CharField()


class VerdictSerializer(BaseSerializer):
    profile = serializers.ChoiceField(_PROFILES)
    outcome = serializers.ChoiceField(_OUTCOMES)
    checks = CheckSerializer(many=True)


class CellSerializer(BaseSerializer):
    human = ScoreField()
    machine = ScoreField(allow_null=True)
    count = serializers.IntegerField()


class ReportSerializer(AgreementSerializer):
    """It has every key of `mpt evaluate --json`. These are the main ones."""

    rubric_version = serializers.IntegerField()
    opened = serializers.IntegerField(help_text="Held-out responses that someone has opened from a report.")
    human_qwk = serializers.FloatField(allow_null=True)
    prmse = serializers.FloatField(allow_null=True)
    intervals = serializers.DictField(
        child=serializers.ListField(child=serializers.FloatField(), allow_null=True), help_text="95%, by metric."
    )
    confusion = CellSerializer(many=True)
    traits = serializers.DictField(child=AgreementSerializer())
    subgroups = serializers.DictField(child=serializers.DictField(), help_text="By column.")
    verdict = VerdictSerializer()
    warnings = serializers.ListField(child=serializers.CharField())


class ReportQuery(BaseSerializer):
    profile = serializers.ChoiceField(_PROFILES, required=False, help_text="By default, the project's.")
    by = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False), required=False, help_text="Attributes that name subgroups."
    )


@extend_schema(tags=["reports"])
class ReportView(View):
    heavy_methods = ("GET",)

    @extend_schema(
        operation_id="get_report",
        summary="Evaluate a version on the held-out responses",
        parameters=[ReportQuery],
        responses=ReportSerializer,
    )
    def get(self, request: Request, item_id: int, number: int) -> Response:
        """It holds figures, and no response."""
        item, _ = item_access(request, item_id, Ability.VIEW)
        version = get_object_or_404(item.versions, number=number)
        query_of(request, ReportQuery)
        form = OptionsForm(request.query_params, item)
        if not form.is_valid():
            raise refusal("by", f"The attributes that can name subgroups are: {', '.join(form.columns) or 'none'}.")
        report = build_report(item=item, version=version, options=form.options())
        figures = as_data(report.evaluation, with_raters=True)
        return Response({"rubric_version": number, "opened": report.exposure.opened, **figures})
