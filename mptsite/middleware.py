from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseForbidden, HttpResponseRedirect
from django.urls import reverse

# plotly needs inline styles and data: images. A prompt's pictures are data: images too.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    """For a page that stayed open after its sign-in ended."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:  # htmx would follow a redirect, and draw the sign-in page inside this one.
            return HttpResponseForbidden()
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        # Back to the form's page, since its action may take nothing but posts. The sign-in view checks the address.
        query = {"unsent": "1", "next": request.headers.get("Referer", "")}
        return HttpResponseRedirect(reverse("account_login", query=query))
