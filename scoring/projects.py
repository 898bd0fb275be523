"""Creating projects and managing their members."""

import secrets

from django.db import transaction

from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_tag
from scoring.engine.tables.cells import shortened
from scoring.models import Membership, Project, Role, User


@transaction.atomic
def create_project(*, name: str, owner: User, description: str = "", is_demo: bool = False) -> Project:
    project = Project.objects.create(name=name, description=description, is_demo=is_demo)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project


@transaction.atomic
def add_member(*, project: Project, username: str, role: str) -> str | None:
    """Makes the account if there is none, and then returns its password."""
    user = User.objects.filter(username__iexact=username).first()
    password = None if user else secrets.token_urlsafe(12)
    user = user or User.objects.create_user(username, password=password)
    if not Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})[1]:
        raise InputError(f"{user.username} is a member already.")
    return password


@transaction.atomic
def change_role(*, membership: Membership, role: str | None) -> None:
    """A role of None removes the member. Their ratings stay."""
    owners = list(membership.project.memberships.select_for_update().filter(role=Role.OWNER))
    if owners == [membership] and role != Role.OWNER:
        raise InputError("A project needs an owner. Make someone else an owner first.")
    if role is None:
        membership.delete()
    else:
        membership.role = role
        membership.save(update_fields=["role"])


def choose_languages(*, membership: Membership, written: str) -> None:
    """Tags or English names, between commas or spaces. "fr" includes "fr-CA", and none means every language."""
    tags = {name: language_tag(name) for name in written.replace(",", " ").split()}
    if unknown := [name for name, tag in tags.items() if not tag]:
        raise InputError(f'"{shortened(unknown[0])}" is no language. Use codes such as en, fr-CA.')
    membership.languages = list(dict.fromkeys(tags.values()))
    membership.save(update_fields=["languages"])
