"""Who may do what. To someone outside a project, nothing in it exists."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import BigIntegerField, CharField, F, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.http import Http404, HttpRequest

from scoring.db.prepared import prepared
from scoring.models import Item, Membership, Project, Response, Role, User
from scoring.projects.limits import RaterLimits, limits_of


class Ability(StrEnum):
    ENTER = "enter"
    """See the items, with their prompts and guides."""
    BROWSE = "browse"
    """List, search and open responses and their human scores."""
    VIEW = "view"
    """See reports, counts and jobs. They may show any response with its ids and the computer's score."""
    IMPORT = "import"
    AUTHOR = "author"
    REVIEW = "review"
    """See clusters, and with them held-out responses and final scores."""
    RATE = "rate"
    """Score what the program hands out: in the queue, on the board, for a sample or for a re-mark."""
    RATE_CHOSEN = "rate_chosen"
    """Score a response or a cluster of one's own choice."""
    DEVELOP = "develop"
    """Compare clusters across languages, and work on findings."""
    EXPORT = "export"
    MANAGE = "manage"


_READING = frozenset({Ability.ENTER, Ability.BROWSE, Ability.VIEW})
ABILITIES: dict[str, frozenset[Ability]] = {
    Role.OWNER: frozenset(Ability),
    Role.AUTHOR: _READING | {Ability.IMPORT, Ability.AUTHOR},
    Role.RATER: _READING | {Ability.REVIEW, Ability.RATE, Ability.RATE_CHOSEN},
    Role.DEVELOPER: _READING | {Ability.REVIEW, Ability.DEVELOP},
}


@dataclass(frozen=True)
class Access:
    user: User
    project: Project
    role: str
    languages: tuple[str, ...] = ()
    """Those to which a rater is limited."""
    limits: RaterLimits = field(default_factory=RaterLimits)
    item_id: int | None = None
    """The one item that the request is about, if there is one."""

    def can(self, ability: Ability) -> bool:
        return not self.refusal(ability)

    def require(self, ability: Ability) -> None:
        """Raises `PermissionDenied`, with the reason, unless the member has the ability."""
        if refusal := self.refusal(ability):
            raise PermissionDenied(refusal)

    def refusal(self, ability: Ability) -> str:
        """Why the member lacks the ability. It is empty if they have it."""
        if ability not in ABILITIES[self.role]:
            return f"Your role in this project ({Role(self.role).label.lower()}) does not allow this."
        if self.role != Role.RATER or ability == Ability.ENTER:
            return ""
        if self.item_id is not None and self.item_id in self.limits.barred:
            return self.limits.barred[self.item_id]
        # A rater who could look a response up could tell a seeded check from live work.
        if self.item_id in self.limits.seeded and ability != Ability.RATE:
            return "In this item, raters work only from the board and the queue."
        is_limited = self.languages or (self.item_id is None and any(self.limits))
        if ability == Ability.VIEW and (self.is_shielded or is_limited):
            return "This shows students, scores or work that raters are not shown in this project."
        return ""

    @property
    def is_shielded(self) -> bool:
        """Whether the member is a rater from whom students' ids and attributes, and the computer's scores, are kept."""
        return self.role == Role.RATER and not self.project.raters_see_all

    def name_of(self, response: Response) -> str:
        """Its id in imported files may hold the student's, so a shielded rater gets the program's own number."""
        return f"#{response.pk}" if self.is_shielded else response.key

    def name_in(self, field: str) -> Concat | F:
        """`name_of` the response in that field, for a query."""
        return Concat(Value("#"), Cast(field, CharField())) if self.is_shielded else F(f"{field}__key")

    def in_languages(self, field: str) -> Q:
        """Picks the rows whose language, in that field, the member may read."""
        return Membership(languages=list(self.languages)).in_languages(field)

    def items(self) -> QuerySet[Item]:
        """The project's, but for those to which a rater is not assigned."""
        return self.project.items.exclude(pk__in=self.limits.unassigned)

    def items_to_rate(self) -> QuerySet[Item]:
        """Those in which the member may give live scores now."""
        return self.items().exclude(pk__in=self.limits.barred)

    def responses(self, item: Item) -> QuerySet[Response]:
        """Of every revision. Authors never see the held-out ones."""
        responses = item.responses.filter(self.in_languages("language"))
        return responses if self.can(Ability.REVIEW) else responses.filter(partition=Response.Partition.DEVELOPMENT)

    def context(self, **more: Any) -> dict[str, Any]:
        """What every page of a project needs."""
        can = {ability.value: self.can(ability) for ability in Ability}
        return {"project": self.project, "access": self, "can": can, **more}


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


def access_of(membership: Membership) -> Access:
    """Gives the member's access to the whole project."""
    languages = tuple(membership.languages) if membership.role == Role.RATER else ()
    limits = limits_of([membership])[membership.user_id]
    return Access(membership.user, membership.project, membership.role, languages, limits)


def _access_to(request: HttpRequest, project_id: int) -> Access:
    user = signed_in(request)
    membership = next(iter(_memberships(user.pk, project_id)), None)
    if not membership or not _is_in_reach(request, project_id):
        raise Http404
    membership.user = user
    return access_of(membership)


def project_access(request: HttpRequest, project_id: int, ability: Ability) -> Access:
    access = _access_to(request, project_id)
    access.require(ability)
    return access


@prepared
def _items_with_id(item_id: int) -> QuerySet[Item]:
    return Item.objects.filter(pk=item_id).select_related("version")


def item_access(request: HttpRequest, item_id: int, ability: Ability) -> tuple[Item, Access]:
    """To a rater, an item to which they are not assigned does not exist."""
    if item_id > BigIntegerField.MAX_BIGINT or not (item := next(iter(_items_with_id(item_id)), None)):
        raise Http404
    access = replace(_access_to(request, item.project_id), item_id=item.pk)
    if item.pk in access.limits.unassigned:
        raise Http404
    access.require(ability)
    return item, access
