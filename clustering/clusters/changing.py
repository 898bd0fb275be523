"""What every change to a cluster needs: a lock before it, and a colour after it."""

from clustering.engine.colours import Colour, Reason, settled_colour
from clustering.models import Check, Cluster, Task
from clustering.review.team import Team, has_dispute
from scoring.engine.errors import InputError
from scoring.jobs.queue import start_job
from scoring.models import Job, User
from scoring.scores.final import mark_uncertain


def lock_cluster(cluster: Cluster, revision: int, user: User) -> None:
    """Inside a transaction. Refuses if the cluster is not as the user saw it, or is not theirs to change now."""
    cluster.item.lock()
    current = Cluster.objects.filter(pk=cluster.pk).values().first()
    if not current or current["revision"] != revision or current["merged_into_id"]:
        raise InputError(f"{cluster} was changed after you opened it, so nothing was done. This is how it stands now.")
    vars(cluster).update(current)
    if holder := holder_of(cluster, besides=user):
        raise InputError(f"{holder} is rating {cluster} just now, so nothing was done.")
    if refusal := Team(cluster.item).refusal_about(user, cluster):
        raise InputError(refusal)


def holder_of(cluster: Cluster, *, besides: User) -> User | None:
    task = Task.objects.leased().filter(cluster=cluster).exclude(rater=besides).first()
    return task.rater if task else None


def recolour(cluster: Cluster, user: User) -> None:
    """Colours it by its decision and its open questions. The caller holds the item's lock."""
    decision = cluster.decision()
    is_questioned = has_dispute(cluster) and Check.objects.about(cluster).open().exists()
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
