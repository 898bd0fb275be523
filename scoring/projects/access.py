"""Who may do what. To someone outside a project, nothing in it exists."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from scoring.db.prepared import prepared
from scoring.models import Item, Membership, Project, Response, Role, User


class Ability(StrEnum):
    VIEW = "view"
    IMPORT = "import"
    AUTHOR = "author"
    REVIEW = "review"
    """See clusters, and with them held-out responses and final scores."""
    RATE = "rate"
    DEVELOP = "develop"
    """Compare clusters across languages, and work on findings."""
    EXPORT = "export"
    MANAGE = "manage"


ABILITIES: dict[str, frozenset[Ability]] = {
    Role.OWNER: frozenset(Ability),
    Role.AUTHOR: frozenset({Ability.VIEW, Ability.IMPORT, Ability.AUTHOR}),
    Role.RATER: frozenset({Ability.VIEW, Ability.REVIEW, Ability.RATE}),
    Role.DEVELOPER: frozenset({Ability.VIEW, Ability.REVIEW, Ability.DEVELOP}),
}


@dataclass(frozen=True)
class Access:
    user: User
    project: Project
    role: str

    def can(self, ability: Ability) -> bool:
        return ability in ABILITIES[self.role]

    def responses(self, item: Item) -> QuerySet[Response]:
        """Of every revision. Authors never see the held-out ones."""
        responses = item.responses.all()
        return responses if self.can(Ability.REVIEW) else responses.filter(partition=Response.Partition.DEVELOPMENT)

    def context(self, **more: Any) -> dict[str, Any]:
        """What every page of a project needs."""
        return {"project": self.project, "can": {ability.value: self.can(ability) for ability in Ability}, **more}


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def memberships_of(request: HttpRequest) -> QuerySet[Membership]:
    """Those that the request may use."""
    memberships = Membership.objects.filter(user=signed_in(request)).select_related("project")
    if not getattr(request, "auth", None):
        return memberships
    project_ids = memberships.values_list("project", flat=True)
    return memberships.filter(project__in=[pk for pk in project_ids if _is_in_reach(request, pk)])


def _is_in_reach(request: HttpRequest, project_id: int) -> bool:
    """An API token may reach only some of its maker's projects, and is an outsider to the others."""
    token = getattr(request, "auth", None)
    return not token or token.reaches(project_id)


@prepared
def _memberships(user_id: int, project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user_id, project=project_id).select_related("project")


def project_access(request: HttpRequest, project_id: int, ability: Ability) -> Access:
    user = signed_in(request)
    membership = next(iter(_memberships(user.pk, project_id)), None)
    if not membership or not _is_in_reach(request, project_id):
        raise Http404
    access = Access(user, membership.project, membership.role)
    if not access.can(ability):
        raise PermissionDenied(
            f"Your role in this project ({membership.get_role_display().lower()}) does not allow this."
        )
    return access


def item_access(request: HttpRequest, item_id: int, ability: Ability) -> tuple[Item, Access]:
    item = get_object_or_404(Item.objects.select_related("version"), pk=item_id)
    return item, project_access(request, item.project_id, ability)
