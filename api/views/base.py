from collections.abc import Iterable
from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView


class AlwaysJson(DefaultContentNegotiation):
    """Whatever is accepted, so that a client that asks an export for CSV is not refused."""

    def select_renderer(self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: Any = None) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class View(APIView):
    content_negotiation_class = AlwaysJson
    delivery_methods: tuple[str, ...] = ()
    """Those that a delivery token may use."""
    heavy_methods: tuple[str, ...] = ()
    """Those that work through a whole item, or start a job that does. They have a lower limit."""
