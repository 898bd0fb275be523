"""What an author can do about a human score that looks wrong: correct it, or ask the raters."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response as Reply

from api.errors import REFUSED
from api.validation import ScoreField
from api.views.base import EditorView
from scoring.engine.errors import InputError
from scoring.engine.points import described_scale
from scoring.models import Rating, Referral, Response, User
from scoring.projects.access import Ability, item_access
from scoring.scores.answers import development_of
from scoring.scores.ratings import parse_human_score, rate_response, undo_rating
from scoring.scores.referrals import refer_response, withdraw_referral


class CorrectionSerializer(serializers.Serializer[Rating]):
    score = ScoreField()


class ReferralSerializer(serializers.Serializer[Referral]):
    note = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="For the rater.")


def _development_response(request: Request, response_id: int) -> tuple[Response, User]:
    item, access = item_access(request, get_object_or_404(Response, pk=response_id).item_id, Ability.AUTHOR)
    return get_object_or_404(development_of(item), pk=response_id), access.user


@extend_schema(tags=["ratings"])
class CorrectionView(EditorView):
    @extend_schema(
        operation_id="correct_score",
        summary="As an author, correct a human score",
        request=CorrectionSerializer,
        responses={201: CorrectionSerializer},
    )
    def post(self, request: Request, response_id: int) -> Reply:
        """Gives a development response a direct rating. Its earlier scores stay in its history."""
        response, user = _development_response(request, response_id)
        score = self.body(CorrectionSerializer)["score"]
        try:
            human_score = parse_human_score(str(score), response.item)
        except InputError as error:
            scale = f"Choose a score from {described_scale(response.item.scale)}."
            raise serializers.ValidationError({"score": scale}, REFUSED) from error
        rating = rate_response(response=response, user=user, human_score=human_score)
        return Reply(CorrectionSerializer(rating).data, 201)

    @extend_schema(operation_id="undo_correction", summary="Undo your correction", responses={204: None})
    def delete(self, request: Request, response_id: int) -> Reply:
        """Undoes your own latest direct rating of it."""
        response, user = _development_response(request, response_id)
        own = Rating.objects.active().filter(response=response, source=Rating.Source.DIRECT, created_by=user)
        if rating := own.filter(is_second=False).order_by("pk").last():
            undo_rating(rating=rating, user=user)
        return Reply(status=204)


@extend_schema(tags=["ratings"])
class ReferralView(EditorView):
    @extend_schema(
        operation_id="refer_response",
        summary="As an author, send a response to the raters",
        request=ReferralSerializer,
        responses={201: ReferralSerializer},
    )
    def post(self, request: Request, response_id: int) -> Reply:
        """Asks the raters to score a development response."""
        response, user = _development_response(request, response_id)
        referral = refer_response(response=response, user=user, **self.body(ReferralSerializer))
        return Reply(ReferralSerializer(referral).data, 201)

    @extend_schema(operation_id="withdraw_referral", summary="Withdraw that request", responses={204: None})
    def delete(self, request: Request, response_id: int) -> Reply:
        withdraw_referral(response=_development_response(request, response_id)[0])
        return Reply(status=204)
