"""Which account an identity at the provider opens. Only proof of both ties them: never a name or an address."""

import re
from contextlib import suppress
from itertools import count
from unicodedata import normalize

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.db.models import ProtectedError

from scoring.engine.errors import InputError
from scoring.models import Event, Membership, User
from scoring.projects.accounts import choose_password
from scoring.projects.audit_log import record

_LONGEST_STEM = 140


def as_username(written: str) -> str:
    """Leaves out what a username cannot have, such as the apostrophe of an address."""
    return re.sub(r"[^\w.@+-]", "", normalize("NFKC", written))[:_LONGEST_STEM]


def free_username(wanted: str) -> str:
    """Gives that name, with a number after it if someone has it."""
    stem = as_username(wanted) or "member"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not User.objects.named(name).exists())


@transaction.atomic
def link_identity(*, identity: SocialAccount, user: User) -> None:
    """Lets the identity open the account. If signing in with it has made an empty account before, that one ends."""
    earlier = identity.user if identity.pk and identity.user != user else None
    if earlier and earlier.is_admitted:
        raise InputError(f"That sign-in belongs to the account {earlier} already, so it was not linked.")
    identity.user = user
    identity.save()
    if earlier:
        _merge(earlier, into=user)


@transaction.atomic
def use_link(*, identity: SocialAccount, user_id: int, token: str) -> User:
    """Uses the link of an invitation or a reset through the provider, and returns the account to sign in to.

    Someone who has an account keeps it, and gets the memberships of the new one that was made for them.
    """
    user = User.objects.select_for_update().filter(pk=user_id).first()
    if not user or not default_token_generator.check_token(user, token):
        raise InputError("That link no longer works. Ask your project's owner for a new one.")
    holder: User | None = identity.user if identity.pk else None
    if holder and holder.is_admitted and holder.is_active and user.invited_to_id and not user.last_login:
        _merge(user, into=holder)
        return holder
    link_identity(identity=identity, user=user)
    choose_password(user=user, password=None)
    return user


def _merge(unused: User, *, into: User) -> None:
    """Hands on the memberships and invitations of an account that has done no work, and ends it."""
    for membership in Membership.with_invitations.filter(user=unused):
        kept = Membership.with_invitations.filter(project=membership.project, user=into).first()
        if kept and (kept.is_accepted or not membership.is_accepted):
            membership.delete()
        else:
            if kept:
                kept.delete()
            Membership.with_invitations.filter(pk=membership.pk).update(user=into, notice="")
        text = f"{unused} signed in through single sign-on as {into}, and goes on under that name."
        record(membership.project, into, Event.Kind.MEMBERSHIP, text)
    unused.is_active = False
    unused.email = ""
    choose_password(user=unused, password=None)
    with suppress(ProtectedError), transaction.atomic():  # One that a log names stays, closed.
        unused.delete()
