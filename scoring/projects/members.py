"""Creating projects and managing their members."""

import secrets

from axes.utils import reset as end_lockout
from django.db import transaction
from django.utils import timezone

from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_tag
from scoring.engine.text import shortened
from scoring.models import Event, Membership, Project, Role, User
from scoring.projects.audit_log import record


@transaction.atomic
def create_project(*, name: str, owner: User, description: str = "", is_demo: bool = False) -> Project:
    project = Project.objects.create(name=name, description=description, is_demo=is_demo)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    record(project, owner, Event.Kind.MEMBERSHIP, "Created the project, as its owner.")
    return project


@transaction.atomic
def add_member(*, project: Project, username: str, role: str, by: User | None = None) -> str | None:
    """Makes the account if there is none, and then returns its password."""
    user = User.objects.filter(username__iexact=username).first()
    password = None if user else secrets.token_urlsafe(12)
    user = user or User.objects.create_user(username, password=password, invited_to=project, has_given_password=True)
    if not Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})[1]:
        raise InputError(f"{user.username} is a member already.")
    account = "with a new account" if password else "who had an account"
    record(project, by, Event.Kind.MEMBERSHIP, f"Added {user}, {account}, as {Role(role).label.lower()}.")
    return password


@transaction.atomic
def change_role(*, membership: Membership, role: str | None, by: User | None = None) -> None:
    """A role of None removes the member. Their ratings stay."""
    owners = list(membership.project.memberships.select_for_update().filter(role=Role.OWNER))
    if owners == [membership] and role != Role.OWNER:
        raise InputError("A project needs an owner. Make someone else an owner first.")
    if role is None:
        membership.delete()
        record(membership.project, by, Event.Kind.MEMBERSHIP, f"Removed {membership.user}.")
    elif role != membership.role:
        change = f"from {Role(membership.role).label} to {Role(role).label}".lower()
        record(membership.project, by, Event.Kind.MEMBERSHIP, f"Changed the role of {membership.user} {change}.")
        membership.role = role
        membership.save(update_fields=["role"])


@transaction.atomic
def reset_access(*, membership: Membership, by: User) -> str:
    """Ends the member's sessions, API tokens and any lock-out, and returns their new password.

    Anyone can create a project and add any account to it. So a reset must open nothing that `by` does not own already.
    """
    user, owned = membership.user, by.memberships.filter(role=Role.OWNER).values_list("project", flat=True)
    if user == by:
        raise InputError("Change your own password under Password, at the top of the page.")
    is_theirs = user.invited_to_id in owned and not user.memberships.exclude(project__in=owned).exists()
    if not (by.is_superuser or (is_theirs and not user.is_superuser)):
        raise InputError(
            f"The account {user} was made for, or is used in, a project that you do not own. "
            "Ask whoever runs this server to reset it."
        )
    record(membership.project, by, Event.Kind.MEMBERSHIP, f"Reset the access of {user}.")
    return _renew(user)


@transaction.atomic
def reset_account(username: str) -> str:
    """`reset_access` for whoever runs the server, and so for any account. Each of its projects logs it."""
    if not (user := User.objects.filter(username__iexact=username, is_active=True).first()):
        raise InputError(f'There is no account "{shortened(username)}".')
    for membership in user.memberships.select_related("project"):
        record(membership.project, None, Event.Kind.MEMBERSHIP, f"Reset the access of {user}.")
    return _renew(user)


def _renew(user: User) -> str:
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.has_given_password = True
    user.save(update_fields=["password", "has_given_password"])
    user.tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    end_lockout(username=user.username)
    return password


def choose_languages(*, membership: Membership, written: str) -> None:
    """Tags or English names, between commas or spaces. "fr" includes "fr-CA", and none means every language."""
    tags = {name: language_tag(name) for name in written.replace(",", " ").split()}
    if unknown := [name for name, tag in tags.items() if not tag]:
        raise InputError(f'"{shortened(unknown[0])}" is no language. Use codes such as en, fr-CA.')
    membership.languages = list(dict.fromkeys(tags.values()))
    membership.save(update_fields=["languages"])
