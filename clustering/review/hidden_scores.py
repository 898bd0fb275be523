"""Which scores a person must not be shown, so that a blind check stays blind. Every page and route asks here."""

from typing import cast

from django.db.models import Exists, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from clustering.engine.colours import Colour
from clustering.models import Check, Cluster, Member, ReviewPlan, Task
from clustering.review.blind_checks import left_to_sample_in
from clustering.review.team import Team
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_exists, prepared_values
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.models import Coverage, FinalScore, Item, Response, Role, User
from scoring.reports.blind import responses_in_turn
from scoring.scores.hidden import HIDDEN_REFUSAL, HiddenScores
from scoring.scores.human import INDEPENDENT
from scoring.signals import finding_blind_work, hiding_scores

_BLIND_KINDS = (Task.Kind.SECOND, Task.Kind.AUDIT)


@receiver(hiding_scores)
def hidden_scores_for(item: Item, user: User, role: str, **_: object) -> HiddenScores:
    """A whole cluster is hidden, since its other members would give the score away. So is one settled by it."""
    blind = _to_check(item, user, role) | set(responses_in_turn(item.pk, user.pk, timezone.now()))
    for _receiver, found in finding_blind_work.send(Item, item=item, user=user):
        blind |= cast("set[int]", found)
    if role == Role.RATER:  # Whatever they have open counts, so that being hidden does not mark a check out.
        blind |= {task.response_id for task in open_tasks(item.pk, user.pk) if task.kind != Task.Kind.ADJUDICATION}
    if not blind:
        return HiddenScores()
    homes = _homes(id_set(blind))
    rated = _numbers_of_rated(id_set(homes))
    inferred = _settled_by(item.pk, id_set(rated)) if rated else []
    response_ids, cluster_ids = sorted(blind), sorted({*homes, *inferred})
    responses = _is_hidden(id_set(response_ids), id_set(cluster_ids), has_guesses=bool(rated))
    return HiddenScores(responses, cluster_ids, is_for_checks=True, has_guesses=bool(rated), response_ids=response_ids)


def hides(hidden: HiddenScores, response_id: int) -> bool:
    """Whether the response is among what `hidden_scores_for` gave."""
    ids = id_set(hidden.response_ids), id_set(hidden.cluster_ids)
    return hidden.is_for_checks and _hides(response_id, *ids, has_guesses=hidden.has_guesses)


@prepared_exists
def _hides(response_id: int, blind: IdSet, cluster_ids: IdSet, *, has_guesses: bool) -> QuerySet[Response]:
    return Response.objects.filter(_is_hidden(blind, cluster_ids, has_guesses=has_guesses), pk=response_id)


def _is_hidden(blind: IdSet, cluster_ids: IdSet, *, has_guesses: bool) -> Q:
    responses = Q(pk__any_of=blind) | Q(pk__in=Member.objects.filter(cluster__any_of=cluster_ids).values("response"))
    if has_guesses:
        # A response that has left the cluster still has the decision in its history.
        responses |= Q(pk__in=Coverage.objects.filter(rating__clusters__pk__any_of=cluster_ids).values("response"))
        responses |= Q(final__source=FinalScore.Source.INFERRED, final__is_provisional=True)
    return responses


@prepared_values
def _homes(response_ids: IdSet) -> QuerySet[Member, int]:
    return Member.objects.filter(pk__any_of=response_ids).values_list("cluster", flat=True)


@prepared_values
def _numbers_of_rated(cluster_ids: IdSet) -> QuerySet[Cluster, int]:
    has_human_score = Q(decisions__isnull=False) | Q(members__response__final__source__in=INDEPENDENT)
    return Cluster.objects.filter(has_human_score, pk__any_of=cluster_ids).values_list("number", flat=True).distinct()


@prepared_values
def _settled_by(item_id: int, numbers: IdSet) -> QuerySet[Cluster, int]:
    settled = Cluster.objects.filter(item=item_id, colour__in=(Colour.GREEN, Colour.RED))
    return settled.filter(witness__any_of=numbers).values_list("pk", flat=True)


