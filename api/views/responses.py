from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from api.hidden_scores import hidden_from_caller
from api.paging import Paged, narrowed, page, page_of
from api.scores import (
    HIDDEN,
    FinalSerializer,
    ReasonsSerializer,
    ResultSerializer,
    ReviewSerializer,
    flags_field,
    score_status_of,
    stored_result,
)
from api.validation import BaseSerializer, LanguageTagField, NameField, body_of, query_of, whole_number
from api.views.base import PlainJsonRenderer, View
from api.views.delivery import DeliveredSerializer, PostedSerializer, deliver
from api.views.items import score_field, with_versions
from scoring.db.prepared import prepared
from scoring.db.queries import containing
from scoring.display.rating import attributes_for
from scoring.models import FinalScore, Item, Response
from scoring.models.items import FLAGGED, KEY_LENGTH
from scoring.projects.access import Ability, Access, item_access, project_access
from scoring.scores.delivery import DeliveryOutcome, Posted
from scoring.scores.machine import results_of, scorer_of
from scoring.scores.review_status import with_scores

_BY_SCORE = {"score": "final__score", "source": "final__source", "provisional": "final__is_provisional"}


class ResponseSerializer(BaseSerializer):
    id = serializers.IntegerField(help_text="Of this revision.")
    item = serializers.CharField()
    response_id = serializers.CharField()
    revision = serializers.IntegerField()
    is_current = serializers.BooleanField()
    student_id = serializers.CharField()
    text = serializers.CharField()
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    language = serializers.CharField()
    attributes = serializers.DictField(child=serializers.CharField())
    partition = serializers.ChoiceField(Response.Partition.values)
    cluster = serializers.IntegerField(allow_null=True, help_text="Its number, for those who may see clusters.")
    flags = flags_field()
    final = FinalSerializer(allow_null=True, help_text="Null where it is hidden from you, as for a blind check.")
    reasons = ReasonsSerializer(allow_null=True)
    review = ReviewSerializer(allow_null=True)


class ExplainedResponseSerializer(ResponseSerializer):
    machine = ResultSerializer(allow_null=True, help_text="By the rubric in use.")


class ResponseQuery(Paged):
    response_id = NameField(max_length=KEY_LENGTH, required=False)
    student_id = NameField(max_length=KEY_LENGTH, required=False)
    language = LanguageTagField(required=False)
    partition = serializers.ChoiceField(Response.Partition.values, required=False)
    search = NameField(max_length=200, required=False, help_text="In the text, ignoring case.")
    cluster = whole_number(1, required=False)
    score = score_field(required=False, help_text="The final one.")
    source = serializers.ChoiceField(FinalScore.Source.values, required=False)  # type: ignore[assignment]
    provisional = serializers.BooleanField(required=False)
    flagged = serializers.BooleanField(required=False)
    all_revisions = serializers.BooleanField(default=False)


def response_access(request: Request, response_id: int, ability: Ability) -> tuple[Response, Access]:
    item, access = item_access(request, get_object_or_404(Response, pk=response_id).item_id, ability)
    return get_object_or_404(_readable(item, access), pk=response_id), access


def refuse_ids(query: dict[str, Any], access: Access) -> None:
    """A filter would let a rater find out the ids that are kept from them."""
    if access.is_shielded and query.keys() & {"student_id", "response_id"}:
        raise PermissionDenied("Raters are not shown students' or responses' ids in this project.")


def _readable(item: Item, access: Access) -> QuerySet[Response]:
    return hidden_from_caller(item, access).mark(with_scores(access.responses(item)))


def _all_written(item: Item, access: Access, responses: Sequence[Response]) -> list[dict[str, Any]]:
    attributes = attributes_for(item, access, responses)
    return [_written(response, access) | {"attributes": attributes[response.pk]} for response in responses]


def _written(response: Response, access: Access) -> dict[str, Any]:
    plain = ("revision", "is_current", "text", "spans", "language", "partition")
    has_cluster = access.can(Ability.REVIEW) and response.is_current and hasattr(response, "estimate")
    return {
        "id": response.pk,
        "item": response.item.key,
        "response_id": access.name_of(response),
        "student_id": "" if access.is_shielded else response.student_id,
        **{name: getattr(response, name) for name in plain},
        "cluster": response.estimate.cluster if has_cluster else None,
        "flags": response.flag.split(),
        **(HIDDEN if vars(response)["is_hidden"] else score_status_of(response, response.item)),
        **({"reasons": None} if access.is_shielded else {}),  # They tell what the rubric found.
    }


@prepared
def _items_with_id(item_id: int) -> QuerySet[Item]:
    return with_versions(Item.objects.filter(pk=item_id))


class ResponsesView(View):
    renderer_classes = [PlainJsonRenderer]
    delivery_methods = ("POST",)

    @extend_schema(
        operation_id="deliver_response",
        summary="Post one response, and get its score",
        tags=["delivery"],
        request=PostedSerializer,
        responses={200: DeliveredSerializer, 201: DeliveredSerializer},
        examples=[OpenApiExample("Math", {"response_id": "r1", "text": "2 x 16 = 32, so 48"}, request_only=True)],
    )
    def post(self, request: Request, item_id: int) -> Reply:
        """201 if it was stored, as new or as a revision. Posting it again is safe, and gives 200."""
        if not (item := next(iter(_items_with_id(item_id)), None)):
            raise Http404
        access = project_access(request, item.project_id, Ability.IMPORT)
        item.project = access.project
        [written] = deliver(access, [Posted(item=item, **body_of(request, PostedSerializer))])
        return Reply(written, 201 if written["outcome"] in (DeliveryOutcome.CREATED, DeliveryOutcome.REVISED) else 200)

    @extend_schema(
        operation_id="list_responses",
        summary="List an item's responses",
        tags=["responses"],
        parameters=[ResponseQuery],
        responses=page_of(ResponseSerializer),
    )
    def get(self, request: Request, item_id: int) -> Reply:
        """An author gets none that is held out."""
        item, access = item_access(request, item_id, Ability.BROWSE)
        query = query_of(request, ResponseQuery)
        if "cluster" in query and not access.can(Ability.REVIEW):
            raise PermissionDenied("Your role in this project does not allow you to see clusters.")
        refuse_ids(query, access)
        plain = {name: name for name in ("student_id", "language", "partition")}
        more = {"response_id": "key", "cluster": "estimate__cluster"}
        responses = narrowed(_readable(item, access), query, **plain, **more, **_BY_SCORE)
        conditions = Q() if query["all_revisions"] else Q(is_current=True)
        if "search" in query:
            conditions &= containing(query["search"])
        if query.keys() & _BY_SCORE.keys():
            conditions &= Q(is_hidden=False)  # Or the filter would tell what the field hides.
        if "flagged" in query:
            conditions &= FLAGGED if query["flagged"] else ~FLAGGED
        return page(request, query, responses.filter(conditions), partial(_all_written, item, access))


@extend_schema(tags=["responses"])
class ResponseView(View):
    @extend_schema(
        operation_id="get_response",
        summary="Get a response, with its explanation",
        responses=ExplainedResponseSerializer,
    )
    def get(self, request: Request, response_id: int) -> Reply:
        response, access = response_access(request, response_id, Ability.BROWSE)
        [written] = _all_written(response.item, access, [response])
        machine = response.final.machine
        if not machine or written["final"] is None or access.is_shielded:
            return Reply(written | {"machine": None})
        again = next(results_of(scorer_of(machine.version), [response]))
        return Reply(written | {"machine": stored_result(machine, again.as_data())})
