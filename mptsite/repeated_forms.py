"""Carries out a form once, however often it is sent. A repeat, as from a double click, gets the first one's redirect.

Django masks the CSRF token afresh for each page that it draws. So a repeat is a browser's latest form over again, with
the same token and the same content. A form that was only shown again, as with its errors, can be sent again.
"""

import json
import logging
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from mptsite.models import Submission
from scoring.imports.run import digest_of

KEPT_FOR = timedelta(seconds=30)
_GIVEN_UP_AFTER = timedelta(minutes=10)
_PATIENCE_SECONDS = 20
logger = logging.getLogger(__name__)


class _SentForm(NamedTuple):
    fingerprint: str
    browser: str
    key: str
    """It is never stored, and only the same request gives it again."""


class OncePerForm:
    """It precedes the session's middleware, so that a repeat is answered once the first one's messages are saved."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if form := getattr(request, "claimed_form", None):
            try:
                _finish(form, response)
            except DatabaseError:  # The form itself has been carried out, and its reply must say so.
                logger.exception("The reply to a form could not be kept")
        return response

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if getattr(view, "csrf_exempt", False) or not _is_from_a_page(request):
            return None
        form = _identify(request)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            first = Submission.objects.filter(pk=form.fingerprint, expires_at__gt=timezone.now()).first()
            if first is None and _claim(form):
                request.claimed_form = form  # type: ignore[attr-defined]
                return None
            if first and first.reply:
                return _unpacked(bytes(first.reply), form.key)
            time.sleep(0.1)
        return render(request, "sent_twice.html", status=409)


def _is_from_a_page(request: HttpRequest) -> bool:
    """The pages' scripts mark their requests with a header, and see to their own repeats."""
    if request.method != "POST" or "X-CSRFToken" in request.headers or "HX-Request" in request.headers:
        return False
    return settings.CSRF_COOKIE_NAME in request.COOKIES and "csrfmiddlewaretoken" in request.POST


def _identify(request: HttpRequest) -> _SentForm:
    cookies = [request.COOKIES.get(name) for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((field, upload.name, digest_of(upload)))
            upload.seek(0)
    content = [cookies, request.get_full_path(), list(request.POST.lists()), files]
    return _SentForm(_digest("fingerprint", content), _digest("browser", cookies), _digest("key", content))


def _digest(purpose: str, content: object) -> str:
    return salted_hmac(f"{__name__} {purpose}", json.dumps(content), algorithm="sha256").hexdigest()


def _claim(form: _SentForm) -> bool:
    now = timezone.now()
    try:
        with transaction.atomic():
            # To go back to an earlier choice, after making another, is no repeat.
            earlier = Q(browser=form.browser, reply__isnull=False) & ~Q(pk=form.fingerprint)
            Submission.objects.filter(earlier | Q(expires_at__lte=now)).delete()
            Submission.objects.create(pk=form.fingerprint, browser=form.browser, expires_at=now + _GIVEN_UP_AFTER)
    except IntegrityError:
        return False
    return True


def _finish(form: _SentForm, response: HttpResponse) -> None:
    submission = Submission.objects.filter(pk=form.fingerprint)
    if isinstance(response, HttpResponseRedirect):
        submission.update(reply=_packed(response, form.key), expires_at=timezone.now() + KEPT_FOR)
    else:
        submission.delete()


def _packed(response: HttpResponseRedirect, key: str) -> bytes:
    """The browser drops the first reply, so its cookies are kept too. They may hold a new token or a new session."""
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    return _cipher(key).encrypt(json.dumps([response.url, cookies]).encode())


def _unpacked(reply: bytes, key: str) -> HttpResponse:
    url, cookies = json.loads(_cipher(key).decrypt(reply))
    response = HttpResponseRedirect(url)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(bytes.fromhex(key)))
