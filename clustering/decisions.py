"""A rater's decision on a whole cluster."""

from django.db import transaction
from django.db.models import Q, QuerySet

from clustering.checking import maybe_ask_second_rater
from clustering.colouring import lock_cluster, restate
from clustering.engine.colours import Colour, Reason
from clustering.models import Check, Cluster
from scoring.engine.errors import InputError
from scoring.models import Item, Rating, User
from scoring.ratings import Judgement, adjudicate, cover, cover_afresh, record_rating, undo_rating


@transaction.atomic
def decide_cluster(
    *, cluster: Cluster, revision: int, user: User, judgement: Judgement, error_kind: str = ""
) -> Rating:
    """`revision` is the one that the rater saw. It takes effect now, and other clusters follow in a job."""
    lock_cluster(cluster, revision, user)
    rating = _decide(cluster, user, judgement, error_kind)
    # A decision answers a flag, and ends a dispute if it comes round to the second rater's score.
    answered = Q(kind=Check.Kind.FLAG) | Q(answer__score=judgement.score, answer__code=judgement.code)
    cluster.checks.open().filter(answered).update(ruling=rating)
    restate(cluster, user)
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
    undo_rating(rating=rating, user=user)
    if earlier := cluster.decision():
        cover(earlier, cluster.members.values_list("pk", flat=True))
    restate(cluster, user)


@transaction.atomic
def rule_on(*, check: Check, user: User, judgement: Judgement, error_kind: str = "") -> list[Rating]:
    """An adjudicator's score for the response, and for its cluster if the question was about that."""
    check.item.lock()
    if not Check.objects.open().filter(pk=check.pk).exists():
        raise InputError("This question has been settled in the meantime, so nothing was done.")
    ratings = [adjudicate(response=check.response, user=user, judgement=judgement, error_kind=error_kind)]
    if cluster := Cluster.objects.filter(pk=check.cluster_id or 0, merged_into=None).first():
        decision = cluster.decision()
        if not decision or (decision.score, decision.code) != judgement:
            ratings.append(_decide(cluster, user, judgement, error_kind))
    check.ruling = ratings[0]
    check.save(update_fields=["ruling"])
    restate_around(check, user)
    return ratings


def restate_around(check: Check, user: User) -> None:
    """The cluster that a question is about, and the one that its response is in, if that is another."""
    known = [pk for pk in (check.cluster_id, _home_of(check)) if pk]
    for cluster in Cluster.objects.filter(pk__in=known):
        restate(cluster, user)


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


def _decide(cluster: Cluster, user: User, judgement: Judgement, error_kind: str) -> Rating:
    rating = record_rating(cluster.representative, Rating.Source.CLUSTER, user, judgement, error_kind)
    cluster.decisions.add(rating)
    cluster.request = ""
    cluster.save(update_fields=["request"])
    cover_afresh(rating, cluster.member_ids())
    cluster.checks.waiting().delete()  # They were to check the decision that this one replaces.
    return rating
