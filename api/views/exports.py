from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.views.base import View
from scoring.views import exports

_TABLE = {(200, "text/csv"): OpenApiTypes.STR}


@extend_schema(tags=["exports"])
class ProjectExportView(View):
    heavy_methods = ("GET",)

    @extend_schema(operation_id="export_project", summary="Export a project's final scores", responses=_TABLE)
    def get(self, request: Request, project_id: int) -> HttpResponseBase:
        return exports.project_scores(request, project_id)


@extend_schema(tags=["exports"])
class ItemExportView(View):
    heavy_methods = ("GET",)

    @extend_schema(operation_id="export_item", summary="Export an item's final scores", responses=_TABLE)
    def get(self, request: Request, item_id: int) -> HttpResponseBase:
        return exports.item_scores(request, item_id)
