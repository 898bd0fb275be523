"""Invites many people at once, after saying what each line of their list will do."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from scoring.accounts.identities import as_username
from scoring.accounts.lists import Person, role_named
from scoring.accounts.notices import has_mail_server, send_soon
from scoring.engine.errors import InputError
from scoring.engine.text import shortened
from scoring.models import Membership, Project, Role, User
from scoring.models.projects import fold_name
from scoring.projects.members import add_member, members_and_invited

_LONGEST_ADDRESS = 254


class Step(NamedTuple):
    """What is to be done for one person."""

    person: Person
    username: str = ""
    role: str = ""
    is_new: bool = False
    is_mailed: bool = False
    needs_link: bool = False
    """Whether an account that exists can accept only with a link."""
    refusal: str = ""
    """Why nothing is done."""

    @property
    def has_link(self) -> bool:
        return self.is_new or self.needs_link

    @property
    def role_label(self) -> str:
        return Role(self.role).label if self.role else ""


def plan_invitations(*, project: Project, people: Sequence[Person], usual_role: str) -> list[Step]:
    """Changes nothing. `usual_role` is for those whose line has none."""
    members = {membership.user.folded_name: membership for membership in members_and_invited(project)}
    taken = {name: _standing(membership) for name, membership in members.items()}
    addresses = {member.email.lower(): _standing(member) for member in members.values() if member.email}
    owned = Membership.objects.filter(user__in=project.owners(), role=Role.OWNER).values("project")
    colleagues = set(Membership.objects.filter(project__in=owned).values_list("user__folded_name", flat=True))
    steps = []
    for person in people:
        try:
            step = _step(person, usual_role, colleagues)
            name, address = fold_name(step.username), person.email.lower()
            if reason := taken.get(name) or addresses.get(address):
                raise InputError(reason)
        except InputError as error:
            steps.append(Step(person, refusal=str(error)))
            continue
        taken[name] = f"Line {person.line} has them already."
        if address:
            addresses[address] = taken[name]
        steps.append(step)
    return steps


@transaction.atomic
def invite_all(*, project: Project, steps: Sequence[Step], by: User, site: str) -> None:
    """Carries out all the steps, or none. `site` is the address at which the links in emails begin."""
    for step in steps:
        if step.refusal:
            continue
        membership = add_member(project=project, username=step.username, role=step.role, by=by)
        if membership.is_accepted != step.is_new:
            raise InputError(f"The account {step.username} has changed since the preview.")
        membership.email = step.person.email
        membership.needs_link = step.needs_link
        if step.is_mailed or step.has_link:
            membership.notice = Membership.Notice.WAITING if step.is_mailed else Membership.Notice.BY_HAND
        membership.save(update_fields=["email", "notice", "needs_link"])
    if any(step.is_mailed for step in steps):
        send_soon(project, site)


def _standing(membership: Membership) -> str:
    if not membership.is_accepted:
        return f"{membership.user} is invited already."
    return f"{membership.user} is a member already, and stays {membership.get_role_display().lower()}."


def _step(person: Person, usual_role: str, colleagues: set[str]) -> Step:
    """`colleagues` are the folded names of the members of all the projects that this one's owners own."""
    if person.problem:
        raise InputError(person.problem)
    if person.role and not role_named(person.role):
        raise InputError(f'"{shortened(person.role)}" is no role. Write owner, author, rater or item developer.')
    if person.email and not _is_address(person.email):
        raise InputError(f'"{shortened(person.email)}" is no email address.')
    username = person.username or _username_for(person.email.lower())
    if not username:
        raise InputError("It has no email address or username.")
    if fold_name(as_username(username)) != fold_name(username):
        raise InputError(
            f'"{shortened(username)}" is no email address, and a username has only letters, digits and @.+-_'
        )
    account = User.objects.named(username).first()
    if account and not account.is_active:
        raise InputError(f"The account {account} is closed. Give another username.")
    # Anyone can make an account that is named like someone else's address, and wait for their invitation.
    address = person.email.lower()
    is_known = bool(person.username) or fold_name(address) in colleagues
    return Step(
        person,
        username=account.username if account else as_username(username),
        role=role_named(person.role) or usual_role,
        is_new=not account,
        is_mailed=bool(person.email) and has_mail_server(),
        needs_link=account is not None and not is_known and account.email != address,
    )


def _is_address(written: str) -> bool:
    try:
        validate_email(written)
    except ValidationError:
        return False
    return len(written) <= _LONGEST_ADDRESS


def _username_for(address: str) -> str:
    """That of the account for which the provider has verified the address, or else the address itself."""
    verified = list(User.objects.filter(email=address).values_list("username", flat=True)) if address else []
    if len(verified) > 1:
        raise InputError("Several accounts have that address. Give a username.")
    return verified[0] if verified else as_username(address)
