"""Who may give a blind check, who may rule, and who may change a score that is in question or has been ruled on."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

from django.db.models import BigIntegerField, Q, QuerySet

from clustering.models import Check, CheckQuerySet, Cluster, Member, Move, Task
from clustering.models.tasks import is_about
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_exists, prepared_values
from scoring.engine.errors import InputError
from scoring.models import Coverage, FinalScore, Item, Membership, Rating, Role, User
from scoring.projects.limits import limits_of
from scoring.scores.examples import is_given_away
from scoring.scores.viewings import last_viewed

Languages = tuple[str, ...]
"""Those that a member rates. Empty means all."""


def scorers_of(response_ids: Collection[int], *, until: int | None = None) -> dict[int, set[int]]:
    """For each response, the people who scored it or anything in its cluster, up to the rating with the id `until`.

    A score that was undone counts too, since its giver still knows it.
    """
    scorers: dict[int, set[int]] = {pk: set() for pk in response_ids}
    for pk, user_id in _scorers(id_set(response_ids), until or BigIntegerField.MAX_BIGINT) if scorers else ():
        scorers[pk].add(user_id)
    return scorers


@prepared_values
def _scorers(response_ids: IdSet, until: int) -> QuerySet[Any, tuple[int, int]]:
    given = Rating.objects.exclude(source=Rating.Source.IMPORTED).filter(pk__lte=until)
    direct = given.filter(response__any_of=response_ids).values_list("response", "created_by")
    covering = Coverage.objects.filter(response__any_of=response_ids, rating__lte=until)
    beside = "response__member__cluster__members"
    in_clusters = given.filter(is_second=False, **{f"{beside}__pk__any_of": response_ids})
    return direct.union(
        covering.values_list("response", "rating__created_by"), in_clusters.values_list(beside, "created_by")
    )


def parties_to(check: Check) -> set[int]:
    """The people whose scores a disagreement is between."""
    if check.kind == Check.Kind.PASSED_ON:
        return set(check.parties.values_list("pk", flat=True))
    # A check that has passed to a copy may have its scores on the response that it came from.
    givers = {rating.created_by_id for rating in (check.first, check.answer) if rating}
    return givers | scorers_of([check.response_id], until=check.answer_id)[check.response_id]


def _with_scores(checks: CheckQuerySet) -> CheckQuerySet:
    """With all that it takes to tell who may rule on them."""
    return checks.select_related("response", "first", "answer", "ruling__superseded_by").order_by("pk")


@prepared
def _checks(ids: IdSet) -> QuerySet[Check]:
    return _with_scores(Check.objects.filter(pk__any_of=ids))


def checks_with_ids(item: Item, ids: Collection[int]) -> list[Check]:
    """Gives those of the item's checks, the oldest first, with their responses and scores."""
    checks = _checks(id_set(ids)) if ids else []
    for check in checks:
        check.item = check.response.item = item
    return checks


@prepared_values
def _standing_about(item_id: int, cluster_id: int) -> QuerySet[Check, int]:
    # Few checks are disputed or ruled on, and asking that first saves the joins for all the others.
    checks = Check.objects.filter(Q(is_disputed=True) | Q(ruling__isnull=False), is_about(cluster_id), item=item_id)
    return checks.standing().values_list("pk", flat=True)


def standing_about(cluster: Cluster) -> list[Check]:
    """Gives the checks about the cluster that are open or ruled on, the oldest first."""
    ids = _standing_about(cluster.item_id, cluster.pk)
    return checks_with_ids(cluster.item, ids) if ids else []


def _has_viewed(user: User, check: Check) -> bool:
    """Whether the user has looked at the item's scores while the one that they now check was on view."""
    # A score that waits for a second rating has been hidden from its possible second raters since it was given.
    if not (viewed_at := last_viewed(check.item, user, with_hidden=check.first is not None)):
        return False
    # A computed score has no time of its own. It may have been shown as a guess long before it was settled.
    rating = check.first or FinalScore.objects.get(pk=check.response_id).rating
    return rating is None or rating.created_at <= viewed_at


@prepared_exists
def _was_shown_a_score(item_id: int, user_id: int, response_id: int) -> QuerySet[Task]:
    """Whether a task in the response's cluster asked the user for a ruling, or proposed a score to them on the board.

    A ruling may have taken that task's response out of the cluster since.
    """
    home = Member.objects.filter(pk=response_id).values("cluster")
    departed = Move.objects.filter(source__in=home).values("response")
    tasks = Task.objects.filter(item=item_id, rater=user_id).filter(Q(kind=Task.Kind.ADJUDICATION) | ~Q(chances=[]))
    return tasks.filter(Q(response__member__cluster__in=home) | Q(response__in=departed))


