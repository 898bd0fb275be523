from collections.abc import Iterable
from typing import Any

from pydantic_core import to_json
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from api.authentication import is_from_editor
from api.validation import check_types


class AlwaysJson(DefaultContentNegotiation):
    """Whatever is accepted, so that a client that asks an export for CSV is not refused."""

    def select_renderer(self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class PlainJsonRenderer(JSONRenderer):
    """For long replies that hold only JSON's own types. It is three times as quick."""

    def render(self, data: Any, *_: Any, **__: Any) -> bytes:
        return to_json(data)


class View(APIView):
    content_negotiation_class = AlwaysJson
    delivery_methods: tuple[str, ...] = ()
    """Those that a delivery token may use."""
    heavy_methods: tuple[str, ...] = ()
    """Those that work through a whole item, or start a job that does. They have a lower limit."""


class EditorView(View):
    """Holds a caller with a token to the same strict bodies as any other route does."""

    serves_editor = True

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if is_from_editor(request):
            request.parsers = [JSONParser()]
        super().initial(request, *args, **kwargs)

    def body(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        if not is_from_editor(self.request):
            check_types(serializer(), self.request.data)
        body = serializer(data=self.request.data)
        body.is_valid(raise_exception=True)
        return dict(body.validated_data)
