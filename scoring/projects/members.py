"""Creating projects and managing their members."""

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac

from scoring.engine.errors import InputError
from scoring.engine.reading.language import language_tag
from scoring.engine.text import shortened
from scoring.models import Event, Membership, Project, Role, User
from scoring.models.projects import fold_name
from scoring.projects.accounts import delete_unused_accounts, invitations_of
from scoring.projects.audit_log import record
from scoring.scores.viewings import note_change_of_languages, note_full_view
from scoring.signals import member_removed


@transaction.atomic
def create_project(*, name: str, owner: User, description: str = "", is_demo: bool = False) -> Project:
    project = Project.objects.create(name=name, description=description, is_demo=is_demo)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    record(project, owner, Event.Kind.MEMBERSHIP, "Created the project, as its owner.")
    return project


def members_and_invited(project: Project) -> QuerySet[Membership]:
    """Gives the project's memberships, with the invitations that wait for an answer."""
    return Membership.with_invitations.filter(project=project).select_related("user")


@transaction.atomic
def add_member(*, project: Project, username: str, role: str, by: User | None = None) -> Membership:
    """Invites the account of that name. If there is none, it makes one with no password, which is a member at once."""
    account = {"username": username, "invited_to": project, "password": make_password(None)}
    user, is_new = User.objects.get_or_create(folded_name=fold_name(username), defaults=account)
    membership, is_added = Membership.with_invitations.get_or_create(
        project=project, user=user, defaults={"role": role, "is_accepted": is_new}
    )
    if not is_added:
        raise InputError(f"{user} is {'a member' if membership.is_accepted else 'invited'} already.")
    deed = f"Added {user}, with a new account," if is_new else f"Invited {user}, who had an account,"
    record(project, by, Event.Kind.MEMBERSHIP, f"{deed} as {Role(role).label.lower()}.")
    return membership


def invitation_key(invitation: Membership) -> str:
    """Gives what the link of an invitation that `needs_link` carries. It is of use only to the invited account."""
    return salted_hmac("invitation", f"{invitation.pk} {invitation.email}", algorithm="sha256").hexdigest()[:32]


def can_accept(invitation: Membership, key: str) -> bool:
    """Whether the invited account can accept with this key, which is empty if it came by no link."""
    return not invitation.needs_link or constant_time_compare(key, invitation_key(invitation))


@transaction.atomic
def answer_invitation(*, user: User, membership_id: int, is_accepted: bool, key: str = "") -> Project:
    """Accepts or declines one of the user's own invitations, and returns its project."""
    if not (invitation := invitations_of(user).select_for_update().filter(pk=membership_id).first()):
        raise InputError("That invitation has been answered or withdrawn.")
    if is_accepted:
        if not can_accept(invitation, key):
            raise InputError("To accept that invitation, open the link that you were sent.")
        invitation.is_accepted = True
        invitation.notice = ""
        invitation.save(update_fields=["is_accepted", "notice"])
        User.objects.filter(pk=user.pk).update(is_admitted=True)
    else:
        invitation.delete()
    text = f"{'Accepted' if is_accepted else 'Declined'} the invitation to be {invitation.get_role_display().lower()}."
    record(invitation.project, user, Event.Kind.MEMBERSHIP, text)
    return invitation.project


@transaction.atomic
def change_role(*, membership: Membership, role: str | None, by: User | None = None) -> None:
    """A role of None removes the member, or withdraws the invitation. Their ratings stay."""
    owners = list(membership.project.memberships.select_for_update().filter(role=Role.OWNER))
    if owners == [membership] and role != Role.OWNER:
        raise InputError("A project needs an owner. Make someone else an owner first.")
    if role is None:
        membership.delete()
        if membership.is_accepted:
            note_full_view(membership)
            member_removed.send(Membership, user=membership.user, project=membership.project)
        record(membership.project, by, Event.Kind.MEMBERSHIP, f"Removed {membership.user}.")
        delete_unused_accounts(membership.project)
    elif role != membership.role:
        change = f"from {Role(membership.role).label} to {Role(role).label}".lower()
        record(membership.project, by, Event.Kind.MEMBERSHIP, f"Changed the role of {membership.user} {change}.")
        if membership.is_accepted and membership.role != Role.RATER:  # Scores are hidden only from raters.
            note_full_view(membership)
        membership.role = role
        membership.save(update_fields=["role"])


def choose_languages(*, membership: Membership, written: str) -> None:
    """Tags or English names, between commas or spaces. "fr" includes "fr-CA", and none means every language."""
    tags = {name: language_tag(name) for name in written.replace(",", " ").split()}
    if unknown := [name for name, tag in tags.items() if not tag]:
        raise InputError(f'"{shortened(unknown[0])}" is no language. Use codes such as en, fr-CA.')
    languages = list(dict.fromkeys(tags.values()))
    if languages != membership.languages:
        note_change_of_languages(membership)
    membership.languages = languages
    membership.save(update_fields=["languages"])
