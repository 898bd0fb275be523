"""Pausing a rater, telling the owners, sending the rater's scores back, and letting them go on."""

import hashlib
import logging
from functools import partial
from typing import NamedTuple

from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from clustering.models import Task
from clustering.review.sending_back import ScoresToSendBack, scores_since, send_back
from raters.engine.cusum import last_good_check, sequential_test
from raters.models import Pause, SeededCheck
from raters.standards import Standards
from scoring.accounts.notices import has_mail_server
from scoring.engine.errors import InputError
from scoring.jobs.messages import send_message
from scoring.jobs.workers import Queue
from scoring.models import Event, Item, Membership, Role, User
from scoring.projects.audit_log import record

TASK_NAME = "tell_of_pause"
logger = logging.getLogger(__name__)


def begin_pause(pause: Pause) -> None:
    """Stores it, and takes the rater's open work away. Call it inside a transaction."""
    pause.save()
    held = Task.objects.filter(item__in=_items_of(pause), rater=pause.rater, outcome=Task.Outcome.OPEN)
    held.update(outcome=Task.Outcome.RELEASED)
    cause = "" if pause.created_by else f", after they missed {pause.misses} of {pause.checks} seeded checks"
    text = f"Paused {pause.rater} in {pause.item or 'the project'}{cause}."
    record(pause.project, pause.created_by, Event.Kind.MEMBERSHIP, text)
    if has_mail_server() and not pause.created_by:
        transaction.on_commit(partial(send_message, TASK_NAME, pause.pk, Queue.EVERYDAY))


@transaction.atomic
def pause_rater(*, membership: Membership, by: User) -> None:
    """Pauses the rater in the whole project, unless they are already."""
    project, rater = membership.project, membership.user
    if Pause.objects.filter(project=project, rater=rater, item=None, ended_at=None).exists():
        return
    checks = list(SeededCheck.objects.filter(item__project=project, rater=rater).order_by("pk"))
    test = sequential_test(Standards(project.pk).of(None).good_error)
    good = last_good_check(test.balances(check.is_agreed for check in checks))
    good_until = None if good is None else checks[good].created_at
    begin_pause(Pause(project=project, rater=rater, good_until=good_until, created_by=by))


@transaction.atomic
def end_pause(*, pause: Pause, by: User) -> None:
    """Lets the rater go on, with nothing standing against them."""
    if Pause.objects.filter(pk=pause.pk, ended_at=None).update(ended_at=timezone.now()):
        record(pause.project, by, Event.Kind.MEMBERSHIP, f"Let {pause.rater} go on in {pause.item or 'the project'}.")


def tell_owners(pause_id: int) -> None:
    """Sends an email to each owner who has an address, and to the standard's. The pages tell of the pause anyway."""
    if not (pause := Pause.objects.filter(pk=pause_id).first()):
        return
    owners = pause.project.memberships.filter(role=Role.OWNER, user__is_active=True).select_related("user")
    addresses = {owner.user.email or owner.email for owner in owners}
    addresses.add(Standards(pause.project_id).of(pause.item_id).address)
    subject = " ".join(f"{pause.rater} is paused in {pause.project}".split())
    body = render_to_string("raters/pause.txt", {"pause": pause})
    for address in sorted(addresses - {""}):
        try:
            EmailMessage(subject, body, to=[address]).send()
        except (OSError, ValueError) as error:
            logger.warning("The news of a pause could not be sent: %s", error)


class SendingBack(NamedTuple):
    """What sending a paused rater's scores back would change."""

    by_item: list[ScoresToSendBack]

    @property
    def scores(self) -> int:
        return sum(len(found.ratings) for found in self.by_item)

    @property
    def responses(self) -> int:
        return sum(found.responses for found in self.by_item)

    @property
    def checked(self) -> int:
        return sum(found.checked for found in self.by_item)

    @property
    def digest(self) -> str:
        """Changes whenever the list of scores does."""
        ids = [rating.pk for found in self.by_item for rating in found.ratings]
        return hashlib.sha256(repr(ids).encode()).hexdigest()


def preview_sending_back(pause: Pause, *, is_whole: bool) -> SendingBack:
    """Finds the scores since the last good check or, with `is_whole`, all that the rater gave before the pause."""
    found = (
        scores_since(item, pause.rater, None if is_whole else pause.good_until, pause.created_at)
        for item in _items_of(pause)
    )
    return SendingBack([scores for scores in found if scores.ratings or scores.checked])


@transaction.atomic
def send_scores_back(*, pause: Pause, by: User, is_whole: bool, digest: str) -> SendingBack:
    """Does just what the preview with that digest showed, or else nothing."""
    for item in _items_of(pause):
        item.lock()
    sending = preview_sending_back(pause, is_whole=is_whole)
    if sending.digest != digest:
        raise InputError(
            "The scores have changed since you saw the list, so nothing was sent back. This is the new list."
        )
    for found in sending.by_item:
        send_back(found.item, found.ratings, by)
    if sending.scores:
        Pause.objects.filter(pk=pause.pk).update(sent_back=F("sent_back") + sending.scores)
        text = f"Sent {sending.scores:,} of the scores of {pause.rater} back to the other raters."
        record(pause.project, by, Event.Kind.MEMBERSHIP, text)
    return sending


def _items_of(pause: Pause) -> QuerySet[Item]:
    items = Item.objects.filter(project=pause.project_id)
    return items.filter(pk=pause.item_id) if pause.item_id else items
