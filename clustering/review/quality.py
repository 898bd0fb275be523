"""What the blind checks say of the scores and of the raters."""

from collections import Counter, defaultdict
from statistics import median
from typing import NamedTuple

from django.db.models import Count

from clustering.engine.contrasts import SampledProportion
from clustering.models import Check, CheckResult, Task
from scoring.models import FinalScore, Item, Rating, User

_RECENT_TASKS = 200


class RaterRecord(NamedTuple):
    rater: User
    ratings: int
    covered: int
    """The responses whose final score is one of theirs."""
    seconds: float | None
    """The median from seeing a task to scoring it."""
    with_raters: SampledProportion
    """Agreement in double scoring, as the first rater or the second."""
    upheld: SampledProportion
    """Of their disputed scores on which an adjudicator has ruled."""


def double_scoring(item: Item) -> SampledProportion:
    """Of all second ratings ever given. Whatever becomes of the first score or the response, the pair counts."""
    results = CheckResult.all_for(item, kind=Check.Kind.SECOND)
    return SampledProportion(sum(not result.is_disputed for result in results), len(results))


def rater_records(item: Item) -> list[RaterRecord]:
    """Of everyone who has a score that stands, or that was checked."""
    given = Rating.objects.active().filter(response__item=item).exclude(source=Rating.Source.IMPORTED)
    # A ruling is stored twice: for its response, and as the decision on that response's cluster.
    acts = given.exclude(pk__in=item.checks.exclude(decision=None).values("decision"))
    ratings = Counter(dict(acts.values_list("created_by").annotate(Count("pk"))))
    finals = FinalScore.objects.filter(rating__in=given, response__is_current=True)
    covered = Counter(dict(finals.values_list("rating__created_by").annotate(Count("pk"))))
    agreed: dict[int, list[bool]] = defaultdict(list)
    upheld: dict[int, list[bool]] = defaultdict(list)
    for result in CheckResult.all_for(item):
        for rater, points in (
            (result.first_rater_id, result.first_points),
            (result.blind_rater_id, result.blind_points),
        ):
            if rater and result.kind == Check.Kind.SECOND:
                agreed[rater].append(not result.is_disputed)
            if rater and result.ruled_points is not None:
                upheld[rater].append(points == result.ruled_points)
    return [
        RaterRecord(
            rater,
            ratings[rater.pk],
            covered[rater.pk],
            seconds_a_task(item, rater),
            SampledProportion(sum(agreed[rater.pk]), len(agreed[rater.pk])),
            SampledProportion(sum(upheld[rater.pk]), len(upheld[rater.pk])),
        )
        for rater in User.objects.filter(pk__in={*ratings, *agreed, *upheld}).order_by("username")
    ]


def seconds_a_task(item: Item, rater: User | None = None) -> float | None:
    """The median of the latest turns, which a coffee break does not move."""
    tasks = Task.objects.filter(item=item, outcome=Task.Outcome.SCORED).order_by("-pk")
    times = (tasks.filter(rater=rater) if rater else tasks).values_list("served_at", "finished_at")[:_RECENT_TASKS]
    seconds = [(end - start).total_seconds() for start, end in times if end]
    return median(seconds) if seconds else None
