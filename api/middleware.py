"""Gives the one error shape to what goes wrong under /api/v1/ before a view is reached, or past its handler."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import DisallowedHost
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from api.errors import error_body

ROOT = "/api/v1/"


class OneErrorShape:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if not request.path_info.startswith(ROOT):
            return response
        if response.status_code == 301 and request.method not in ("GET", "HEAD"):
            # A client follows a 301 with a GET, and would take a list for the answer to its delivery.
            response.status_code = 308
        elif response.status_code >= 400 and response.get("Content-Type") != "application/json":
            kept = {name: response[name] for name in ("Allow", "Retry-After") if name in response}
            body = error_body(response.status_code, _host_problems(request))
            response = JsonResponse(body, status=response.status_code, headers=kept)
        response.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: object, args: object, ids: dict[str, Any]) -> None:
        if any(isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in ids.values()):
            raise Http404


def _host_problems(request: HttpRequest) -> list[tuple[str, str]]:
    try:
        request.get_host()
    except DisallowedHost:
        return [("", "The server does not answer to this name. Whoever runs it can add it to MPT_ALLOWED_HOSTS.")]
    return []
