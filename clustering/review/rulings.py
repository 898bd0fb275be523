"""A ruling on one response. It holds for every exact copy, whichever page or route it is given on."""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from clustering.clusters.decisions import recolour_around, record_ruling, withdraw_ruling
from clustering.clusters.split_merge import set_apart
from clustering.models import Check, Member, Task
from clustering.models.tasks import is_about, is_on_copies_of
from clustering.review.blind_checks import answer_check
from clustering.review.hidden_scores import require_no_check_awaited
from clustering.review.team import Team, checks_with_ids
from scoring.db.prepared_values import prepared_exists, prepared_values
from scoring.engine.errors import InputError
from scoring.models import Rating, Response, User
from scoring.scores.ratings import HumanScore
from scoring.signals import rating_response, scoring_blind, undoing_rating


@transaction.atomic
def rule_on(
    *, check: Check, user: User, human_score: HumanScore, error_kind: str = "", task: Task | None = None
) -> list[Rating]:
    """Gives the ruling, and then the decision that takes it to the response's cluster, if it has one yet.

    A ruling on the representative's text decides the whole cluster. Any other text first gets a cluster of its own.
    """
    check.item.lock()
    team = Team(check.item)
    if not _is_standing(check.pk):
        raise InputError("This question has been withdrawn in the meantime, so nothing was done.")
    if refusal := team.refusal_by(user, checks_with_ids(check.item, [check.pk])):
        raise InputError(refusal)
    member = Member.of(check.response)
    cluster = member.cluster if member else None
    if member and not member.is_like_representative():
        [cluster] = set_apart(member.cluster, [member.variant], user, task)
    reached = checks_with_ids(
        check.item, _reached(check.item_id, check.pk, check.response_id, cluster.pk if cluster else 0)
    )
    others = [other for other in reached if team.is_owner(user) or other.kind != Check.Kind.FLAG]
    return record_ruling([check, *others], cluster, user, human_score, error_kind)


@prepared_exists
def _is_standing(check_id: int) -> QuerySet[Check]:
    return Check.objects.standing().filter(pk=check_id)


@prepared_values
def _reached(item_id: int, check_id: int, response_id: int, cluster_id: int) -> QuerySet[Check, int]:
    """One text has one ruling, so a ruling also answers, or replaces the rulings on, these other checks."""
    others = Check.objects.filter(item=item_id).exclude(pk=check_id)
    reached = others.filter(is_on_copies_of(response_id)).open() | others.filter(is_about(cluster_id)).ruled()
    return reached.values_list("pk", flat=True)


@receiver(rating_response)
def rule_or_allow(
    response: Response, user: User, human_score: HumanScore, error_kind: str, **_: object
) -> Rating | None:
    """A score for a response that is in question, or has been ruled on, is a ruling."""
    Team(response.item).require_may_change(user, Check.objects.bearing_on(response))
    require_no_check_awaited(user, response)
    if check := response.checks.standing().first():
        return rule_on(check=check, user=user, human_score=human_score, error_kind=error_kind)[0]
    return None


@receiver(scoring_blind)
def answer_waiting_check(response: Response, user: User, human_score: HumanScore, **_: object) -> Rating | None:
    """A blind score for a report is also the second rating that the response waits for, and may need a ruling."""
    check = response.checks.waiting().first()
    if not (check and Team(response.item).may_check(user, Check.Kind.SECOND, {response.pk: response.language})):
        return None
    answer = answer_check(check, user, human_score)
    if check.is_disputed:
        recolour_around(check, user)
    return answer


@receiver(undoing_rating)
def allow_undo(rating: Rating, user: User, **_: object) -> None:
    """A ruling is undone together with its cluster's decision."""
    Team(rating.response.item).require_may_change(user, Check.objects.bearing_on(rating.response))
    if check := Check.objects.filter(item=rating.response.item_id, ruling=rating).first():
        withdraw_ruling(check, user)
