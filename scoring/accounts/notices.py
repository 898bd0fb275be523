"""Gets invitations to people, by email or as links to hand out.

A membership's `notice` is the truth, and no link is ever stored. So if a message to a worker is lost or the mail server
fails, the Members page still shows who has not been told, and offers both ways again.
"""

import logging
from contextlib import suppress
from functools import partial
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse

from scoring.engine.errors import InputError
from scoring.jobs.messages import send_message
from scoring.jobs.workers import Queue
from scoring.models import Membership, Project, User
from scoring.projects.accounts import LINK_LIFE, password_link, reset_access
from scoring.projects.members import invitation_key, members_and_invited

TASK_NAME = "send_invitations"
Notice = Membership.Notice
NOTHING_TO_TELL = ("", Notice.SENT)
logger = logging.getLogger(__name__)


def has_mail_server() -> bool:
    """Whether invitations go by email."""
    return bool(settings.EMAIL_HOST)


def untold(project: Project) -> QuerySet[Membership]:
    """Gives those whose email has not gone out, or whose link has not been shown."""
    return members_and_invited(project).exclude(notice__in=NOTHING_TO_TELL)


def send_soon(project: Project, site: str) -> None:
    """Asks a worker to send the emails that wait, so that no page waits for the mail server."""
    transaction.on_commit(partial(send_message, TASK_NAME, project.pk, Queue.EVERYDAY, more=[site]))


def send_again(*, project: Project, site: str) -> int:
    """Returns how many emails now wait."""
    waiting = untold(project).exclude(email="").update(notice=Notice.WAITING) if has_mail_server() else 0
    if waiting:
        send_soon(project, site)
    return waiting


def unused_links(project: Project) -> QuerySet[Membership]:
    """Gives those who were sent or handed a link, and have not come in by it."""
    is_new = Q(is_accepted=True, user__invited_to=project, user__last_login=None, user__is_active=True)
    return members_and_invited(project).filter(
        is_new | Q(is_accepted=False, needs_link=True), notice__in=NOTHING_TO_TELL
    )


@transaction.atomic
def renew_links(*, project: Project, by: User, site: str) -> list[Membership]:
    """Tells those who have not used their link again, and returns them. A new account is reset, which ends its link."""
    renewed = []
    for membership in unused_links(project).order_by("pk"):
        with suppress(InputError):  # An account that this owner may not reset gets no link from them.
            if membership.is_accepted:
                reset_access(membership=membership, by=by)
            membership.notice = Notice.WAITING if membership.email and has_mail_server() else Notice.BY_HAND
            membership.save(update_fields=["notice", "email"])  # The reset has emptied both.
            renewed.append(membership)
    if any(membership.notice == Notice.WAITING for membership in renewed):
        send_soon(project, site)
    return renewed


def switch_to_links(project: Project) -> None:
    """Gives up on the emails that have not gone out."""
    untold(project).update(notice=Notice.BY_HAND)


@transaction.atomic
def hand_out_links(*, project: Project, site: str) -> list[tuple[Membership, str]]:
    """Gives the links that wait to be shown. It never gives the same ones again."""
    waiting = members_and_invited(project).filter(notice=Notice.BY_HAND).select_for_update(of=["self"])
    links = [(membership, _link(membership, site)) for membership in waiting.order_by("pk")]
    Membership.with_invitations.filter(pk__in=[membership.pk for membership, _ in links]).update(notice="")
    return links


def send_invitations(project_id: int, site: str) -> None:
    """Sends the emails that wait. A refused address fails alone, and a server that fails stops the rest."""
    memberships = Membership.with_invitations.filter(project=project_id).select_related("user", "project")
    waiting = memberships.filter(notice=Notice.WAITING)
    try:
        with get_connection() as connection:
            while membership := waiting.order_by("pk").first():
                if not waiting.filter(pk=membership.pk).update(notice=Notice.SENDING):
                    continue  # Another worker has it.
                outcome = Notice.FAILED
                try:
                    if connection.send_messages([_email(membership, site)]):
                        outcome = Notice.SENT
                except (SMTPRecipientsRefused, SMTPDataError, ValueError) as error:
                    logger.warning("The invitation of %s was refused: %s", membership.user, error)
                finally:
                    memberships.filter(pk=membership.pk, notice=Notice.SENDING).update(notice=outcome)
    except OSError as error:  # Which every error of `smtplib` is.
        logger.warning("The mail server did not take the invitations: %s", error)
        waiting.update(notice=Notice.FAILED)


def _is_unused(membership: Membership) -> bool:
    user = membership.user
    return membership.is_accepted and user.invited_to_id == membership.project_id and not user.last_login


def _link(membership: Membership, site: str) -> str:
    """Someone who has an account is led only to their Projects page."""
    query = {"invitation": invitation_key(membership)} if membership.needs_link else None
    path = password_link(membership.user) if _is_unused(membership) else reverse("projects", query=query)
    return site.rstrip("/") + path


def _email(membership: Membership, site: str) -> EmailMessage:
    context = {"membership": membership, "link": _link(membership, site), "is_new": _is_unused(membership)}
    body = render_to_string("account/invitation.txt", context | {"link_days": LINK_LIFE.days})
    project_name = " ".join(membership.project.name.split())
    return EmailMessage(f"Your invitation to {project_name} in MPT Studio", body, to=[membership.email])
