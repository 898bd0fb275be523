"""A rater's decision on a whole cluster."""

from django.db import transaction

from clustering.engine.colours import Colour, Reason, settled_colour
from clustering.models import Cluster
from scoring.engine.errors import InputError
from scoring.finals import Guess, record_estimates
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, Rating, User
from scoring.ratings import Judgement, cover, undo_rating


@transaction.atomic
def decide_cluster(*, cluster: Cluster, revision: int, user: User, judgement: Judgement) -> Rating:
    """`revision` is the one that the rater saw. It takes effect now, and other clusters follow in a job."""
    _lock(cluster, revision)
    rating = Rating.objects.create(
        response=cluster.representative, source=Rating.Source.CLUSTER, created_by=user, **judgement._asdict()
    )
    cluster.decisions.add(rating)
    _apply(cluster, rating)
    start_job(item=cluster.item, kind=Job.Kind.CLUSTER, user=user)
    return rating


@transaction.atomic
def undo_decision(*, cluster: Cluster, revision: int, user: User, may_undo_others: bool) -> None:
    """The decision before it, if there was one, counts again."""
    _lock(cluster, revision)
    rating = cluster.decision()
    if not rating:
        raise InputError(f"{cluster} has no decision to undo.")
    if rating.created_by != user and not may_undo_others:
        raise InputError(f"Only {rating.created_by}, or an owner, can undo this decision. You can make a new one.")
    undo_rating(rating=rating, user=user)
    _apply(cluster, cluster.decision())


def next_to_rate(item: Item, after: Cluster | None = None) -> Cluster | None:
    """The most useful yellow cluster, or the one that follows a yellow one that the rater passes over."""
    waiting = item.clusters.filter(colour=Colour.YELLOW, unrated__gt=0, rank__isnull=False).order_by("rank")
    if after:
        return waiting.filter(rank__gt=after.rank or 0).first() or waiting.exclude(pk=after.pk).first()
    return waiting.first()


def _lock(cluster: Cluster, revision: int) -> None:
    cluster.item.lock()
    cluster.refresh_from_db()
    if cluster.revision != revision:
        raise InputError(f"{cluster} was changed after you opened it, so nothing was done. This is how it stands now.")


def _apply(cluster: Cluster, rating: Rating | None) -> None:
    members = list(cluster.members.values_list("pk", flat=True))
    cluster.revision += 1
    cluster.score = rating.score if rating else None
    cluster.colour = settled_colour(rating.score, cluster.item.min_score) if rating else Colour.YELLOW
    cluster.reason = Reason.DECIDED if rating else Reason.PENDING
    cluster.rank = None
    cluster.save()
    if rating:
        cover(rating, members)
    record_estimates(cluster.item, dict.fromkeys(members, Guess(cluster.number, None, rating is None)))
