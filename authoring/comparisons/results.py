"""What a comparison has found so far, with charts like Figures 3 and 4 of Hellman, Andrade and Habermehl (2023)."""

from collections.abc import Sequence
from typing import NamedTuple

from django.urls import reverse

from authoring.comparisons.plans import ComparisonPlan
from authoring.engine.comparison.metrics import (
    FEWEST_SPLITS_TO_RESAMPLE,
    METRICS,
    ApproachMetrics,
    approach_metrics,
    item_draws,
)
from scoring.display.charts import Chart, bars, categories, label, numbers
from scoring.models import Item, Job, RubricVersion

_CHARTED = ("uar", "accuracy")


class Line(NamedTuple):
    label: str
    measured: ApproachMetrics
    version: RubricVersion | None = None
    origin: str = ""

    @property
    def link(self) -> str:
        return reverse("report", args=[self.version.item_id, self.version.number]) if self.version else ""


class ItemComparison(NamedTuple):
    item: Item
    responses: int
    tests: int
    is_biased: bool
    lines: list[Line]


class Results(NamedTuple):
    overall: list[Line]
    items: list[ItemComparison]

    @property
    def findings(self) -> list[str]:
        """By UAR, which the paper leads with."""
        first, *others = self.overall
        return [_finding(line, first) for line in others]

    @property
    def resampled(self) -> str:
        kinds = {"splits" if each.tests >= FEWEST_SPLITS_TO_RESAMPLE else "responses" for each in self.items}
        return " or ".join(sorted(kinds))

    @property
    def overall_chart(self) -> Chart:
        names = [METRICS[name] for name in _CHARTED]
        traces = [
            bars(line.label, place, names, [line.measured.metrics[name] for name in _CHARTED], [line.link] * len(names))
            for place, line in enumerate(self.overall)
        ]
        layout = {"height": 340, "xaxis": categories(""), "yaxis": numbers("Mean", range=[0, 1.03])}
        return Chart("overall", "How often each approach agrees with people", traces, layout)

    @property
    def items_chart(self) -> Chart:
        # Two items may share a title, so the bars are placed by key.
        keys = [each.item.key for each in self.items]
        traces = []
        for place, overall in enumerate(self.overall):
            lines = [each.lines[place] for each in self.items]
            figures = [line.measured.metrics["uar"] for line in lines]
            traces.append(bars(overall.label, place, keys, figures, [line.link for line in lines]))
        ticks = {"tickvals": [*map(label, keys)], "ticktext": [label(each.item) for each in self.items]}
        layout = {"height": 360, "xaxis": categories("Item", **ticks), "yaxis": numbers("UAR", range=[0, 1.03])}
        return Chart("items", "Agreement with people on each item, averaged by score (UAR)", traces, layout)


def _finding(line: Line, first: Line) -> str:
    lead = line.measured.leads["uar"]
    if lead.low is None or lead.high is None or lead.low <= 0 <= lead.high:
        return f"{line.label} and {first.label} cannot be told apart."
    side = "ahead of" if lead.low > 0 else "behind"
    return f"{line.label} is {side} {first.label} by {abs(lead.value or 0):.3f} in agreement (UAR)."


def comparison_results(job: Job) -> Results | None:
    """None until a test has finished."""
    plan, items, all_draws = ComparisonPlan.of(job), [], []
    known = job.item.project.items.in_bulk([entry.item for entry in plan.entries])
    for entry in plan.entries:
        own = job.result.get("items", {}).get(str(entry.item))
        if not (own and own["rounds"] and (item := known.get(entry.item))):
            continue
        rounds = [[(tuple(row), count) for row, count in each] for each in own["rounds"]]
        all_draws.append(draws := item_draws(rounds, own["scale"], seed=item.pk))
        versions = {name: item.versions.get(number=number) for name, number in entry.versions.items()}
        lines = _lines(plan, approach_metrics([draws]), versions, _learned_traits(item))
        items.append(ItemComparison(item, own["responses"], len(rounds), own["is_biased"], lines))
    if not items:
        return None
    return Results(items[0].lines if len(items) == 1 else _lines(plan, approach_metrics(all_draws), {}, []), items)


def _learned_traits(item: Item) -> list[object]:
    return list(item.jobs.filter(kind=Job.Kind.LEARN).values_list("result__rubric__traits", flat=True))


def _lines(
    plan: ComparisonPlan, own: Sequence[ApproachMetrics], versions: dict[str, RubricVersion], learned: list[object]
) -> list[Line]:
    lines = []
    for name, text, measured in zip(plan.contenders, plan.labels, own, strict=True):
        if version := versions.get(name):
            is_learned = "traits" in version.content and version.content["traits"] in learned
            lines.append(Line(text, measured, version, "learned" if is_learned else "written, edited or uploaded"))
        else:
            lines.append(Line(text, measured))
    return lines
