"""What an owner is shown of the raters' work, and of the work that is left."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum
from django.utils.timezone import localtime

from clustering.engine.colours import Colour, Reason
from clustering.models import Check, Cluster, Task
from clustering.review.seeds import seeding_for, unmet_seeds
from clustering.review.team import reads
from raters.engine.trends import ComparedScore, Performance, TimedTask, by_period, performance, period_for
from raters.models import SeededCheck
from raters.standards import Standards
from scoring.display.charts import COLOURS, Chart, Spec, label, numbers
from scoring.models import Item, Membership, Project, Referral, Role, User
from scoring.projects.limits import RaterLimits

_MOST_TICKS = 5
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


class WorkRecord:
    """The compared scores and the timed tasks of some raters, by the id of each."""

    def __init__(self, project: Project, items: Sequence[Item], rater_ids: Sequence[int]) -> None:
        self.seeded: dict[int, list[ComparedScore]] = defaultdict(list)
        self.paired: dict[int, list[ComparedScore]] = defaultdict(list)
        self.timed: dict[int, list[TimedTask]] = defaultdict(list)
        self._read_checks(SeededCheck.objects.filter(item__in=items, rater__in=rater_ids))
        self._read_second_ratings(Standards(project.pk), items)
        self._read_tasks(Task.objects.filter(item__in=items, rater__in=rater_ids, outcome=Task.Outcome.SCORED))
        self.period = period_for(task.at for tasks in self.timed.values() for task in tasks)

    def overall(self, rater: User) -> Performance:
        """On seeded checks and second ratings together."""
        return performance(self.seeded[rater.pk] + self.paired[rater.pk], self.timed[rater.pk])

    def on_checks(self, rater: User) -> Performance:
        """On seeded checks alone."""
        return performance(self.seeded[rater.pk], ())

    def with_others(self, rater: User) -> Performance:
        """On second ratings alone, as the first rater or the second."""
        return performance(self.paired[rater.pk], ())

    def trend(self, rater: User) -> dict[datetime, Performance]:
        """Gives `overall` for each period."""
        return by_period(self.seeded[rater.pk] + self.paired[rater.pk], self.timed[rater.pk], self.period)

    def _read_checks(self, checks: QuerySet[SeededCheck]) -> None:
        for rater_id, at, is_agreed, given, agreed in checks.values_list(
            "rater", "created_at", "is_agreed", "given_score", "agreed_score"
        ):
            self.seeded[rater_id].append(ComparedScore(localtime(at), is_agreed, given - agreed))

    def _read_second_ratings(self, standards: Standards, items: Sequence[Item]) -> None:
        checks = (
            Check.objects.filter(item__in=items, kind=Check.Kind.SECOND).exclude(answer=None).exclude(expected=None)
        )
        for check in checks.select_related("first", "answer").prefetch_related("item"):
            if check.first and check.answer and check.expected is not None:
                second = check.item.min_score if check.answer.score is None else check.answer.score
                is_agreed = standards.of(check.item_id).agrees(second, check.expected)
                for rating, difference in (
                    (check.first, check.expected - second),
                    (check.answer, second - check.expected),
                ):
                    self.paired[rating.created_by_id].append(
                        ComparedScore(localtime(rating.created_at), is_agreed, difference)
                    )

    def _read_tasks(self, tasks: QuerySet[Task]) -> None:
        """The cards of a screen share its time."""
        rows = list(tasks.values_list("rater", "screen", "served_at", "finished_at"))
        cards = Counter(screen for _, screen, _, _ in rows)
        for rater_id, screen, start, end in rows:
            if end:
                seconds = (end - start).total_seconds() / (cards[screen] if screen else 1)
                self.timed[rater_id].append(TimedTask(localtime(end), seconds))


def trend_charts(trends: dict[User, dict[datetime, Performance]], period: str) -> list[Chart]:
    """Gives the charts of agreement, severity and pace that have anything to show, with a line for each rater."""
    measures = (
        ("agreement", "Agreement", numbers("Scores that agree", tickformat=".0%", range=[0, 1.05]), ".0%"),
        ("severity", "Severity", numbers("Points lower than others", zeroline=True), "+.2f"),
        ("seconds", "Pace", numbers("Seconds for a task", rangemode="tozero"), ".1f"),
    )
    starts = sorted({start for trend in trends.values() for start in trend})
    ticks = [f"{start:%Y-%m-%d %H:%M}" for start in starts[:: len(starts) // _MOST_TICKS + 1]]
    times = {"type": "date", "tickvals": ticks, "tickformat": "%H:%M<br>%-d %b" if period == "hour" else "%-d %b"}
    charts = []
    for key, title, axis, written in measures:
        lines = [_line(place, rater, trend, key, written) for place, (rater, trend) in enumerate(trends.items())]
        if traces := [line for line in lines if line["x"]]:
            layout = {"xaxis": times, "yaxis": axis, "showlegend": len(trends) > 1}
            charts.append(Chart(key, title, traces, layout))
    return charts


def _line(place: int, rater: User, trend: dict[datetime, Performance], key: str, written: str) -> Spec:
    points = {start: found for start, found in trend.items() if getattr(found, key) is not None}
    counts = [found.tasks if key == "seconds" else found.compared for found in points.values()]
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": label(rater),
        "x": [f"{start:%Y-%m-%d %H:%M}" for start in points],
        "y": [getattr(found, key) for found in points.values()],
        "marker": {"color": COLOURS[place % len(COLOURS)], "symbol": _SYMBOLS[place % len(_SYMBOLS)], "size": 8},
        "hovertext": [
            f"{label(rater)}: {getattr(found, key):{written}}, from {count:,}"
            for found, count in zip(points.values(), counts, strict=True)
        ],
        "hoverinfo": "text",
    }


class WorkLeft(NamedTuple):
    """In one language of one item."""

    item: Item
    language: str
    clusters: int
    responses: int
    singles: int
    """Second ratings, and responses that were sent to the raters."""
    rulings: int
    raters: list[User]
    """Those who may do it now."""

    @property
    def tasks(self) -> int:
        return self.clusters + self.singles + self.rulings


def waiting_clusters_in(items: Sequence[Item]) -> QuerySet[Cluster]:
    """Gives the clusters that need a rater."""
    return Cluster.objects.filter(~Q(reason=Reason.QUESTIONED), item__in=items, colour=Colour.YELLOW, unrated__gt=0)


def work_left(items: Sequence[Item], raters: Sequence[Membership], limits: dict[int, RaterLimits]) -> list[WorkLeft]:
    """Gives a row for each item and language that has any."""
    grouped = waiting_clusters_in(items).values_list("item", "language").annotate(Count("pk"), Sum("unrated"))
    clusters = {(item_id, language): (count, responses) for item_id, language, count, responses in grouped}
    checks = Check.objects.filter(item__in=items)
    place = ("response__item", "response__language")
    singles = Counter(checks.waiting().values_list(*place))
    singles.update(Referral.objects.waiting().filter(response__item__in=items).values_list(*place))
    rulings = Counter(checks.open().values_list(*place))
    by_id = {item.pk: item for item in items}
    rows = []
    for key in sorted({*clusters, *singles, *rulings}):
        item_id, language = key
        able = [rater.user for rater in raters if reads(rater, language) and limits[rater.user_id].allow_work(item_id)]
        count, responses = clusters.get(key, (0, 0))
        rows.append(WorkLeft(by_id[item_id], language, count, responses, singles[key], rulings[key], able))
    return rows


def raters_of(project: Project) -> list[Membership]:
    """Gives the members whose role is rater, by name."""
    return list(project.memberships.filter(role=Role.RATER).select_related("user").order_by("user__folded_name"))


def seeds_left(item: Item, rater: Membership) -> int:
    """Counts the seeded checks that the rater has yet to meet in the item."""
    if not (seeding := seeding_for(item, rater.user)):
        return 0
    tasks = Task.objects.filter(item=item, rater=rater.user)
    return unmet_seeds(seeding, tasks, rater.user).filter(rater.in_languages("language")).count()
