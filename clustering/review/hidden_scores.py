"""Which scores a person must not be shown, so that a blind check stays blind. Every page and route asks here."""

from typing import cast

from django.db.models import Q, QuerySet
from django.dispatch import receiver

from clustering.engine.colours import Colour
from clustering.models import Check, Member, ReviewPlan, Task
from clustering.review.blind_checks import left_to_sample
from clustering.review.team import Team
from scoring.db.prepared import prepared
from scoring.engine.errors import InputError
from scoring.models import Coverage, FinalScore, Item, Response, Role, User
from scoring.reports.blind import open_turns
from scoring.scores.hidden import HIDDEN_REFUSAL, HiddenScores
from scoring.scores.human import INDEPENDENT
from scoring.signals import finding_blind_work, hiding_scores

_BLIND_KINDS = (Task.Kind.SECOND, Task.Kind.AUDIT)


@receiver(hiding_scores)
def hidden_scores_for(item: Item, user: User, role: str, **_: object) -> HiddenScores:
    """A whole cluster is hidden, since its other members would give the score away. So is one settled by it."""
    blind = _to_check(item, user, role) | set(open_turns(item, user).values_list("response", flat=True))
    for _receiver, response_ids in finding_blind_work.send(Item, item=item, user=user):
        blind |= cast("set[int]", response_ids)
    if role == Role.RATER:  # Whatever they have open counts, so that being hidden does not mark a check out.
        in_hand = _open_tasks(item, user).exclude(kind=Task.Kind.ADJUDICATION)
        blind |= set(in_hand.values_list("response", flat=True))
    if not blind:
        return HiddenScores()
    homes = item.clusters.filter(pk__in=Member.objects.filter(pk__in=blind).values("cluster"))
    has_human_score = Q(decisions__isnull=False) | Q(members__response__final__source__in=INDEPENDENT)
    rated = list(homes.filter(has_human_score).values_list("number", flat=True).distinct())
    inferred = item.clusters.filter(witness__in=rated).exclude(colour=Colour.YELLOW)
    cluster_ids = sorted({*homes.values_list("pk", flat=True), *inferred.values_list("pk", flat=True)})
    responses = Q(pk__in=sorted(blind)) | Q(pk__in=Member.objects.filter(cluster__in=cluster_ids).values("response"))
    if rated:
        # A response that has left the cluster still has the decision in its history.
        responses |= Q(pk__in=Coverage.objects.filter(rating__clusters__in=cluster_ids).values("response"))
        responses |= Q(final__source=FinalScore.Source.INFERRED, final__is_provisional=True)
    return HiddenScores(responses, cluster_ids, is_for_checks=True, has_guesses=bool(rated), response_ids=sorted(blind))


def awaits_check_by(user: User, response: Response) -> bool:
    """Whether the user is to give a blind score to the response, or to another in its cluster."""
    if not _has_check_beside(user, response):
        return False
    item = response.item
    role = user.memberships.filter(project=item.project_id).values_list("role", flat=True).first()
    blind = _to_check(item, user, role or "")
    home = Member.objects.filter(pk=response.pk).values("cluster")
    return response.pk in blind or Member.objects.filter(pk__in=blind, cluster__in=home).exists()


def _has_check_beside(user: User, response: Response) -> bool:
    """Whether a blind check could wait there at all. It is asked twice for every key, and nearly always says no."""
    return bool(
        _unanswered_checks_beside(response.item_id, response.pk)
        or _blind_tasks_beside(response.item_id, response.pk, user.pk)
    )


def _beside(response_id: int) -> Q:
    return Q(response=response_id) | Q(
        response__member__cluster__in=Member.objects.filter(pk=response_id).values("cluster")
    )


@prepared
def _unanswered_checks_beside(item_id: int, response_id: int) -> QuerySet[Check]:
    return Check.objects.filter(_beside(response_id), item=item_id, kind=Check.Kind.SECOND, answer=None)[:1]


@prepared
def _blind_tasks_beside(item_id: int, response_id: int, user_id: int) -> QuerySet[Task]:
    return Task.objects.filter(_beside(response_id), item=item_id, rater=user_id, kind__in=_BLIND_KINDS)[:1]


def require_no_check_awaited(user: User, response: Response) -> None:
    """Scoring it would replace the hidden score unchecked, and then show it. What the queue asked for is allowed."""
    if not awaits_check_by(user, response):
        return
    if not _open_tasks(response.item, user).filter(response=response).exclude(kind__in=_BLIND_KINDS).exists():
        raise InputError(HIDDEN_REFUSAL)


def _open_tasks(item: Item, user: User) -> QuerySet[Task]:
    return Task.objects.filter(item=item, rater=user, outcome=Task.Outcome.OPEN)


def _to_check(item: Item, user: User, role: str) -> set[int]:
    return _blind_for_rater(item, user) if role == Role.RATER else _blind_for_owner(item, user)


def _blind_for_rater(item: Item, rater: User) -> set[int]:
    """The check that they have open, and any that may yet come to them, or come back after they put it down."""
    tasks = Task.objects.filter(item=item, rater=rater)
    in_hand = _open_tasks(item, rater).filter(kind__in=_BLIND_KINDS)
    seconds = Check.objects.filter(item=item).waiting().exclude(created_by=rater).values("response")
    sampled = left_to_sample(item).filter(pk__in=tasks.filter(kind=Task.Kind.AUDIT).values("response"))
    drawn = ReviewPlan.of(item).sample
    team = Team(item)
    return (
        set(in_hand.values_list("response", flat=True))
        | team.may_check(rater, Check.Kind.SECOND, item.responses.filter(pk__in=seconds))
        | team.may_check(rater, Check.Kind.AUDIT, sampled.filter(pk__in=drawn))
    )


def _blind_for_owner(item: Item, owner: User) -> set[int]:
    """An owner's check never counts as independent. This only keeps them from coming upon its score."""
    tasks = Task.objects.leased().filter(item=item, rater=owner, kind__in=_BLIND_KINDS)
    return set(tasks.values_list("response", flat=True))
