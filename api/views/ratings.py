from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from api.errors import Conflict, refusal
from api.hidden_scores import hidden_responses
from api.paging import Paged, narrowed, page, page_of
from api.scores import code_field
from api.validation import BaseSerializer, NameField, ScoreField, body_of, query_of
from api.views.base import View
from api.views.items import score_field
from api.views.responses import refuse_ids, response_access
from scoring.engine.errors import InputError
from scoring.feedback.given import GivenFeedback
from scoring.models import ErrorKind, Item, Rating, Role
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.hidden import require_not_hidden
from scoring.scores.ratings import HumanScore, parse_human_score, rate_response, undo_rating


class JudgementSerializer(BaseSerializer):
    """A score, or else a code."""

    score = score_field(required=False)
    code = code_field(required=False)
    error_kind = serializers.ChoiceField(ErrorKind.values, required=False)
    traits = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        required=False,
        help_text="Those earned, by name. They must make the score.",
    )
    comments = serializers.ListField(child=serializers.CharField(), required=False, help_text="For the student.")


class RatingSerializer(BaseSerializer):
    id = serializers.IntegerField()
    response = serializers.IntegerField(source="response_id", help_text="For a cluster decision, the one shown.")
    response_id = serializers.CharField(source="response_name")
    source = serializers.ChoiceField(Rating.Source.values)  # type: ignore[assignment]
    is_second = serializers.BooleanField(help_text="A check on another rating, never final by itself.")
    score = ScoreField(allow_null=True)
    code = code_field(allow_null=True)
    error_kind = serializers.ChoiceField(ErrorKind.values, allow_null=True)
    traits = serializers.ListField(child=serializers.CharField(), allow_null=True)
    comments = serializers.ListField(child=serializers.CharField())
    is_undone = serializers.BooleanField()
    created_by = serializers.CharField(source="created_by.username")
    created_at = serializers.DateTimeField()

    def to_representation(self, instance: Rating) -> dict[str, Any]:
        blanks = {"code": instance.code or None, "error_kind": instance.error_kind or None}
        return super().to_representation(instance) | blanks


class RatingQuery(Paged):
    response_id = NameField(max_length=KEY_LENGTH, required=False)
    source = serializers.ChoiceField(Rating.Source.values, required=False)  # type: ignore[assignment]
    created_by = NameField(max_length=150, required=False)
    is_second = serializers.BooleanField(required=False)
    is_undone = serializers.BooleanField(required=False)


def human_score_in(body: dict[str, Any], item: Item) -> dict[str, Any]:
    """The arguments of a use case that records one."""
    if ("score" in body) == ("code" in body):
        raise refusal("score", "Give a score or a code, and not both.")
    feedback = GivenFeedback(traits=body.get("traits", []), comments=body.get("comments", []))
    try:
        human_score: HumanScore = parse_human_score(str(body.get("score", body.get("code"))), item, feedback)
    except InputError as error:
        raise refusal("score", *error.problems) from error
    return {"human_score": human_score, "error_kind": body.get("error_kind", "")}


def _human_scores(access: Access) -> QuerySet[Rating]:
    ratings = Rating.objects.filter(supersedes=None).select_related("response", "created_by").defer("response__text")
    is_undone = Exists(Rating.objects.filter(supersedes=OuterRef("pk")))
    return ratings.annotate(is_undone=is_undone, response_name=access.name_in("response"))


def written_rating(rating: Rating, access: Access) -> dict[str, Any]:
    return dict(RatingSerializer(_human_scores(access).get(pk=rating.pk)).data)


def _readable(item: Item, access: Access) -> QuerySet[Rating]:
    ratings = _human_scores(access).filter(access.in_languages("response__language"), response__item=item)
    if not access.can(Ability.REVIEW):
        return ratings.filter(response__in=access.responses(item))
    if access.role != Role.RATER:
        return ratings
    is_blind = Q(response__in=item.responses.filter(hidden_responses(item, access)))
    is_blind |= Q(is_second=True) & ~Q(source=Rating.Source.IMPORTED)
    return ratings.filter(Q(created_by=access.user) | ~is_blind)


@extend_schema(tags=["ratings"])
class RatingsView(View):
    @extend_schema(
        operation_id="list_ratings",
        summary="List the human judgements of an item's responses",
        parameters=[RatingQuery],
        responses=page_of(RatingSerializer),
    )
    def get(self, request: Request, item_id: int) -> Reply:
        """A rater gets no other rater's blind score, and nothing that would spoil a blind check of their own."""
        item, access = item_access(request, item_id, Ability.BROWSE)
        query = query_of(request, RatingQuery)
        refuse_ids(query, access)
        plain = {name: name for name in ("source", "is_second", "is_undone")}
        more = {"response_id": "response__key", "created_by": "created_by__username"}
        return page(request, query, narrowed(_readable(item, access), query, **plain, **more), RatingSerializer)


@extend_schema(tags=["ratings"])
class RateView(View):
    @extend_schema(
        operation_id="rate_response",
        summary="Rate one response",
        request=JudgementSerializer,
        responses={201: RatingSerializer},
    )
    def post(self, request: Request, response_id: int) -> Reply:
        """The same judgement again adds nothing."""
        response, access = response_access(request, response_id, Ability.RATE_CHOSEN)
        given = human_score_in(body_of(request, JudgementSerializer), response.item)
        if not response.is_current:
            raise Conflict("A later revision has replaced this text.")
        require_not_hidden(response, access)
        return Reply(written_rating(rate_response(response=response, user=access.user, **given), access), 201)


@extend_schema(tags=["ratings"])
class UndoRatingView(View):
    @extend_schema(
        operation_id="undo_rating",
        summary="Undo a direct rating or an adjudication",
        request=None,
        responses=RatingSerializer,
    )
    def post(self, request: Request, rating_id: int) -> Reply:
        """It stays in the history, and whatever it had overruled counts again."""
        item, access = item_access(
            request, get_object_or_404(Rating, pk=rating_id).response.item_id, Ability.RATE_CHOSEN
        )
        rating = get_object_or_404(_readable(item, access), pk=rating_id)
        if rating.is_second or rating.source not in (Rating.Source.DIRECT, Rating.Source.ADJUDICATION):
            raise InputError("Only a direct rating or an adjudication is undone here.")
        if rating.created_by != access.user and not access.can(Ability.MANAGE):
            raise PermissionDenied("Only the rater, or an owner, can undo a rating.")
        require_not_hidden(rating.response, access)
        undo_rating(rating=rating, user=access.user)
        return Reply(written_rating(rating, access))
