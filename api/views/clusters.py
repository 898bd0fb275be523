from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Case, Q, QuerySet, Value, When
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from api.errors import Conflict
from api.hidden_scores import hidden_from_caller
from api.paging import Paged, narrowed, page, page_of
from api.validation import BaseSerializer, LanguageTagField, ScoreField, body_of, query_of, whole_number
from api.views.base import View
from api.views.ratings import JudgementSerializer, RatingSerializer, human_score_in, written_rating
from clustering.clusters.decisions import decide_cluster, undo_decision
from clustering.engine.colours import Colour, Reason
from clustering.models import Cluster
from scoring.engine.errors import InputError
from scoring.models import Item
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.hidden import require_not_hidden

_COLOURS = [colour.value for colour in Colour]
_ASSESSED = ("colour", "reason", "score", "rank")


class RepresentativeSerializer(BaseSerializer):
    id = serializers.IntegerField()
    response_id = serializers.CharField(source="key")
    text = serializers.CharField()
    spans = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class ClusterSerializer(BaseSerializer):
    """Its colour, reason, score and rank are null where they are hidden from you, as for a blind check."""

    number = serializers.IntegerField()
    language = serializers.CharField()
    size = serializers.IntegerField()
    unrated = serializers.IntegerField(help_text="Members that no person has scored singly.")
    representative = RepresentativeSerializer()
    colour = serializers.ChoiceField(_COLOURS, allow_null=True)
    reason = serializers.ChoiceField([reason.value for reason in Reason], allow_null=True)
    score = ScoreField(allow_null=True, help_text="While yellow, the best guess.")
    rank = serializers.IntegerField(allow_null=True, help_text="While yellow: 1 is the most useful to rate next.")
    revision = serializers.IntegerField(help_text="A decision must name it.")
    merged_into = serializers.IntegerField(source="merged_into.number", allow_null=True)

    def to_representation(self, instance: Cluster) -> dict[str, Any]:
        written = super().to_representation(instance)
        written["representative"]["response_id"] = vars(instance)["representative_name"]
        if instance.colour == Colour.YELLOW and vars(instance)["hides_guess"]:
            written["score"] = None
        return written | dict.fromkeys(_ASSESSED if vars(instance)["is_hidden"] else ())


class SeenSerializer(BaseSerializer):
    revision = whole_number(help_text="Of the cluster, as you saw it. If it has changed since, nothing is done.")


class DecisionSerializer(JudgementSerializer, SeenSerializer):
    pass


class ClusterQuery(Paged):
    colour = serializers.ChoiceField(_COLOURS, required=False)
    language = LanguageTagField(required=False)
    min_size = whole_number(1, default=1)
    max_rank = whole_number(1, required=False, help_text="Gives the head of the raters' queue.")


def _in_languages(item: Item, access: Access) -> QuerySet[Cluster]:
    return item.clusters.filter(access.in_languages("language"))


def _readable(item: Item, access: Access) -> QuerySet[Cluster]:
    hidden = hidden_from_caller(item, access)
    withheld = Q(pk__in=hidden.cluster_ids)
    if access.is_shielded:  # The colour of a cluster that the computer settled tells its score.
        withheld |= ~Q(colour=Colour.YELLOW) & ~Q(reason__in=(Reason.DECIDED, Reason.RATED))
    clusters = _in_languages(item, access).select_related("representative", "merged_into")
    return clusters.annotate(
        is_hidden=Case(When(withheld, then=True), default=False),
        hides_guess=Value(hidden.has_guesses),
        representative_name=access.name_in("representative"),
    )


@contextmanager
def _as_conflict() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Conflict(str(error)) from error


@extend_schema(tags=["clusters"])
class ClustersView(View):
    @extend_schema(
        operation_id="list_clusters",
        summary="List an item's clusters",
        parameters=[ClusterQuery],
        responses=page_of(ClusterSerializer),
    )
    def get(self, request: Request, item_id: int) -> Reply:
        """For the members of one, list the item's responses with `cluster`."""
        item, access = item_access(request, item_id, Ability.REVIEW)
        query = query_of(request, ClusterQuery)
        lookups = {"colour": "colour", "language": "language", "min_size": "size__gte", "max_rank": "rank__lte"}
        clusters = narrowed(_readable(item, access), query, **lookups)
        if query.keys() & {"colour", "max_rank"}:
            clusters = clusters.filter(Q(is_hidden=False))
        return page(request, query, clusters, ClusterSerializer)


@extend_schema(tags=["clusters"])
class ClusterView(View):
    @extend_schema(operation_id="get_cluster", summary="Get a cluster", responses=ClusterSerializer)
    def get(self, request: Request, item_id: int, number: int) -> Reply:
        item, access = item_access(request, item_id, Ability.REVIEW)
        return Reply(ClusterSerializer(get_object_or_404(_readable(item, access), number=number)).data)


@extend_schema(tags=["clusters"])
class DecisionView(View):
    @extend_schema(
        operation_id="decide_cluster",
        summary="Score a whole cluster",
        request=DecisionSerializer,
        responses={201: RatingSerializer},
    )
    def post(self, request: Request, item_id: int, number: int) -> Reply:
        item, access = item_access(request, item_id, Ability.RATE_CHOSEN)
        cluster, body = (
            get_object_or_404(_in_languages(item, access), number=number),
            body_of(request, DecisionSerializer),
        )
        given = human_score_in(body, item)
        with _as_conflict():
            require_not_hidden(cluster.representative, access)
            rating = decide_cluster(cluster=cluster, revision=body["revision"], user=access.user, **given)
        return Reply(written_rating(rating, access), 201)


@extend_schema(tags=["clusters"])
class UndoDecisionView(View):
    @extend_schema(
        operation_id="undo_decision",
        summary="Undo a cluster's latest decision",
        request=SeenSerializer,
        responses=ClusterSerializer,
    )
    def post(self, request: Request, item_id: int, number: int) -> Reply:
        item, access = item_access(request, item_id, Ability.RATE_CHOSEN)
        cluster, body = get_object_or_404(_in_languages(item, access), number=number), body_of(request, SeenSerializer)
        with _as_conflict():
            require_not_hidden(cluster.representative, access)
            undo_decision(cluster=cluster, user=access.user, may_undo_others=access.can(Ability.MANAGE), **body)
        return Reply(ClusterSerializer(_readable(item, access).get(pk=cluster.pk)).data)
