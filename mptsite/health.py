"""Says whether the server can store work: to a monitor, on every page, and when a request has failed."""

import logging
import sys
from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from scoring.db.space import DISK_IS_FULL, is_disk_full, is_from_full_disk

logger = logging.getLogger(__name__)


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    """Answers 200 while work can be stored, and otherwise 503 with the reason."""
    status = _status()
    return JsonResponse({"status": status}, status=200 if status == "ok" else 503)


def _status() -> str:
    if is_disk_full():
        return "disk full"
    try:
        _try_database()
    except Error as error:
        logger.warning("The database cannot be used: %s", error)
        return "disk full" if is_from_full_disk(error) else "database unavailable"
    return "ok"


def _try_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        if connection.vendor == "postgresql":  # Its disk is out of sight, so only a new file shows that there is room.
            with transaction.atomic():
                cursor.execute("CREATE TEMPORARY TABLE health ON COMMIT DROP AS SELECT generate_series(1, 1000)")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which is called while the error is being handled."""
    if not is_from_full_disk(sys.exception()):
        return defaults.server_error(request)
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(render_to_string("disk_full.html", {"explanation": DISK_IS_FULL}), status=503)
    return JsonResponse({"detail": DISK_IS_FULL}, status=503)


def disk_context(request: HttpRequest) -> dict[str, Callable[[], bool]]:
    """Lets a template ask `is_disk_full`."""
    return {"is_disk_full": is_disk_full}