def awaits_check_by(user: User, response: Response) -> bool:
    """Whether the user is to give a blind score to the response, or to another in its cluster."""
    if not _has_check_beside(response.item_id, response.pk, user.pk):
        return False
    item = response.item
    role = user.memberships.filter(project=item.project_id).values_list("role", flat=True).first()
    blind = _to_check(item, user, role or "")
    home = set(_homes(id_set([response.pk])))
    return response.pk in blind or not home.isdisjoint(_homes(id_set(blind)))


@prepared_exists
def _has_check_beside(item_id: int, response_id: int, user_id: int) -> QuerySet[Item]:
    """Whether a blind check could wait there at all. It is asked twice for every key, and nearly always says no."""
    checks = Check.objects.filter(_beside(response_id), item=item_id, kind=Check.Kind.SECOND, answer=None)
    tasks = Task.objects.filter(_beside(response_id), item=item_id, rater=user_id, kind__in=_BLIND_KINDS)
    return Item.objects.filter(Exists(checks) | Exists(tasks), pk=item_id)


def _beside(response_id: int) -> Q:
    return Q(response=response_id) | Q(
        response__member__cluster__in=Member.objects.filter(pk=response_id).values("cluster")
    )


def require_no_check_awaited(user: User, response: Response) -> None:
    """Scoring it would replace the hidden score unchecked, and then show it. What the queue asked for is allowed."""
    if not awaits_check_by(user, response):
        return
    in_hand = open_tasks(response.item_id, user.pk)
    if not any(task.response_id == response.pk and task.kind not in _BLIND_KINDS for task in in_hand):
        raise InputError(HIDDEN_REFUSAL)


@prepared
def open_tasks(item_id: int, user_id: int) -> QuerySet[Task]:
    """Gives those that the user holds in the item, even if their lease has expired."""
    return Task.objects.filter(item=item_id, rater=user_id, outcome=Task.Outcome.OPEN)


def _to_check(item: Item, user: User, role: str) -> set[int]:
    return _blind_for_rater(item, user) if role == Role.RATER else _blind_for_owner(item, user)


def _blind_for_rater(item: Item, rater: User) -> set[int]:
    """The check that they have open, and any that may yet come to them, or come back after they put it down."""
    audited = _audited(item.pk, rater.pk)
    drawn = set(audited).intersection(ReviewPlan.of(item).sample) if audited else ()
    sampled = _left_to_sample_among(id_set(drawn), item.pk, item.min_score) if drawn else []
    team = Team(item)
    return (
        {task.response_id for task in open_tasks(item.pk, rater.pk) if task.kind in _BLIND_KINDS}
        | team.may_check(rater, Check.Kind.SECOND, dict(_waiting_seconds(item.pk, rater.pk)))
        | team.may_check(rater, Check.Kind.AUDIT, dict(sampled))
    )


@prepared_values
def _waiting_seconds(item_id: int, rater_id: int) -> QuerySet[Check, tuple[int, str]]:
    waiting = Check.objects.filter(item=item_id).waiting().exclude(created_by=rater_id)
    return waiting.values_list("response", "response__language")


@prepared_values
def _audited(item_id: int, rater_id: int) -> QuerySet[Task, int]:
    return Task.objects.filter(item=item_id, rater=rater_id, kind=Task.Kind.AUDIT).values_list("response", flat=True)


@prepared_values
def _left_to_sample_among(ids: IdSet, item_id: int, min_score: Score) -> QuerySet[Response, tuple[int, str]]:
    return left_to_sample_in(item_id, min_score).filter(pk__any_of=ids).values_list("pk", "language")


def _blind_for_owner(item: Item, owner: User) -> set[int]:
    """An owner's check never counts as independent. This only keeps them from coming upon its score."""
    tasks = Task.objects.leased().filter(item=item, rater=owner, kind__in=_BLIND_KINDS)
    return set(tasks.values_list("response", flat=True))
