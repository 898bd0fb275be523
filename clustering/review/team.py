"""Who may give a blind check, who may rule, and who may change a score that is in question or has been ruled on."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from django.db.models import Q, QuerySet

from clustering.models import Check, CheckQuerySet, Cluster, Member, Move, Task
from scoring.db.prepared import prepared
from scoring.engine.errors import InputError
from scoring.models import Coverage, FinalScore, Item, Membership, Rating, Response, Role, User
from scoring.projects.limits import limits_of
from scoring.scores.examples import is_given_away
from scoring.scores.viewings import last_viewed


def scorers_of(response_ids: Collection[int], *, until: int | None = None) -> dict[int, set[int]]:
    """For each response, the people who scored it or anything in its cluster, up to the rating with the id `until`.

    A score that was undone counts too, since its giver still knows it.
    """
    given = Rating.objects.exclude(source=Rating.Source.IMPORTED)
    covered = Coverage.objects.filter(response__in=response_ids)
    if until:
        given = given.filter(pk__lte=until)
        covered = covered.filter(rating__lte=until)
    homes = dict(Member.objects.filter(pk__in=response_ids).values_list("pk", "cluster"))
    in_clusters = given.filter(is_second=False, response__member__cluster__in=set(homes.values()))
    by_cluster = _grouped(in_clusters.values_list("response__member__cluster", "created_by").distinct())
    direct = _grouped(given.filter(response__in=response_ids).values_list("response", "created_by"))
    covering = _grouped(covered.values_list("response", "rating__created_by"))
    return {pk: direct[pk] | covering[pk] | by_cluster[homes.get(pk, 0)] for pk in response_ids}


def parties_to(check: Check) -> set[int]:
    """The people whose scores a disagreement is between."""
    if check.kind == Check.Kind.PASSED_ON:
        return set(check.parties.values_list("pk", flat=True))
    # A check that has passed to a copy may have its scores on the response that it came from.
    givers = {rating.created_by_id for rating in (check.first, check.answer) if rating}
    return givers | scorers_of([check.response_id], until=check.answer_id)[check.response_id]


@prepared
def _first_dispute(item_id: int, cluster_id: int) -> QuerySet[Check]:
    about = Q(cluster=cluster_id) | Q(response__member__cluster=cluster_id)
    return Check.objects.filter(about, Q(is_disputed=True) | Q(ruling__isnull=False), item=item_id)[:1]


def has_dispute(cluster: Cluster) -> bool:
    """Whether any check about it could be open or ruled on. Every key asks several times, and nearly always gets no."""
    return bool(_first_dispute(cluster.item_id, cluster.pk))


def _has_viewed(user: User, check: Check) -> bool:
    """Whether the user has looked at the item's scores while the one that they now check was on view."""
    # A score that waits for a second rating has been hidden from its possible second raters since it was given.
    if not (viewed_at := last_viewed(check.item, user, with_hidden=check.first is not None)):
        return False
    # A computed score has no time of its own. It may have been shown as a guess long before it was settled.
    rating = check.first or FinalScore.objects.get(pk=check.response_id).rating
    return rating is None or rating.created_at <= viewed_at


def _was_shown_a_score(user: User, check: Check) -> bool:
    """Whether a task in its cluster asked the user for a ruling, or proposed a score to them on the board.

    A ruling may have taken that task's response out of the cluster since.
    """
    home = Member.objects.filter(pk=check.response_id).values("cluster")
    departed = Move.objects.filter(source__in=home).values("response")
    tasks = Task.objects.filter(item=check.item_id, rater=user).filter(Q(kind=Task.Kind.ADJUDICATION) | ~Q(chances=[]))
    return tasks.filter(Q(response__member__cluster__in=home) | Q(response__in=departed)).exists()


def _grouped(pairs: Iterable[tuple[int, int]]) -> defaultdict[int, set[int]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


class Team:
    """The people who can rate an item."""

    def __init__(self, item: Item) -> None:
        self.item = item

    def may_check(self, user: User, kind: str, responses: QuerySet[Response]) -> set[int]:
        """The ids of the responses on which the user may give a blind check of this kind."""
        languages = dict(responses.values_list("pk", "language"))
        scorers = scorers_of(languages.keys()) if languages else {}
        return {pk for pk, language in languages.items() if user.pk in self._checkers(kind, language, scorers[pk])}

    def is_independent(self, user: User, check: Check) -> bool:
        """Whether the user's blind score would be. An owner's never is, since an owner can export every score."""
        has_part = user.pk in scorers_of([check.response_id])[check.response_id]
        if self.is_owner(user) or has_part or is_given_away(check.response):
            return False
        return not (_has_viewed(user, check) or _was_shown_a_score(user, check))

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
        for check in checks.standing().select_related("response", "ruling__superseded_by", "ruling__created_by"):
            if ruling := check.active_ruling:
                if ruling.created_by != user and not (self.is_owner(user) and self.may_rule(user, check)):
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
        return self.refusal(user, Check.objects.about(cluster)) if has_dispute(cluster) else ""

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
        members = list(Membership.objects.filter(project=self.item.project_id, user__is_active=True))
        limits = limits_of(members)
        return [member for member in members if limits[member.user_id].allow_work(self.item.pk)]

    @cached_property
    def _at_work(self) -> set[int]:
        scored = Task.objects.filter(item=self.item, outcome=Task.Outcome.SCORED)
        return set(scored.values_list("rater", flat=True).distinct())


def reads(member: Membership, language: str) -> bool:
    """Whether the member rates responses in the language."""
    return not member.languages or any(f"{language}-".startswith(f"{tag}-") for tag in member.languages)
