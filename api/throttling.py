"""Limits each account's requests a minute, over all its tokens and all web processes."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Case, DateTimeField, F, Q, When
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from api.authentication import is_from_editor
from api.models import Usage
from scoring.db.bulk import no_wait_for_disk
from scoring.db.prepared import Update, prepared_update
from scoring.models import User

if TYPE_CHECKING:  # That module loads this one, through the settings.
    from rest_framework.views import APIView

WINDOW = timedelta(minutes=1)


def spend_request(user: User, *, is_heavy: bool) -> float | None:
    """None if the request may go ahead, or else the seconds until one may."""
    limit = settings.MPT_API_HEAVY_REQUESTS_PER_MINUTE if is_heavy else settings.MPT_API_REQUESTS_PER_MINUTE
    if not limit or _count(user, is_heavy, limit):
        return None
    # Its minute starts now. Made as already over, it would forget a request that had read the clock just before.
    usage, _ = Usage.objects.get_or_create(user=user, is_heavy=is_heavy, defaults={"ends_at": timezone.now() + WINDOW})
    return None if _count(user, is_heavy, limit) else max((usage.ends_at - timezone.now()).total_seconds(), 1)


def _count(user: User, is_heavy: bool, limit: int) -> bool:
    now = timezone.now()
    with no_wait_for_disk():
        return _count_if_room(user.pk, is_heavy, limit, now, now + WINDOW) > 0


@prepared_update
def _count_if_room(user_id: int, is_heavy: bool, limit: int, now: datetime, next_end: datetime) -> Update:
    """One statement tests and counts. The framework's throttles read and then write, and let a burst through."""
    is_over = Q(ends_at__lte=now)
    has_room = Usage.objects.filter(is_over | Q(requests__lt=limit), user=user_id, is_heavy=is_heavy)
    requests = Case(When(is_over, then=1), default=F("requests") + 1)
    ends_at = Case(When(is_over, then=next_end), default=F("ends_at"), output_field=DateTimeField())
    return Update(has_room, {"requests": requests, "ends_at": ends_at})


class AccountThrottle(BaseThrottle):
    _seconds: float | None = None

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if isinstance(request.user, User) and not is_from_editor(request):
            is_heavy = request.method in getattr(view, "heavy_methods", ())
            self._seconds = spend_request(request.user, is_heavy=is_heavy)
        return self._seconds is None

    def wait(self) -> float | None:
        return self._seconds
