"""What every change to a cluster needs: a lock before it, and a colour after it."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from clustering.engine.colours import Colour, Reason, settled_colour
from clustering.models import Check, Cluster, Member, Task
from clustering.review.team import Team, standing_about
from scoring.db.prepared import prepared
from scoring.db.prepared_values import id_set, prepared_values
from scoring.engine.errors import InputError
from scoring.models import Rating, User
from scoring.scores.final import mark_uncertain_among
from scoring.scores.ratings import recolour_soon

COLOUR_FIELDS = ("colour", "reason", "score", "risk", "rank", "witness", "revision")


def lock_cluster(cluster: Cluster, revision: int, user: User) -> list[Check]:
    """Inside a transaction. Refuses if the cluster is not as the user saw it, and then does `require_may_change`."""
    cluster.item.lock()
    current = next(iter(clusters_with_id(cluster.pk)), None)
    if not current or current.revision != revision or current.merged_into_id:
        raise InputError(f"{cluster} was changed after you opened it, so nothing was done. This is how it stands now.")
    _take_values(cluster, current)
    return require_may_change(cluster, user)


def require_may_change(cluster: Cluster, user: User) -> list[Check]:
    """Refuses if the cluster is not the user's to change now. Gives the checks about it that are open or ruled on."""
    if holder := holder_of(cluster, besides=user):
        raise InputError(f"{holder} is rating {cluster} just now, so nothing was done.")
    standing = standing_about(cluster)
    if refusal := Team(cluster.item).refusal_by(user, standing):
        raise InputError(refusal)
    return standing


def _take_values(cluster: Cluster, current: Cluster) -> None:
    for field in Cluster._meta.concrete_fields:
        setattr(cluster, field.attname, getattr(current, field.attname))


@prepared
def clusters_with_id(pk: int) -> QuerySet[Cluster]:
    """Gives the cluster with its representative, in a list that is empty if it is gone."""
    return Cluster.objects.filter(pk=pk).select_related("representative")


def holder_of(cluster: Cluster, *, besides: User) -> User | None:
    holders = _holders(cluster.pk, besides.pk, timezone.now())
    return User.objects.get(pk=holders[0]) if holders else None


@prepared_values
def _holders(cluster_id: int, besides_id: int, now: datetime) -> QuerySet[Task, int]:
    leased = Task.objects.filter(cluster=cluster_id, outcome=Task.Outcome.OPEN, expires_at__gt=now)
    return leased.exclude(rater=besides_id).values_list("rater", flat=True)


def recolour(cluster: Cluster, user: User) -> None:
    """Colours it now, and the other clusters in a job. The caller holds the item's lock."""
    colour_alone(cluster)
    recolour_soon(cluster.item, user)


def colour_alone(cluster: Cluster) -> None:
    """Colours it by its decision and its open questions, and saves it. The caller sees to the other clusters."""
    is_questioned = any(not check.active_ruling for check in standing_about(cluster))
    set_colour(cluster, cluster.decision(), is_questioned=is_questioned)
    cluster.save()
    mark_uncertain_among(id_set(members_of(cluster.pk)), cluster.colour == Colour.YELLOW)


@prepared_values
def members_of(cluster_id: int) -> QuerySet[Member, int]:
    """Gives their ids."""
    return Member.objects.filter(cluster=cluster_id).values_list("pk", flat=True)


def set_colour(cluster: Cluster, decision: Rating | None, *, is_questioned: bool) -> None:
    """Sets the `COLOUR_FIELDS`, and does not save them."""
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
