"""The charts of a report, and the confusion matrix as a table."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.display.charts import COLOURS, GREY, Chart, bars, categories, error_bars, label, marker, numbers
from scoring.engine.evaluation.checks import GROUP_LIMITS, CheckOutcome, Profile, judge_group
from scoring.engine.evaluation.figures import Figures
from scoring.engine.evaluation.review_curve import CurvePoint
from scoring.engine.evaluation.subgroups import Breakdown
from scoring.engine.points import Score
from scoring.reports.drilldown import UNSCORED, CellLinks

_SYMBOLS = {CheckOutcome.PASS: "circle", CheckOutcome.FAIL: "x", CheckOutcome.TOO_LITTLE_DATA: "diamond"}
_TONES = {CheckOutcome.PASS: "#2e9958", CheckOutcome.FAIL: "#d9434f", CheckOutcome.TOO_LITTLE_DATA: GREY}
_ROW_PIXELS = 26


class ConfusionCell(NamedTuple):
    responses: int
    link: str


def confusion_rows(figures: Figures, links: CellLinks) -> dict[Score, list[ConfusionCell]]:
    """By human score, over the whole scale. The last cell of each row is of the unscored."""
    scale = [point.score for point in figures.points]
    return {
        human: [
            ConfusionCell(
                figures.confusion[human, machine],
                links.to(human=human, machine=UNSCORED if machine is None else machine),
            )
            for machine in (*scale, None)
        ]
        for human in scale
    }


def confusion_chart(figures: Figures, links: CellLinks) -> Chart:
    """Shaded by the share of the row, so that a rare score point is as plain as a common one."""
    rows = confusion_rows(figures, links)
    totals = [sum(cell.responses for cell in row) or 1 for row in rows.values()]
    trace = {
        "type": "heatmap",
        "x": [*map(str, rows), "No score"],
        "y": [*map(str, rows)],
        "z": [[cell.responses / total for cell in row] for row, total in zip(rows.values(), totals, strict=True)],
        "text": [[f"{cell.responses:,}" for cell in row] for row in rows.values()],
        "customdata": [[cell.link for cell in row] for row in rows.values()],
        "texttemplate": "%{text}",
        "hovertemplate": "People %{y}, rubric %{x}: %{text} (%{z:.0%} of the row)<extra></extra>",
        "colorscale": [[0, "rgba(76, 120, 224, 0.05)"], [1, "rgba(76, 120, 224, 0.7)"]],
        **{"zmin": 0, "zmax": 1, "showscale": False, "xgap": 3, "ygap": 3},
    }
    layout = {"xaxis": categories("Rubric"), "yaxis": categories("People", autorange="reversed")}
    return Chart("confusion", "Human scores against rubric scores (confusion matrix)", [trace], layout)


def distribution_chart(figures: Figures, links: CellLinks) -> Chart:
    scale = [point.score for point in figures.points]
    people = [ConfusionCell(point.tally.total, links.to(human=point.score)) for point in figures.points]
    rubric = [ConfusionCell(point.by_machine, links.to(machine=point.score)) for point in figures.points]
    rubric.append(ConfusionCell(figures.tally.unscored, links.to(machine=UNSCORED)))
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [*map(str, scale), "No score"][: len(cells)],
            "y": [cell.responses for cell in cells],
            "customdata": [cell.link for cell in cells],
            "marker": marker(place),
        }
        for place, (name, cells) in enumerate((("People", people), ("Rubric", rubric)))
    ]
    layout = {"xaxis": categories("Score"), "yaxis": numbers("Responses")}
    return Chart("distribution", "How often each score is given", traces, layout)


def recall_chart(figures: Figures, links: CellLinks) -> Chart:
    points, scale = figures.points, [point.score for point in figures.points]
    traces = [
        bars("Recall", 0, scale, [point.recall for point in points], [links.to(human=score) for score in scale]),
        bars("Precision", 1, scale, [point.precision for point in points], [links.to(machine=each) for each in scale]),
    ]
    layout = {"xaxis": categories("Score"), "yaxis": numbers("Share", range=[0, 1.03])}
    return Chart("recall", "How well the rubric does at each score", traces, layout)


def review_chart(steps: Sequence[CurvePoint], links: CellLinks) -> Chart:
    line = {"x": [step.percent for step in steps], "hovertemplate": "%{x}% sent: %{y:.3f}<extra></extra>"}
    doubtful = {
        "name": "Most doubtful first",
        "y": [step.accuracy for step in steps],
        "customdata": [links.to(sent=step.percent) for step in steps],
        "mode": "lines+markers",
        "line": {"color": COLOURS[0]},
    }
    at_random = {"name": "At random", "y": [step.at_random for step in steps], "mode": "lines", "hoverinfo": "skip"}
    traces = [line | doubtful, {"x": line["x"], "line": {"color": GREY, "dash": "dash"}, **at_random}]
    lowest = min((step.accuracy for step in steps), default=0)
    margin = max(1 - lowest, 0.1) / 20  # Left to itself, plotly runs a flat line's axis up to 2.
    accuracy = numbers("Accuracy", range=[min(lowest, 0.9) - margin, 1 + margin])
    layout = {"xaxis": numbers("Share sent to raters", ticksuffix="%"), "yaxis": accuracy}
    return Chart("review", "How accuracy rises as raters check more responses", traces, layout)


def subgroup_chart(key: str, breakdown: Breakdown, profile: Profile, links: CellLinks) -> Chart:
    metric, limits = GROUP_LIMITS[profile]
    groups = breakdown.groups
    figures = [group.metrics[metric] for group in groups]
    outcomes = [judge_group(group, profile) if group.value else CheckOutcome.TOO_LITTLE_DATA for group in groups]
    trace = {
        "mode": "markers",
        "x": [figure.value for figure in figures],
        "y": [label(group.name) for group in groups],
        "error_x": error_bars(figures),
        "marker": {
            "size": 11,
            "symbol": [_SYMBOLS[outcome] for outcome in outcomes],
            "color": [_TONES[outcome] for outcome in outcomes],
        },
        "hovertext": [f"{label(group.name)}: {group.metrics[metric].in_full}" for group in groups],
        "hoverinfo": "text",
        "customdata": [links.to(column=breakdown.column, group=group.value) for group in groups],
    }
    band = {"type": "rect", "x0": limits.low, "x1": limits.high, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    layout = {
        "height": 110 + _ROW_PIXELS * len(groups),
        "xaxis": numbers(f"{metric.upper()}: harsher than people ← → more lenient", zeroline=True),
        "yaxis": categories("", range=[len(groups) - 0.5, -0.5], dtick=1),
        "shapes": [band | {"fillcolor": "rgba(46, 153, 88, 0.15)", "line": {"width": 0}}],
    }
    return Chart(key, f"Leniency by {breakdown.column} ({metric.upper()})", [trace], layout)
