"""A rater's decision on a whole cluster, and its colour afterwards. The other clusters follow in a job."""

from django.db import transaction
from django.db.models import Q, QuerySet

from clustering.engine.colours import Colour, Reason, settled_colour
from clustering.models import Check, Cluster, Task
from clustering.review.blind_checks import maybe_ask_second_rater
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, Rating, User
from scoring.scores.final import mark_uncertain
from scoring.scores.ratings import HumanScore, adjudicate, cover, cover_afresh, record_rating, undo_rating


def lock_cluster(cluster: Cluster, revision: int, user: User) -> None:
    """Inside a transaction. Refuses if the cluster is not as the user saw it, or is another rater's for now."""
    cluster.item.lock()
    current = Cluster.objects.filter(pk=cluster.pk).values().first()
    if not current or current["revision"] != revision or current["merged_into_id"]:
        raise InputError(f"{cluster} was changed after you opened it, so nothing was done. This is how it stands now.")
    vars(cluster).update(current)
    if holder := holder_of(cluster, besides=user):
        raise InputError(f"{holder} is rating {cluster} just now, so nothing was done.")


def holder_of(cluster: Cluster, *, besides: User) -> User | None:
    task = Task.objects.leased().filter(cluster=cluster).exclude(rater=besides).first()
    return task.rater if task else None


def recolour(cluster: Cluster, user: User) -> None:
    """Colours it by its decision and its open questions. The caller holds the item's lock."""
    decision = cluster.decision()
    is_questioned = Check.objects.about(cluster).open().exists()
    if cluster.request and not is_questioned:
        cluster.colour, cluster.reason = Colour.YELLOW, Reason.REQUESTED
    elif decision and not is_questioned:
        cluster.colour, cluster.reason = settled_colour(decision.score, cluster.item.min_score), Reason.DECIDED
    else:
        cluster.colour, cluster.reason = Colour.YELLOW, Reason.QUESTIONED if is_questioned else Reason.PENDING
    cluster.score = decision.score if decision else None
    cluster.risk = 0 if cluster.reason == Reason.DECIDED else None
    cluster.rank = cluster.witness = None
    cluster.revision += 1
    cluster.save()
    mark_uncertain(cluster.member_ids(), cluster.colour == Colour.YELLOW)
    start_job(item=cluster.item, kind=Job.Kind.CLUSTER, user=user)


@transaction.atomic
def decide_cluster(
    *, cluster: Cluster, revision: int, user: User, human_score: HumanScore, error_kind: str = ""
) -> Rating:
    """`revision` is the one that the rater saw. It takes effect now, and other clusters follow in a job."""
    lock_cluster(cluster, revision, user)
    rating = _decide(cluster, user, human_score, error_kind)
    # A decision answers a flag, and ends a dispute if it comes round to the second rater's score.
    answered = Q(kind=Check.Kind.FLAG) | Q(answer__score=human_score.score, answer__code=human_score.code)
    cluster.checks.open().filter(answered).update(ruling=rating)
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
    undo_rating(rating=rating, user=user)
    if earlier := cluster.decision():
        cover(earlier, cluster.members.values_list("pk", flat=True))
    recolour(cluster, user)


@transaction.atomic
def rule_on(*, check: Check, user: User, human_score: HumanScore, error_kind: str = "") -> list[Rating]:
    """An adjudicator's score for the response, and for its cluster if the question was about that."""
    check.item.lock()
    if not Check.objects.open().filter(pk=check.pk).exists():
        raise InputError("This question has been settled in the meantime, so nothing was done.")
    ratings = [adjudicate(response=check.response, user=user, human_score=human_score, error_kind=error_kind)]
    if cluster := Cluster.objects.filter(pk=check.cluster_id or 0, merged_into=None).first():
        decision = cluster.decision()
        if not decision or (decision.score, decision.code) != human_score:
            ratings.append(_decide(cluster, user, human_score, error_kind))
    check.ruling = ratings[0]
    check.save(update_fields=["ruling"])
    recolour_around(check, user)
    return ratings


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
    rating = record_rating(cluster.representative, Rating.Source.CLUSTER, user, human_score, error_kind)
    cluster.decisions.add(rating)
    cluster.request = ""
    cluster.save(update_fields=["request"])
    cover_afresh(rating, cluster.member_ids())
    cluster.checks.waiting().delete()  # They were to check the decision that this one replaces.
    return rating
