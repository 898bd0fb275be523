"""Pages go by id, so that the last costs no more than the first, and new rows shift nothing."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from django.db.models import BigIntegerField, Model, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.validation import BaseSerializer

Row = TypeVar("Row", bound=Model)


class Limited(BaseSerializer):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)


class Paged(Limited):
    after = serializers.IntegerField(
        min_value=0, max_value=BigIntegerField.MAX_BIGINT, default=0, help_text="Follow `next`, which sets it."
    )


@cache
def page_of(row: type[BaseSerializer]) -> type[BaseSerializer]:
    """For the schema."""
    fields = {"results": row(many=True), "next": serializers.URLField(allow_null=True)}
    return type(f"{row.__name__.removesuffix('Serializer')}Page", (BaseSerializer,), fields)


def narrowed(rows: QuerySet[Row], query: Mapping[str, Any], **lookups: str) -> QuerySet[Row]:
    """`lookups` has the model's name for each parameter."""
    return rows.filter(**{lookup: query[name] for name, lookup in lookups.items() if name in query})


def page(
    request: Request,
    query: Mapping[str, Any],
    rows: QuerySet[Row],
    show: type[BaseSerializer] | Callable[[list[Row]], Any],
) -> Response:
    limit = query["limit"]
    found = list(rows.filter(pk__gt=query["after"]).order_by("pk")[: limit + 1])
    shown, following = found[:limit], None
    if len(found) > limit:
        following = replace_query_param(request.build_absolute_uri(), "after", shown[-1].pk)
    results = show(shown, many=True).data if isinstance(show, type) else show(shown)
    return Response({"results": results, "next": following})
