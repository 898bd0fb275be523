"""What the OpenAPI schema says of every operation: its errors, and that a request holds no unknown field."""

from typing import Any

from django.conf import settings
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from api.errors import KINDS
from api.validation import BaseSerializer

_ALWAYS = (400, 401, 403, 404, 422, 429, 503)
_WITH_A_BODY = (409, 413, 415)
_EDITOR_ERROR = {
    "type": "object",
    "description": "To a caller with no Authorization header, as the editor is: messages by field, or a `detail`.",
    "additionalProperties": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
}


class ProblemSerializer(BaseSerializer):
    field = serializers.CharField(allow_null=True, help_text="A path such as responses.3.language.")
    message = serializers.CharField()


class ErrorSerializer(BaseSerializer):
    code = serializers.ChoiceField([kind.code for kind in KINDS.values()])
    detail = serializers.CharField()
    problems = ProblemSerializer(many=True)


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            shape = self.resolve_serializer(ErrorSerializer(), "response").ref
            if getattr(self.view, "serves_editor", False):
                shape = {"anyOf": [shape, _EDITOR_ERROR]}
            for status in sorted((*_ALWAYS, *(_WITH_A_BODY if "requestBody" in operation else ()))):
                content = {"application/json": {"schema": shape}}
                operation["responses"][str(status)] = {"description": KINDS[status].meaning, "content": content}
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "path" and parameter["name"] == "response_id":
                    parameter["description"] = "The `id` that this API gave it, and not your own `response_id`."
        return operation


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class SessionScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """Named only on the editor's routes. Elsewhere a generated client has no use for it."""

    target_class = "api.authentication.PageSession"
    name = "cookieAuth"

    def get_security_requirement(self, auto_schema: AutoSchema) -> list[Any]:
        return [{self.name: []}] if getattr(auto_schema.view, "serves_editor", False) else []

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": settings.SESSION_COOKIE_NAME}


def close_requests(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    for name, component in result["components"]["schemas"].items():
        if name.endswith("Request"):
            component["additionalProperties"] = False
    return result
