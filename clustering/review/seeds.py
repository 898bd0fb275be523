"""Mixes seeded checks into a rater's work. Each is shown with its real cluster, and changes nothing in it.

The `raters` app says which responses have agreed scores, and judges the answers.
"""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from math import log
from typing import NamedTuple, cast

from django.conf import settings
from django.db.models import Q, QuerySet

from clustering.clusters.display import MOST_SHOWN, Contents, contents_of
from clustering.models import Cluster, Member, Task
from clustering.review.blind_checks import random_draw
from scoring.db.bulk import id_list
from scoring.db.prepared_values import prepared_count
from scoring.engine.errors import InputError
from scoring.feedback.comments import list_comments
from scoring.models import Item, Rating, Response, User
from scoring.scores.ratings import HumanScore
from scoring.signals import finding_seeds, seed_scored

_FINISHED = (Task.Outcome.SCORED, Task.Outcome.SKIPPED, Task.Outcome.FLAGGED, Task.Outcome.SENT_BACK)


class Seeding(NamedTuple):
    share: float
    """Of the rater's tasks."""
    response_ids: Callable[[], set[int]]
    """Gives those whose agreed scores the rater has not been told."""


def seeding_for(item: Item, user: User) -> Seeding | None:
    """None unless the user is a rater whose work in the item is seeded."""
    [(_, seeding)] = finding_seeds.send(Item, item=item, user=user)
    return cast("Seeding | None", seeding)


def secret_draw(*keys: object) -> float:
    """A `random_draw` that a rater cannot work out."""
    return random_draw(settings.SECRET_KEY, *keys)


def seeds_due(seeding: Seeding, item: Item, user: User, places: int) -> int:
    """How many of the rater's next `places` tasks are to be seeded.

    Only finishing a task moves the draws on. So stopping, reloading or undoing brings the same kind of task back.
    """
    turn = _count_finished(item.pk, user.pk)
    return sum(secret_draw("seed", item.pk, user.pk, turn + place) < seeding.share for place in range(places))


@prepared_count
def _count_finished(item_id: int, user_id: int) -> QuerySet[Task]:
    return Task.objects.filter(item=item_id, rater=user_id, outcome__in=_FINISHED)


def unmet_seeds(seeding: Seeding, tasks: QuerySet[Task], user: User) -> QuerySet[Response]:
    """Those that would be new to the rater, or that they put down unanswered. One that came twice would be known."""
    met = tasks.filter(~Q(kind=Task.Kind.SEED) | Q(outcome__in=_FINISHED))
    homes = dict(Member.objects.filter(pk__in=id_list(seeding.response_ids())).values_list("pk", "cluster"))
    rated = Rating.objects.filter(created_by=user, response__member__cluster__in=id_list(homes.values()))
    known = {home for rows in (met, rated) for home in rows.values_list("response__member__cluster", flat=True)}
    return Response.objects.filter(pk__in=id_list(pk for pk, home in homes.items() if home not in known))


def choose_seeds(seeds: QuerySet[Response], tasks: QuerySet[Task], sizes: Sequence[int]) -> list[Cluster]:
    """Gives a stand-in for each of the `sizes` of live clusters, as near to that size as there is one."""
    put_down = set(tasks.filter(kind=Task.Kind.SEED).values_list("response", flat=True))
    waiting = dict(seeds.values_list("pk", "member__cluster__size"))
    chosen = []
    for size in sizes[: len(waiting)]:
        distances = {
            pk: (pk not in put_down, round(abs(log(other / size))), secret_draw(pk)) for pk, other in waiting.items()
        }
        chosen.append(min(distances, key=distances.__getitem__))
        del waiting[chosen[-1]]
    responses = Response.objects.filter(pk__in=chosen).select_related("member__cluster", "final__machine", "estimate")
    return [_stand_in(response.member.cluster, response) for response in responses]


def _stand_in(cluster: Cluster, response: Response) -> Cluster:
    """The cluster as if the response represented it. It must never be saved."""
    stand_in = copy(cluster)
    stand_in.representative = response
    stand_in.request = ""
    return stand_in


def shown_cluster(task: Task) -> Cluster | None:
    """The cluster whose members the rater is shown."""
    if task.kind != Task.Kind.SEED:
        return task.cluster
    cluster = Cluster.objects.filter(members=task.response_id).first()
    return _stand_in(cluster, task.response) if cluster else None


def shown_contents(task: Task, cluster: Cluster, most: int = MOST_SHOWN) -> Contents:
    """Without the members that the rater has taken out of a seeded check."""
    if cluster.size == 1:
        return Contents(1, [], 0)
    contents = contents_of(cluster, most + len(task.left_out))
    return contents._replace(
        variants=[variant for variant in contents.variants if variant.key not in task.left_out][:most]
    )


def require_fit_changes(task: Task, unticked: Collection[str], merged: Collection[int]) -> None:
    """Where work is seeded, refuses an unfit split or any merge in words that are the same for every kind of task."""
    if not (unticked or merged) or not seeding_for(task.item, task.rater):
        return
    if merged:
        raise InputError("In this item, raters do not merge clusters.")
    cluster = shown_cluster(task)
    members = Member.objects.filter(cluster=cluster.pk if cluster else 0)
    others = members.exclude(variant__in=members.filter(pk=task.response_id).values("variant"))
    if not set(unticked) <= set(others.values_list("variant", flat=True)) - set(task.left_out):
        raise InputError("Some of those responses are no longer in the cluster, so nothing was done.")


def keep_score(task: Task, human_score: HumanScore) -> None:
    """Does all that a rater can see of a live score: the task remembers it, and new comments join the list."""
    task.seed_score = human_score.code or str(human_score.score)
    task.seed_traits = human_score.traits
    task.seed_comment = human_score.comment
    if comments := human_score.comment.splitlines():
        list_comments(project=task.item.project, item=task.item, user=task.rater, comments=comments)


def answer_seed(task: Task, human_score: HumanScore) -> None:
    """Records the score as a check on the rater, and as nothing else."""
    keep_score(task, human_score)
    seed_scored.send(Task, task=task, points=human_score.points(task.item))
