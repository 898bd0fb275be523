from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import refusal
from api.hidden_scores import hidden_from_caller
from api.paging import Paged, narrowed, page, page_of
from api.validation import BaseSerializer, LanguageTagField, NameField, ScoreField, body_of, query_of
from api.views.base import View
from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.points import STEPS, Score
from scoring.engine.prompts.pictures import length_problem
from scoring.engine.rubric import MAX_POINTS
from scoring.engine.tables.items import ITEM_TEXTS
from scoring.engine.text import filled_lines
from scoring.models import Item, User
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, item_access, project_access
from scoring.projects.items import create_item, published_stimuli, update_item
from scoring.scores.final import summarise_finals


@extend_schema_field({"type": "number", "enum": list(STEPS)})
class StepField(ScoreField):
    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="How far apart its scores are: 1, 0.5 or 0.25.", **options)

    def to_internal_value(self, data: Any) -> Score:
        if (step := super().to_internal_value(data)) not in STEPS:
            raise serializers.ValidationError("It must be 1, 0.5 or 0.25.")
        return step


def score_field(**options: Any) -> ScoreField:
    return ScoreField(min_value=-MAX_POINTS, max_value=2 * MAX_POINTS, **options)


def _check_length(text: str) -> None:
    if problem := length_problem(text):
        raise serializers.ValidationError(f"It {problem}.")


class ItemTextSerializer(BaseSerializer):
    language = LanguageTagField()
    prompt = serializers.CharField(validators=[_check_length], allow_blank=True, trim_whitespace=False, required=False)
    stimulus = serializers.CharField(
        max_length=MAX_CHARACTERS,
        allow_blank=True,
        trim_whitespace=False,
        required=False,
        help_text="The passage of a highlighting item.",
    )
    model_answers = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Answers that earn the highest score. Each line of a text is one answer.",
    )
    guide = serializers.CharField(
        validators=[_check_length], allow_blank=True, required=False, help_text="The scoring guide, as text."
    )

    def validate_model_answers(self, answers: list[str]) -> list[str]:
        """Leaves one line for each answer, as an items file has them."""
        text = "\n".join(answers)
        if len(text) > MAX_CHARACTERS:
            raise serializers.ValidationError(f"Together they may have at most {MAX_CHARACTERS:,} characters.")
        return filled_lines(text)


class ItemChangesSerializer(BaseSerializer):
    title = NameField(max_length=200, allow_blank=True, required=False)
    kind = serializers.ChoiceField(Item.Kind.values, required=False)
    min_score = score_field(required=False)
    max_score = score_field(required=False)
    step = StepField(required=False)
    texts = serializers.ListField(
        child=ItemTextSerializer(), max_length=200, required=False, help_text="What is not given stays as it is."
    )


class NewItemSerializer(ItemChangesSerializer):
    key = NameField(max_length=KEY_LENGTH, help_text="Its id in your own files and systems.")
    max_score = score_field()


class ItemSerializer(BaseSerializer):
    id = serializers.IntegerField()
    project = serializers.IntegerField(source="project_id")
    key = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.ChoiceField(Item.Kind.values)
    min_score = ScoreField()
    max_score = ScoreField()
    step = StepField()
    rubric_version = serializers.IntegerField(source="version.number", allow_null=True, help_text="The one in use.")
    texts = ItemTextSerializer(many=True)


class ProgressSerializer(BaseSerializer):
    responses = serializers.IntegerField()
    provisional = serializers.IntegerField()
    by_source = serializers.DictField(child=serializers.IntegerField())
    by_score = serializers.DictField(
        child=serializers.IntegerField(), help_text="Without scores that are hidden from a rater."
    )


class ItemQuery(Paged):
    key = NameField(max_length=KEY_LENGTH, required=False)
    kind = serializers.ChoiceField(Item.Kind.values, required=False)


def with_versions(items: QuerySet[Item]) -> QuerySet[Item]:
    return items.select_related("version").defer("version__content")


def _change(item: Item, user: User, changes: dict[str, Any]) -> Item:
    item.lock()
    texts: dict[str, Any] = {
        name: {text["language"]: text[field] for text in changes.get("texts", []) if field in text}
        for name, field in ITEM_TEXTS.items()
    }
    stimuli = texts["stimuli"]
    for language in stimuli.keys() & published_stimuli(item):
        if stimuli[language] != item.stimuli.get(language):
            raise refusal("texts", f"The stimulus in {language} is part of the published rubric. Change it in a draft.")
    details = {name: changes.get(name, getattr(item, name)) for name in ("title", "kind", "min_score", "max_score")}
    update_item(item=item, user=user, step=changes.get("step"), **texts, **details)
    return item


@extend_schema(tags=["items"])
class ItemsView(View):
    delivery_methods = ("GET",)

    @extend_schema(
        operation_id="list_items", summary="List the items", parameters=[ItemQuery], responses=page_of(ItemSerializer)
    )
    def get(self, request: Request, project_id: int) -> Response:
        items = with_versions(project_access(request, project_id, Ability.ENTER).items().prefetch_related("texts"))
        query = query_of(request, ItemQuery)
        return page(request, query, narrowed(items, query, key="key", kind="kind"), ItemSerializer)

    @extend_schema(
        operation_id="create_item", summary="Create an item", request=NewItemSerializer, responses={201: ItemSerializer}
    )
    def post(self, request: Request, project_id: int) -> Response:
        access = project_access(request, project_id, Ability.AUTHOR)
        new = body_of(request, NewItemSerializer)
        with transaction.atomic():
            scale = {"min_score": new.get("min_score", 0), "max_score": new["max_score"]}
            item = _change(create_item(project=access.project, key=new["key"], **scale), access.user, new)
        return Response(ItemSerializer(item).data, 201)


@extend_schema(tags=["items"])
class ItemView(View):
    delivery_methods = ("GET",)

    @extend_schema(operation_id="get_item", summary="Get an item", responses=ItemSerializer)
    def get(self, request: Request, item_id: int) -> Response:
        return Response(ItemSerializer(item_access(request, item_id, Ability.ENTER)[0]).data)

    @extend_schema(
        operation_id="change_item", summary="Change an item", request=ItemChangesSerializer, responses=ItemSerializer
    )
    def patch(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.AUTHOR)
        changes = body_of(request, ItemChangesSerializer)
        with transaction.atomic():
            _change(item, access.user, changes)
        return Response(ItemSerializer(item).data)


@extend_schema(tags=["items"])
class ProgressView(View):
    @extend_schema(operation_id="get_progress", summary="Count an item's final scores", responses=ProgressSerializer)
    def get(self, request: Request, item_id: int) -> Response:
        item, access = item_access(request, item_id, Ability.BROWSE)
        finals = hidden_from_caller(item, access, shows_scores=False).left_out_of(summarise_finals(item), item)
        counts = {"by_source": dict(finals.by_source), "by_score": dict(finals.by_score)}
        return Response(
            ProgressSerializer({"responses": finals.total, "provisional": finals.provisional, **counts}).data
        )
