"""Each student's scores and total."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.validation import BaseSerializer, query_of
from api.views.base import View
from gradebook.engine.platform_files import CanvasId
from gradebook.exports import GradebookFile, SendingOptions
from gradebook.roster import next_students
from gradebook.sheet import Sheet, SheetRow
from gradebook.views.sending import download
from scoring.db.queries import snapshot
from scoring.projects.access import Ability, project_access


class TotalsQuery(BaseSerializer):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    after = serializers.CharField(required=False, trim_whitespace=False, help_text="Follow `next`, which sets it.")
    student_id = serializers.CharField(required=False, help_text="For this student alone.")


class WeightedItemSerializer(BaseSerializer):
    id = serializers.IntegerField()
    key = serializers.CharField()
    weight = serializers.FloatField(help_text="0 for an item that does not count.")
    max_score = serializers.FloatField()


class StudentTotalSerializer(BaseSerializer):
    student_id = serializers.CharField()
    scores = serializers.DictField(
        child=serializers.FloatField(allow_null=True), help_text="By the item's key, before weighting."
    )
    total = serializers.FloatField(allow_null=True, help_text="The weighted sum of the scores that there are.")
    missing = serializers.IntegerField(help_text="How many items that count have no score.")
    provisional = serializers.IntegerField(help_text="How many scores that count may still change.")


class TotalsPageSerializer(BaseSerializer):
    items = WeightedItemSerializer(many=True)
    max_total = serializers.FloatField()
    released_at = serializers.DateTimeField(allow_null=True, help_text="If set, these are the released scores.")
    results = StudentTotalSerializer(many=True)
    next = serializers.URLField(allow_null=True)


@extend_schema(tags=["exports"])
class TotalsView(View):
    @extend_schema(
        operation_id="list_totals",
        summary="List each student's scores and total",
        parameters=[TotalsQuery],
        responses=TotalsPageSerializer,
    )
    def get(self, request: Request, project_id: int) -> Response:
        """Students come in the order of their ids."""
        access = project_access(request, project_id, Ability.EXPORT)
        query = query_of(request, TotalsQuery)
        limit = query["limit"]
        with snapshot():
            sheet = Sheet(access.project)
            if "student_id" in query:
                found = [query["student_id"]]
            else:
                found = next_students(sheet.items, limit + 1, beyond=query.get("after", ""))
            rows = sheet.rows(found[:limit])
        items = [
            {"id": column.item.pk, "key": column.item.key, "weight": column.factor, "max_score": column.max_score}
            for column in sheet.columns
        ]
        address = request.build_absolute_uri()
        return Response(
            {
                "items": items,
                "max_total": sheet.max_total,
                "released_at": sheet.release.created_at if sheet.release else None,
                "results": list(map(_student_data, rows)),
                "next": replace_query_param(address, "after", found[limit - 1]) if len(found) > limit else None,
            }
        )


def _student_data(row: SheetRow) -> dict[str, Any]:
    return {
        "student_id": row.student_id,
        "scores": {cell.column.item.key: cell.score for cell in row.cells},
        "total": row.total.points,
        "missing": row.total.missing,
        "provisional": row.provisional,
    }


class TotalsFileQuery(BaseSerializer):
    file = serializers.ChoiceField([kind.value for kind in GradebookFile], default=GradebookFile.CSV.value)
    title = serializers.CharField(max_length=200, required=False, help_text="The name of the column of grades.")
    with_incomplete = serializers.BooleanField(default=False, help_text="Send a total even if a score is missing.")
    canvas_id = serializers.ChoiceField([column.value for column in CanvasId], required=False)


@extend_schema(tags=["exports"])
class TotalsFileView(View):
    heavy_methods = ("GET",)

    @extend_schema(
        operation_id="export_totals",
        summary="Export the totals for a spreadsheet, Moodle or Canvas, or as QTI results",
        parameters=[TotalsFileQuery],
        responses={(200, kind.media_type.partition(";")[0]): OpenApiTypes.BINARY for kind in GradebookFile},
    )
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        access = project_access(request, project_id, Ability.EXPORT)
        query = query_of(request, TotalsFileQuery)
        canvas_id = CanvasId(query["canvas_id"]) if "canvas_id" in query else None
        options = SendingOptions(query.get("title", ""), query["with_incomplete"], canvas_id)
        return download(access, GradebookFile(query["file"]), options)
