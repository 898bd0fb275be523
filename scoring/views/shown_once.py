"""Carries a secret from a form to the page that shows it, so that reloading that page repeats nothing.

It travels in a short-lived cookie. A message would put it into the session, and so into the database.
"""

from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers

_COOKIE = "shown_once"
_SECONDS = 120


def redirect_with_secret(request: HttpRequest, **secret: str) -> HttpResponse:
    """Redirects to the form's own page, whose `render_with_secret` gets these values."""
    response = redirect(request.path)
    response.set_cookie(
        _COOKIE,
        signing.dumps(secret, salt=_salt(request)),
        max_age=_SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def waiting_secret(request: HttpRequest) -> Any:
    """Gives the values that `redirect_with_secret` has just sent to this page, or None."""
    try:
        return signing.loads(request.COOKIES.get(_COOKIE, ""), salt=_salt(request), max_age=_SECONDS)
    except signing.BadSignature:  # There is none, or it is too old or someone else's.
        return None


def render_with_secret(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Renders a page with any waiting values as `shown_once`, and forgets them."""
    response = render(request, template, context | {"shown_once": waiting_secret(request)})
    if _COOKIE in request.COOKIES:
        response.delete_cookie(_COOKIE, path=request.path)
    add_never_cache_headers(response)
    return response


def _salt(request: HttpRequest) -> str:
    return f"{request.user.pk} {request.path}"
