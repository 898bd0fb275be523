"""The one shape of every error: a `code` for programs, a `detail` for people, and the `problems` by field."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db import OperationalError
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.settings import api_settings

from api.authentication import is_from_editor
from scoring.db.space import DISK_IS_FULL, is_from_full_disk
from scoring.engine.errors import InputError

REFUSED = "refused"
_MOST_PROBLEMS = 50
logger = logging.getLogger(__name__)


class ErrorCode(NamedTuple):
    code: str
    meaning: str


KINDS = {
    400: ErrorCode("invalid", "The request does not fit the schema."),
    401: ErrorCode("unauthenticated", "Send a token that is in force, as Authorization: Bearer TOKEN."),
    403: ErrorCode("forbidden", "Your role, or the token's scope, does not allow this."),
    404: ErrorCode("not_found", "There is no such thing, or it is not yours to see."),
    405: ErrorCode("method_not_allowed", "This address does not take that method."),
    406: ErrorCode("not_acceptable", "This is not to be had in the media type that was asked for."),
    409: ErrorCode("conflict", "It contradicts what is stored, or someone changed that first."),
    413: ErrorCode("too_large", "The body is too large."),
    415: ErrorCode("unsupported_media_type", "The body is of a media type that this address does not take."),
    422: ErrorCode(REFUSED, "The request fits the schema, and cannot be carried out."),
    429: ErrorCode("throttled", "Too many requests. Retry-After says how many seconds to wait."),
    500: ErrorCode("server_error", "The server failed. Its log has the details."),
    503: ErrorCode("unavailable", "The database is busy or out of reach. Try again."),
}


class Conflict(exceptions.APIException):
    status_code = 409


class TooLarge(exceptions.APIException):
    status_code = 413


def refusal(field: str, *messages: str) -> exceptions.ValidationError:
    return exceptions.ValidationError({field: list(messages)}, REFUSED)


@contextmanager
def refusing(field: str = "") -> Iterator[None]:
    """Turns an `InputError` into a refusal of one field or, inside a field, of its value."""
    try:
        yield
    except InputError as error:
        problems = list(error.problems)
        raise exceptions.ValidationError({field: problems} if field else problems, REFUSED) from error


def error_body(status: int, problems: Sequence[tuple[str, str]] = ()) -> dict[str, Any]:
    """`problems` are pairs of a field, which may be empty, and a message."""
    kind = KINDS.get(status) or KINDS[500 if status >= 500 else 400]
    listed = [(_printable(field), _printable(message)) for field, message in problems[:_MOST_PROBLEMS]]
    field, detail = listed[0] if listed else ("", kind.meaning)
    more = f" (And {len(problems) - 1:,} more.)" if len(problems) > 1 else ""
    return {
        "code": kind.code,
        "detail": f"{field}: {detail}{more}" if field else detail + more,
        "problems": [{"field": field or None, "message": message} for field, message in listed or [("", detail)]],
    }


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # That module loads this one's users, through the settings.

    if is_from_editor(context["request"]) and not isinstance(error, InputError):
        return exception_handler(error, context)
    if (is_full := is_from_full_disk(error)) or isinstance(error, OperationalError):
        logger.error("The database could not be used", exc_info=error)
        return Response(error_body(503, [("", DISK_IS_FULL)] if is_full else []), 503, headers={"Retry-After": "5"})
    if isinstance(error, InputError):
        error = exceptions.ValidationError(list(error.problems), REFUSED)
    if (reply := exception_handler(error, context)) is None:
        return None
    problems = list(_flattened(error.detail)) if isinstance(error, exceptions.APIException) else []
    if isinstance(error, PermissionDenied) and error.args:
        problems = [("", error.args[0])]
    elif isinstance(error, Http404 | exceptions.NotAuthenticated):
        problems = []  # Django's message names the model, which would tell an outsider that the thing exists.
    elif isinstance(error, exceptions.ValidationError) and all(own.code == REFUSED for _, own in problems):
        reply.status_code = 422
    reply.data = error_body(reply.status_code, problems)
    return reply


def _flattened(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flattened(inner, path if name == api_settings.NON_FIELD_ERRORS_KEY else (*path, str(name)))
    elif isinstance(detail, list):
        for place, inner in enumerate(detail):
            yield from _flattened(inner, path if isinstance(inner, str) else (*path, str(place)))
    else:
        yield ".".join(path), detail


def _printable(text: str) -> str:
    """A message may quote the input, and half a surrogate pair cannot be sent."""
    return text.encode(errors="backslashreplace").decode()[:2000]
