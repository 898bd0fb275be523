from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from api.validation import BaseSerializer, query_of
from api.views.base import View
from scoring.engine.tables.writing import Format
from scoring.views import exports

_TABLES = {(200, each.media_type.partition(";")[0]): OpenApiTypes.BINARY for each in Format}


class ExportQuery(BaseSerializer):
    format = serializers.ChoiceField([each.value for each in Format], default=Format.CSV.value)


def _format(request: Request) -> Format:
    return Format(query_of(request, ExportQuery)["format"])


@extend_schema(tags=["exports"], parameters=[ExportQuery])
class ProjectExportView(View):
    heavy_methods = ("GET",)

    @extend_schema(operation_id="export_project", summary="Export a project's final scores", responses=_TABLES)
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        return exports.project_scores(request, project_id, _format(request))


@extend_schema(tags=["exports"], parameters=[ExportQuery])
class ItemExportView(View):
    heavy_methods = ("GET",)

    @extend_schema(operation_id="export_item", summary="Export an item's final scores", responses=_TABLES)
    def get(self, request: Request, item_id: int) -> HttpResponseBase:
        return exports.item_scores(request, item_id, _format(request))
