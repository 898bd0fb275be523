"""The stress test of a math draft."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import refusal
from api.validation import BaseSerializer, ScoreField
from api.views.base import View
from authoring.drafts.drafts import draft_access
from authoring.editor.math_trial import try_math_rubric
from authoring.editor.stress import stress_report
from authoring.engine.paths import dotted
from authoring.engine.stress.chance import ChanceRule
from authoring.engine.stress.gamed import GamingKind


class GamedSerializer(BaseSerializer):
    response = serializers.CharField(source="gamed.text")
    language = serializers.CharField(source="gamed.language")
    at_most = ScoreField(source="gamed.at_most", help_text="The most that it deserves.")
    machine_score = ScoreField(source="result.score")
    through = serializers.ListField(child=serializers.CharField(), help_text="The traits and rules that gave it more.")


class GamedKindSerializer(BaseSerializer):
    gaming = serializers.ChoiceField([kind.value for kind in GamingKind], source="kind.value")
    made = serializers.IntegerField(source="tally.made")
    withheld = serializers.IntegerField()
    full_marks = serializers.IntegerField(source="tally.full_marks")
    undeserved = GamedSerializer(many=True, source="successes", help_text="Those that earn more than they deserve.")


class ChanceRuleSerializer(BaseSerializer):
    path = serializers.SerializerMethodField(help_text="The keys that lead to it in the rubric, joined by dots.")
    trait = serializers.CharField()
    wording = serializers.CharField()
    right = serializers.IntegerField(help_text="How many responses have their human score only with it.")
    wrong = serializers.IntegerField(help_text="How many would have it only without it.")
    share = serializers.FloatField(help_text="Of the resamples, in which it helps.")

    def get_path(self, rule: ChanceRule) -> str:
        return dotted(rule.path)


class StressSerializer(BaseSerializer):
    kinds = GamedKindSerializer(many=True)
    chance = ChanceRuleSerializer(many=True, allow_null=True, help_text="Null if too few responses have a human score.")


@extend_schema(tags=["rubrics"])
class StressView(View):
    heavy_methods = ("GET",)

    @extend_schema(operation_id="stress_draft", summary="Stress-test a math draft", responses=StressSerializer)
    def get(self, request: Request, draft_id: int) -> Response:
        """It tries gamed responses on the draft as it would be published, and names rules that may fit by chance."""
        draft, _ = draft_access(request, draft_id)
        if not draft.item.is_math:
            raise refusal("rubric", "Only math rubrics have a stress test.")
        report = stress_report(draft.item, try_math_rubric(draft.item, draft.rubric.without_blanks()))
        return Response(StressSerializer(report).data)