@prepared
def _active_members(project_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(project=project_id, user__is_active=True).only(
        "project", "user", "role", "languages"
    )


class Team:
    """The people who can rate an item."""

    def __init__(self, item: Item) -> None:
        self.item = item

    def may_check(self, user: User, kind: str, languages: Mapping[int, str]) -> set[int]:
        """The ids of the responses on which the user may give a blind check of this kind, given each's language."""
        scorers = scorers_of(languages.keys())
        return {pk for pk, language in languages.items() if user.pk in self._checkers(kind, language, scorers[pk])}

    def is_independent(self, user: User, check: Check) -> bool:
        """Whether the user's blind score would be. An owner's never is, since an owner can export every score."""
        has_part = user.pk in scorers_of([check.response_id])[check.response_id]
        if self.is_owner(user) or has_part or is_given_away(check.response):
            return False
        return not (_has_viewed(user, check) or _was_shown_a_score(check.item_id, user.pk, check.response_id))

    def may_rule(self, user: User, check: Check) -> bool:
        """A flag is for an owner. An owner rules on their own score only if there is nobody else to do it."""
        if check.kind == Check.Kind.FLAG:
            return self.is_owner(user)
        parties = parties_to(check)
        others = self._readers(check.response.language, Role.RATER, Role.OWNER) - parties
        if self.is_owner(user):
            return user.pk not in parties or not others
        return user.pk in others

    def refusal(self, user: User, checks: CheckQuerySet) -> str:
        """Why the user may not change the scores that these checks are about. It is empty if they may."""
        return self.refusal_by(user, _with_scores(checks.standing()))

    def refusal_by(self, user: User, standing: Iterable[Check]) -> str:
        """The `refusal`, given the checks that are open or ruled on."""
        for check in standing:
            if ruling := check.active_ruling:
                if ruling.created_by_id != user.pk and not (self.is_owner(user) and self.may_rule(user, check)):
                    return (
                        f"{ruling.created_by} has ruled on this score. "
                        "Only they, or an owner who had no part in the disagreement, can change it."
                    )
            elif not self.may_rule(user, check):
                if check.kind == Check.Kind.FLAG:
                    return "This is flagged for an owner, so only an owner can change its score."
                return "This score waits for a ruling by someone who had no part in it, so you cannot change it."
        return ""

    def refusal_about(self, user: User, cluster: Cluster) -> str:
        """The `refusal` for a whole cluster."""
        return self.refusal_by(user, standing_about(cluster))

    def require_may_change(self, user: User, checks: CheckQuerySet) -> None:
        """Raises `InputError` with the `refusal`, if there is one."""
        if refusal := self.refusal(user, checks):
            raise InputError(refusal)

    def is_owner(self, user: User) -> bool:
        return any(member.user_id == user.pk and member.role == Role.OWNER for member in self._members)

    def _checkers(self, kind: str, language: str, scorers: set[int]) -> set[int]:
        """Raters who had no part in the score, or else owners. Someone who rates alone samples their own work."""
        if raters := self._readers(language, Role.RATER) - scorers:
            return raters
        owners = self._readers(language, Role.OWNER) - scorers
        if kind == Check.Kind.SECOND or owners & self._at_work:
            return owners
        return owners | scorers

    def _readers(self, language: str, *roles: Role) -> set[int]:
        return {member.user_id for member in self._members if member.role in roles and reads(member, language)}

    @cached_property
    def _members(self) -> list[Membership]:
        """Without the raters who get no work in the item, so that no check or ruling waits for them."""
        members = _active_members(self.item.project_id)
        limits = limits_of(members)
        return [member for member in members if limits[member.user_id].allow_work(self.item.pk)]

    @cached_property
    def _at_work(self) -> set[int]:
        scored = Task.objects.filter(item=self.item, outcome=Task.Outcome.SCORED)
        return set(scored.values_list("rater", flat=True).distinct())


def in_languages(field: str, languages: Languages) -> Q:
    """Picks the rows whose language, in that field, is rated by a member with these languages."""
    return Membership(languages=list(languages)).in_languages(field)


def reads(member: Membership, language: str) -> bool:
    """Whether the member rates responses in the language."""
    return not member.languages or any(f"{language}-".startswith(f"{tag}-") for tag in member.languages)
