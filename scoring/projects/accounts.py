"""Who holds an account: the links with which people choose their passwords, and resets."""

import secrets
from contextlib import suppress
from datetime import timedelta

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from axes.utils import reset as end_lockout
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import ProtectedError, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.models import Event, Membership, Project, Role, User
from scoring.projects.audit_log import record

LINK_LIFE = timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)


def password_link(user: User) -> str:
    """The path at which to take up the account, by choosing a password or through the provider.

    It works until it expires or the password changes.
    """
    return reverse(
        "choose-password", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )


def give_password(user: User) -> str:
    """Sets and returns a temporary password. Signing in with it leads to the `password_link`, and nowhere else."""
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.has_given_password = True
    user.given_password_expires_at = timezone.now() + LINK_LIFE
    user.save()
    return password


@transaction.atomic
def choose_password(*, user: User, password: str | None) -> None:
    """Sets the holder's own password, unless another has been set since `user` was read. Earlier links end.

    None is for a holder who signs in through the provider.
    """
    if not User.objects.select_for_update().filter(pk=user.pk, password=user.password):
        raise InputError("The password has just been changed from somewhere else, so this one was not saved.")
    user.set_password(password)
    user.has_given_password = False
    user.given_password_expires_at = None
    user.save()
    user.memberships.update(notice="")
    end_lockout(username=user.username)


@transaction.atomic
def reset_access(*, membership: Membership, by: User) -> str:
    """Ends the member's ways of signing in, sessions, API tokens and any lock-out, and returns their `password_link`.

    Whoever has the link can take the account, unless it has a second factor, which stays. So a reset must open nothing
    that `by` does not own already.
    """
    user = User.objects.select_for_update().get(pk=membership.user_id)
    owned = by.memberships.filter(role=Role.OWNER).values_list("project", flat=True)
    if user == by:
        raise InputError("Change your own password under Account, at the top of the page.")
    if not membership.is_accepted:
        raise InputError(f"{user} has not accepted the invitation, so you cannot reset their access.")
    is_theirs = user.invited_to_id in owned and not user.memberships.exclude(project__in=owned).exists()
    if not (by.is_superuser or (is_theirs and not user.is_superuser)):
        raise InputError(
            f"The account {user} was made for, or is used in, a project that you do not own. "
            "Ask whoever runs this server to reset it."
        )
    _end_invitations(invitations_of(user).exclude(project__in=owned), "the account was reset in another project")
    record(membership.project, by, Event.Kind.MEMBERSHIP, f"Reset the access of {user}.")
    _end_access(user)
    return password_link(user)


@transaction.atomic
def reset_account(username: str, *, with_second_factor: bool = False) -> str:
    """Resets any account, for whoever runs the server, and returns a temporary password. Its projects log it.

    A command may not know at which address the server is reached, so it gives a link only where passwords are off.
    """
    if not (user := User.objects.named(username).filter(is_active=True).first()):
        raise InputError(f'There is no account "{shortened(username)}".')
    what = "access and the second factor" if with_second_factor else "access"
    for membership in user.memberships.select_related("project"):
        record(membership.project, None, Event.Kind.MEMBERSHIP, f"Reset the {what} of {user}.")
    if with_second_factor:
        Authenticator.objects.filter(user=user).delete()
    _end_access(user)
    return give_password(user) if settings.MPT_LOCAL_SIGN_IN else settings.MPT_PUBLIC_URL + password_link(user)


def delete_unused_accounts(project: Project) -> None:
    """Deletes those that were made for the project, were never signed in to, and are no longer a member anywhere.

    Their links would otherwise still let someone in, and their names could not be given out again.
    """
    unused = User.objects.filter(invited_to=project, last_login=None)
    for user in unused.exclude(pk__in=Membership.objects.values("user")):
        with suppress(ProtectedError), transaction.atomic():  # An account that has work under its name stays.
            _end_invitations(invitations_of(user), "the account was removed before anyone had used it")
            user.delete()


def invitations_of(user: User) -> QuerySet[Membership]:
    """Gives those that wait for this person's answer."""
    return Membership.with_invitations.filter(user=user, is_accepted=False)


def _end_invitations(invitations: QuerySet[Membership], reason: str) -> None:
    for invitation in invitations:
        text = f"The invitation of {invitation.user} ended, because {reason}."
        record(invitation.project, None, Event.Kind.MEMBERSHIP, text)
        invitation.delete()


def _end_access(user: User) -> None:
    user.set_unusable_password()  # It is random, so that earlier links and sessions end too.
    user.email = ""  # The provider verified it for whoever held the account until now.
    user.save()
    SocialAccount.objects.filter(user=user).delete()
    user.memberships.update(notice="", email="")  # The address may be wrong, so no email may take a new link there.
    user.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    end_lockout(username=user.username)
