"""A rater's decision on a whole cluster, and its colour afterwards. The other clusters follow in a job."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from clustering.clusters.changing import COLOUR_FIELDS, lock_cluster, members_of, recolour, set_colour
from clustering.clusters.variants import set_strangers_apart
from clustering.engine.colours import Colour, Reason
from clustering.models import Check, Cluster, Member
from clustering.review.blind_checks import maybe_ask_second_rater
from clustering.review.hidden_scores import require_no_check_awaited
from clustering.review.team import parties_to
from scoring.db.bulk import insert_rows
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set, prepared_exists
from scoring.engine.errors import InputError
from scoring.models import Item, Rating, User
from scoring.scores.question_columns import columns_of_question
from scoring.scores.ratings import HumanScore, adjudicate, cover, cover_afresh, recolour_soon, record_rating, supersede

IS_WAITING = Q(colour=Colour.YELLOW, unrated__gt=0) & ~Q(reason=Reason.QUESTIONED)
"""Selects the clusters that need a rater, as against an adjudicator."""


@transaction.atomic
def decide_cluster(
    *, cluster: Cluster, revision: int, user: User, human_score: HumanScore, error_kind: str = ""
) -> Rating:
    """`revision` is the one that the rater saw. It takes effect now, and other clusters follow in a job.

    If the cluster is in question or has been ruled on, the decision is a ruling.
    """
    return decide_locked(cluster, lock_cluster(cluster, revision, user), user, human_score, error_kind)


def decide_locked(
    cluster: Cluster, standing: Sequence[Check], user: User, human_score: HumanScore, error_kind: str
) -> Rating:
    """The work of `decide_cluster`. The caller holds the item's lock, and has `standing` from `require_may_change`."""
    require_no_check_awaited(user, cluster.representative)
    if standing:
        return record_ruling(standing, cluster, user, human_score, error_kind)[-1]
    rating = _decide(cluster, user, human_score, error_kind)
    # Nothing is in question, and the decision has just settled every member, so most of `recolour` is not needed.
    set_colour(cluster, rating, is_questioned=False)
    cluster.save(update_fields=COLOUR_FIELDS)
    recolour_soon(cluster.item, user)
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
    for recoloured in _recolour_around(checks, user):
        if cluster and recoloured == cluster:
            vars(cluster).update({name: getattr(recoloured, name) for name in COLOUR_FIELDS})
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
    _recolour_around([check], user)


def _recolour_around(checks: Sequence[Check], user: User) -> list[Cluster]:
    """Gives the clusters, as they then are."""
    asked_about = id_set(check.cluster_id for check in checks if check.cluster_id)
    clusters = _clusters_or_homes(asked_about, id_set(check.response_id for check in checks))
    for cluster in clusters:
        cluster.item = checks[0].item
        recolour(cluster, user)
    return clusters


@prepared
def _clusters_or_homes(cluster_ids: IdSet, response_ids: IdSet) -> QuerySet[Cluster]:
    homes = Member.objects.filter(pk__any_of=response_ids).values("cluster")
    return Cluster.objects.filter(pk__in=homes.union(Cluster.objects.filter(pk__any_of=cluster_ids).values("pk")))


def waiting_clusters(item: Item) -> QuerySet[Cluster]:
    """Those that need a rater, as against an adjudicator."""
    return item.clusters.filter(IS_WAITING)


def next_to_rate(item: Item, after: Cluster | None = None) -> Cluster | None:
    """The most useful yellow cluster, or the one that follows a yellow one that the rater passes over."""
    # Given both bounds, SQLite walks the index of ranks, and does not sort every yellow cluster.
    waiting = waiting_clusters(item).filter(rank__range=(0, 2**31 - 1)).order_by("rank")
    if after:
        return waiting.filter(rank__gt=after.rank or 0).first() or waiting.exclude(pk=after.pk).first()
    return waiting.first()


def _decide(cluster: Cluster, user: User, human_score: HumanScore, error_kind: str) -> Rating:
    set_strangers_apart(cluster, columns_of_question(cluster.item), user)
    rating = record_rating(cluster.representative, Rating.Source.CLUSTER, user, human_score, error_kind)
    insert_rows(Cluster.decisions.through, ["cluster", "rating"], [(cluster.pk, rating.pk)])
    if cluster.request:
        cluster.answered_request = cluster.request
        cluster.request_answer = rating
        cluster.request = ""
        cluster.save(update_fields=["request", "answered_request", "request_answer"])
    cover_afresh(rating, members_of(cluster.pk))
    if _has_waiting_checks(cluster.pk):  # They were to check the decision that this one replaces.
        cluster.checks.waiting().delete()
    return rating


@prepared_exists
def _has_waiting_checks(cluster_id: int) -> QuerySet[Check]:
    return Check.objects.filter(cluster=cluster_id).waiting()
