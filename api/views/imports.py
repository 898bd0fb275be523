"""Importing a file, which is read as the browser's preview reads it."""

from collections.abc import Mapping
from io import BytesIO

from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.errors import Conflict, TooLarge
from api.validation import BaseSerializer, LanguageTagField, NameField, ScoreField, query_of
from api.views.base import View
from scoring.engine.errors import InputError
from scoring.engine.tables.attempts import ATTEMPTS
from scoring.engine.tables.delimited import DELIMITERS
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER
from scoring.engine.tables.wide.question_parts import JOINED
from scoring.imports.options import Choices, Watcher
from scoring.imports.preview import preview_import
from scoring.imports.reimport.changes import replaces_more
from scoring.imports.run import import_as_chosen
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, project_access


class FileQuery(BaseSerializer):
    file_name = NameField(max_length=255, help_text="It is listed among the project's imports.")
    preview = serializers.BooleanField(default=False, help_text="Only say what the import would do.")
    replace = serializers.BooleanField(default=False, help_text="Allow it to change what is stored.")
    item = NameField(max_length=KEY_LENGTH, required=False, help_text="The item of all rows, or the only one to take.")
    language = LanguageTagField(required=False, help_text="For rows that name none. By default, it is found.")
    attempts = serializers.ChoiceField(list(ATTEMPTS), required=False)
    question_parts = serializers.ChoiceField([JOINED], required=False, help_text="Read 3a and 3b as one item.")
    test = NameField(max_length=KEY_LENGTH, required=False, help_text="An item of the same test, or (new) for another.")
    corrects = NameField(max_length=40, required=False, help_text="The earlier table with no ids, or none.")
    encoding = NameField(max_length=40, required=False)
    sheet = NameField(max_length=200, required=False)
    header_row = serializers.IntegerField(min_value=1, max_value=ROWS_ABOVE_HEADER, required=False)
    delimiter = serializers.ChoiceField(list(DELIMITERS), required=False, help_text="What stands between the cells.")
    shape = serializers.ChoiceField(
        ["long", "wide", "across"], required=False, help_text="Each row is one response, one student or one question."
    )


class FileItemSerializer(BaseSerializer):
    key = serializers.CharField()
    is_new = serializers.BooleanField()
    min_score = ScoreField()
    max_score = ScoreField()


class FileImportSerializer(BaseSerializer):
    holds = serializers.ChoiceField(["responses", "items"], source="choices.holds")
    language = serializers.CharField(help_text="That of the rows that name none.")
    items = FileItemSerializer(many=True)
    added = serializers.IntegerField(source="totals.added", help_text="Responses, or the items of a table of items.")
    revised = serializers.IntegerField(source="totals.revised")
    unchanged = serializers.IntegerField(source="totals.unchanged")
    changes = serializers.DictField(
        child=serializers.IntegerField(), source="change_counts", help_text="How many stored values change, by kind."
    )
    warnings = serializers.ListField(child=serializers.CharField(), help_text="What was guessed or left out.")


@extend_schema(tags=["imports"])
class ImportsView(View):
    heavy_methods = ("POST",)

    @extend_schema(
        operation_id="import_file",
        summary="Import a file of responses, scores or items",
        parameters=[FileQuery],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={200: FileImportSerializer, 201: FileImportSerializer},
    )
    def post(self, request: Request, project_id: int) -> Response:
        """The body is the file itself. All of it is imported, or nothing."""
        access = project_access(request, project_id, Ability.IMPORT)
        project, user = access.project, access.user
        query = query_of(request, FileQuery)
        name, is_preview, may_replace = (query.pop(field) for field in ("file_name", "preview", "replace"))
        file = _body_of(request)
        preview = preview_import(project=project, user=user, file=file, file_name=name, choices=Choices(**query))
        if not preview.is_fit:
            raise InputError(*preview.refusal, *map(str, preview.problems))

        def refuse_replacing(changes: Mapping[str, int]) -> None:
            if not may_replace and replaces_more(changes or preview.change_counts, {}):
                raise Conflict("The file would change what is stored. Send replace=true to allow that.")

        if not is_preview:
            watcher = Watcher(approve=refuse_replacing)
            import_as_chosen(
                project=project, user=user, file=file, file_name=name, choices=preview.choices, watcher=watcher
            )
        return Response(FileImportSerializer(preview).data, 200 if is_preview else 201)


def _body_of(request: Request) -> BytesIO:
    limit = settings.MPT_API_MAX_BODY_BYTES
    content = request.stream.read(limit + 1) if request.stream else b""
    if len(content) > limit:
        raise TooLarge(f"A body may be at most {limit:,} bytes. Split the file, or import it in the browser.")
    return BytesIO(content)
