"""A rater's decision on a whole cluster, and its colour afterwards. The other clusters follow in a job."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from clustering.clusters.changing import lock_cluster, recolour
from clustering.clusters.variants import set_strangers_apart
from clustering.engine.colours import Colour, Reason
from clustering.models import Check, Cluster
from clustering.review.blind_checks import maybe_ask_second_rater
from clustering.review.hidden_scores import require_no_check_awaited
from clustering.review.team import has_dispute, parties_to
from scoring.engine.errors import InputError
from scoring.models import Item, Rating, User
from scoring.scores.question_columns import columns_of_question
from scoring.scores.ratings import HumanScore, adjudicate, cover, cover_afresh, record_rating, supersede


@transaction.atomic
def decide_cluster(
    *, cluster: Cluster, revision: int, user: User, human_score: HumanScore, error_kind: str = ""
) -> Rating:
    """`revision` is the one that the rater saw. It takes effect now, and other clusters follow in a job.

    If the cluster is in question or has been ruled on, the decision is a ruling.
    """
    lock_cluster(cluster, revision, user)
    require_no_check_awaited(user, cluster.representative)
    if has_dispute(cluster) and (questions := list(Check.objects.about(cluster).standing())):
        return record_ruling(questions, cluster, user, human_score, error_kind)[-1]
    rating = _decide(cluster, user, human_score, error_kind)
    recolour(cluster, user)
    maybe_ask_second_rater(rating, cluster)
    return rating


@transaction.atomic
def undo_decision(*, cluster: Cluster, revision: int, user: User, may_undo_others: bool) -> None:
    """The decision before it, if there was one, counts again."""
    lock_cluster(cluster, revision, user)
    rating = cluster.decision()
    if not rating:
        raise InputError(f"{cluster} has no decision to undo.")
    if rating.created_by != user and not may_undo_others:
        raise InputError(f"Only {rating.created_by}, or an owner, can undo this decision. You can make a new one.")
    if check := Check.objects.filter(item=cluster.item_id, decision=rating).first():
        withdraw_ruling(check, user)
        cluster.refresh_from_db()
    else:
        _withdraw_decision(cluster, rating, user)


def record_ruling(
    checks: Sequence[Check], cluster: Cluster | None, user: User, human_score: HumanScore, error_kind: str
) -> list[Rating]:
    """Settles the checks and decides their cluster. Gives the rulings, and last the decision.

    The caller holds the item's lock, and knows that the user may rule.
    """
    rulings = {
        response: adjudicate(response=response, user=user, human_score=human_score, error_kind=error_kind)
        for response in dict.fromkeys(check.response for check in checks)
    }
    decision = _decide(cluster, user, human_score, error_kind) if cluster else None
    for check in checks:
        if check.ruling:
            supersede(check.ruling, user)
        check.ruling = rulings[check.response]
        check.decision = decision
        check.is_independent &= user.pk not in parties_to(check)
        check.save(update_fields=["ruling", "decision", "is_independent"])
    for check in checks:
        recolour_around(check, user)
    if cluster:
        cluster.refresh_from_db()
    return [*rulings.values(), *filter(None, [decision])]


def withdraw_ruling(check: Check, user: User) -> None:
    """Undoes all that `record_ruling` did with it, so that its questions are open again."""
    decision = check.decision
    settled = list(Check.objects.filter(item=check.item_id, decision=decision)) if decision else [check]
    for ruling in filter(None, (question.ruling for question in settled)):
        supersede(ruling, user)
    if decision and (cluster := decision.clusters.first()):
        _withdraw_decision(cluster, decision, user)
    recolour_around(check, user)


def _withdraw_decision(cluster: Cluster, decision: Rating, user: User) -> None:
    supersede(decision, user)
    if earlier := cluster.decision():
        cover(earlier, cluster.members.values_list("pk", flat=True))
    if cluster.request_answer_id == decision.pk:
        cluster.request = cluster.request or cluster.answered_request
    recolour(cluster, user)


def recolour_around(check: Check, user: User) -> None:
    """The cluster that a question is about, and the one that its response is in, if that is another."""
    known = [pk for pk in (check.cluster_id, _home_of(check)) if pk]
    for cluster in Cluster.objects.filter(pk__in=known):
        recolour(cluster, user)


def waiting_clusters(item: Item) -> QuerySet[Cluster]:
    """Those that need a rater, as against an adjudicator."""
    return item.clusters.filter(colour=Colour.YELLOW, unrated__gt=0).exclude(reason=Reason.QUESTIONED)


def next_to_rate(item: Item, after: Cluster | None = None) -> Cluster | None:
    """The most useful yellow cluster, or the one that follows a yellow one that the rater passes over."""
    # Given both bounds, SQLite walks the index of ranks, and does not sort every yellow cluster.
    waiting = waiting_clusters(item).filter(rank__range=(0, 2**31 - 1)).order_by("rank")
    if after:
        return waiting.filter(rank__gt=after.rank or 0).first() or waiting.exclude(pk=after.pk).first()
    return waiting.first()


def _home_of(check: Check) -> int | None:
    return Cluster.objects.filter(members=check.response_id).values_list("pk", flat=True).first()


def _decide(cluster: Cluster, user: User, human_score: HumanScore, error_kind: str) -> Rating:
    set_strangers_apart(cluster, columns_of_question(cluster.item), user)
    rating = record_rating(cluster.representative, Rating.Source.CLUSTER, user, human_score, error_kind)
    cluster.decisions.add(rating)
    if cluster.request:
        cluster.answered_request = cluster.request
        cluster.request_answer = rating
        cluster.request = ""
        cluster.save(update_fields=["request", "answered_request", "request_answer"])
    cover_afresh(rating, cluster.member_ids())
    cluster.checks.waiting().delete()  # They were to check the decision that this one replaces.
    return rating
