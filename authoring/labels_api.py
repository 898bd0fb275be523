"""What an author can do about a human score that looks wrong: correct it, or ask the raters."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response as Reply
from rest_framework.views import APIView

from scoring.engine.errors import InputError
from scoring.models import Rating, Referral, Response, User
from scoring.projects.access import Ability, item_access
from scoring.scores.ratings import parse_human_score, rate_response, undo_rating
from scoring.scores.referrals import refer_response, withdraw_referral


class CorrectionSerializer(serializers.Serializer[Rating]):
    score = serializers.IntegerField()


class ReferralSerializer(serializers.Serializer[Referral]):
    note = serializers.CharField(max_length=500, allow_blank=True, default="", help_text="For the rater.")


def _development_response(request: Request, response_id: int) -> tuple[Response, User]:
    item, access = item_access(request, get_object_or_404(Response, pk=response_id).item_id, Ability.AUTHOR)
    development = item.current_responses().filter(partition=Response.Partition.DEVELOPMENT)
    return get_object_or_404(development, pk=response_id), access.user


class CorrectionView(APIView):
    @extend_schema(request=CorrectionSerializer, responses={201: CorrectionSerializer})
    def post(self, request: Request, response_id: int) -> Reply:
        """Gives a development response a direct rating. Its earlier scores stay in its history."""
        response, user = _development_response(request, response_id)
        correction = CorrectionSerializer(data=request.data)
        correction.is_valid(raise_exception=True)
        try:
            human_score = parse_human_score(str(correction.validated_data["score"]), response.item)
        except InputError as error:
            scale = f"Choose a score from {response.item.min_score} to {response.item.max_score}."
            raise serializers.ValidationError({"score": scale}, "refused") from error
        rating = rate_response(response=response, user=user, human_score=human_score)
        return Reply(CorrectionSerializer(rating).data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, response_id: int) -> Reply:
        """Undoes your own latest direct rating of it."""
        response, user = _development_response(request, response_id)
        own = Rating.objects.active().filter(response=response, source=Rating.Source.DIRECT, created_by=user)
        if rating := own.filter(is_second=False).order_by("pk").last():
            undo_rating(rating=rating, user=user)
        return Reply(status=status.HTTP_204_NO_CONTENT)


class ReferralView(APIView):
    @extend_schema(request=ReferralSerializer, responses={201: ReferralSerializer})
    def post(self, request: Request, response_id: int) -> Reply:
        """Asks the raters to score a development response."""
        response, user = _development_response(request, response_id)
        asked = ReferralSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        referral = refer_response(response=response, user=user, **asked.validated_data)
        return Reply(ReferralSerializer(referral).data, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, response_id: int) -> Reply:
        withdraw_referral(response=_development_response(request, response_id)[0])
        return Reply(status=status.HTTP_204_NO_CONTENT)
