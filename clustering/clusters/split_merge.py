"""A rater's splits and merges. Re-clustering leaves both clusters as the rater made them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Count, Q

from clustering.clusters.changing import colour_alone, lock_cluster
from clustering.clusters.uniform_form import form_of
from clustering.engine.grouping import group
from clustering.engine.lcs import distances
from clustering.engine.merging import may_join
from clustering.engine.symbols import GrowingAlphabet
from clustering.models import Cluster, Member, Move, ReviewPlan, Task
from clustering.review.hidden_scores import require_no_check_awaited
from scoring.engine.errors import InputError
from scoring.models import Response, User
from scoring.scores.final import EstimateValues, record_estimates
from scoring.scores.human import INDEPENDENT
from scoring.scores.ratings import cover, recolour_soon, uncover


@transaction.atomic
def split_cluster(
    *, cluster: Cluster, revision: int, user: User, variants: Collection[str], task: Task | None = None
) -> list[Cluster]:
    """The members with these variants leave, and lose its decision. They form yellow clusters of their own."""
    lock_cluster(cluster, revision, user)
    require_no_check_awaited(user, cluster.representative)
    leaving = cluster.members.filter(variant__in=variants)
    if not variants:
        raise InputError("Choose the members that do not belong first.")
    if set(leaving.values_list("variant", flat=True).distinct()) != set(variants):
        raise InputError(f"Some of those responses are no longer in {cluster}, so nothing was done.")
    if leaving.filter(pk=cluster.representative_id).exists():
        raise InputError("The representative cannot leave its cluster. Choose the members that differ from it.")
    return set_apart(cluster, variants, user, task)


def set_apart(
    cluster: Cluster, variants: Collection[str], user: User, task: Task | None, *, is_doubted: bool = True
) -> list[Cluster]:
    """The work of `split_cluster`. The caller holds the item's lock, and knows that the user may split.

    If what leaves `is_doubted`, no likeness to a rated cluster can settle it.
    """
    leaving = list(cluster.members.filter(variant__in=variants).select_related("response").order_by("pk"))
    item, plan = cluster.item, ReviewPlan.of(cluster.item)
    leaving.sort(key=lambda member: member.response.partition != Response.Partition.DEVELOPMENT)
    placements = group([form_of(item, member.response) for member in leaving], tolerance=plan.tolerance)
    parts: dict[int, list[Member]] = defaultdict(list)
    for member, placement in zip(leaving, placements, strict=True):
        parts[placement.representative].append(member)
    made = []
    for number, (leader, members) in zip(plan.take_numbers(len(parts)), parts.items(), strict=True):
        details = {"language": cluster.language, "representative": leaving[leader].response, "is_set_apart": is_doubted}
        made.append(Cluster.objects.create(item=item, number=number, **details))
        move_members(members, cluster, made[-1], user, task)
    return made


@transaction.atomic
def merge_clusters(
    *, cluster: Cluster, revision: int, user: User, numbers: Collection[int], task: Task | None = None
) -> int:
    """The clusters with these numbers join this one, and take its decision. Gives how many responses they bring."""
    lock_cluster(cluster, revision, user)
    if not numbers:
        raise InputError("Tick the clusters to merge first.")
    item, brought = cluster.item, 0
    for number in sorted(set(numbers)):
        other = item.clusters.filter(number=number, size__gt=0).exclude(pk=cluster.pk).first()
        if not other:
            raise InputError(f"There is no other cluster {number} to merge. It may have been merged already.")
        lock_cluster(other, other.revision, user)
        if other.decision() or other.checks.open().exists():
            raise InputError(f"{other} has a decision, or waits for adjudication. Settle or undo that first.")
        members = list(other.members.select_related("response"))
        form = form_of(item, cluster.representative)
        if other.language != cluster.language or not all(
            may_join(form_of(item, each.response), form) for each in members
        ):
            raise InputError(f"{other} differs in its language, its math, a negation or its place, so it stays apart.")
        move_members(members, other, cluster, user, task)
        brought += len(members)
    return brought


def undo_moves(task: Task, user: User) -> None:
    """The caller holds the item's lock, and has undone the task's own decisions."""
    for source_id, target_id in task.moves.values_list("source", "target").distinct():
        source, target = Cluster.objects.get(pk=source_id), Cluster.objects.get(pk=target_id)
        lock_cluster(target, target.revision, user)
        moved = task.moves.filter(source=source, target=target).values("response")
        if target.decisions.active().filter(created_at__gt=task.served_at).exists():
            raise InputError(f"{target} has been decided since.")
        if source.merged_into_id not in (None, target_id):
            raise InputError(f"{source} has been merged since.")
        # What has joined since goes too: the copies of those that were moved, or all if the representative goes.
        returning = target.members.select_related("response")
        if not moved.filter(response=target.representative_id).exists():
            returning = returning.filter(variant__in=target.members.filter(pk__in=moved).values("variant"))
        move_members(list(returning), target, source, user, None)


def move_members(members: Sequence[Member], source: Cluster, target: Cluster, user: User, task: Task | None) -> None:
    """They lose the source's decision, and take the target's. The caller holds the item's lock."""
    move_within_job(members, source, target, user, task)
    recolour_soon(source.item, user)


def move_within_job(
    members: Sequence[Member], source: Cluster, target: Cluster, user: User, task: Task | None = None
) -> None:
    """`move_members` for the job that is about to colour every cluster, and so needs no other job after it."""
    item, alphabet = source.item, GrowingAlphabet()
    forms = [form_of(item, member.response) for member in members]
    leader = alphabet.spell(form_of(item, target.representative))
    for member, distance in zip(members, distances([leader], [alphabet.spell(form) for form in forms])[0], strict=True):
        member.cluster, member.distance = target, float(distance)
    Member.objects.bulk_create(
        members, 1000, update_conflicts=True, unique_fields=["response"], update_fields=["cluster", "distance"]
    )
    ids = [member.pk for member in members]
    Move.objects.bulk_create(
        [Move(response_id=pk, source=source, target=target, task=task, created_by=user) for pk in ids], 1000
    )
    uncover(source.decisions.all(), ids, user)
    guesses = {
        pk: EstimateValues(target.number, None, True, "", form.flag) for pk, form in zip(ids, forms, strict=True)
    }
    record_estimates(item, guesses)
    if decision := target.decision():
        cover(decision, ids)
    for cluster in (source, target):
        unrated = Count("pk", filter=~Q(response__final__source__in=INDEPENDENT))
        vars(cluster).update(cluster.members.aggregate(size=Count("pk"), unrated=unrated), is_edited=True)
        cluster.merged_into = target if cluster is source and not cluster.size else None
        colour_alone(cluster)
