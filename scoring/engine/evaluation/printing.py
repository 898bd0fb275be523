"""An evaluation as JSON data, and as lines of text."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scoring.engine.evaluation.figures import MACHINE_LABELS, RATER_LABELS, Figures, ResponseCount
from scoring.engine.evaluation.report import Evaluation
from scoring.engine.evaluation.resampling import Figure
from scoring.engine.evaluation.subgroups import EXPLAINED_LABELS

_LABELS = MACHINE_LABELS | {"strict_accuracy": "Accuracy, unscored wrong"}
_TRAIT_METRICS = {"accuracy": "Accuracy", "uar": "UAR", "kappa": "Kappa", "smd": "SMD"}
_GROUP_METRICS = {"accuracy": "Accuracy", "qwk": "QWK", "smd": "SMD", "dsm": "DSM"}
_TALLY = ["n", "Unscored"]


def as_data(evaluation: Evaluation, *, with_raters: bool) -> dict[str, Any]:
    figures, verdict = evaluation.figures, evaluation.verdict
    checks = [
        {"key": check.key, "claim": check.claim, "outcome": check.outcome, "value": check.figure.value}
        | {"needs": check.needs, "is_close": check.is_close, "advice": check.advice}
        for check in verdict.checks
    ]
    return {
        **_figures(figures, with_raters),
        **({"double_scored": figures.double_scored} if with_raters else {}),
        "baseline": figures.baseline._asdict() if figures.baseline else None,
        "traits": {name: _figures(own, with_raters=False) for name, own in evaluation.traits.items()},
        "subgroups": {
            each.column: {
                "groups": {group.value: _measured(group.tally, group.metrics) for group in each.groups},
                "explained": {name: figure.value for name, figure in each.explained.items()},
            }
            for each in evaluation.breakdowns
        },
        "review_curve": [step._asdict() for step in evaluation.review_curve],
        "verdict": {"profile": verdict.profile, "outcome": verdict.outcome, "checks": checks},
        "warnings": evaluation.warnings,
    }


def _figures(figures: Figures, with_raters: bool) -> dict[str, Any]:
    names = [*_LABELS, *(RATER_LABELS if with_raters else ())]
    cells = sorted(figures.confusion.items(), key=lambda cell: (cell[0][0], cell[0][1] is None, cell[0][1]))
    return {
        **_measured(figures.tally, {name: figures.metrics[name] for name in names}),
        "points": [
            {"score": point.score, **_measured(point.tally, {"recall": point.recall, "precision": point.precision})}
            for point in figures.points
        ],
        "confusion": [{"human": human, "machine": machine, "count": count} for (human, machine), count in cells],
    }


def _measured(tally: ResponseCount, metrics: Mapping[str, Figure]) -> dict[str, Any]:
    return {
        "n": tally.n,
        "unscored": tally.unscored,
        **{name: figure.value for name, figure in metrics.items()},
        "unscored_share": tally.unscored_share,
        "intervals": {name: [each.low, each.high] if each.interval else None for name, each in metrics.items()},
    }


def as_lines(evaluation: Evaluation, *, with_raters: bool) -> Iterator[str]:
    """The verdict comes last, where a terminal leaves it in view."""
    figures, verdict = evaluation.figures, evaluation.verdict
    yield _line("Responses compared", f"{figures.tally.n:,}")
    yield _line("Without a machine score", f"{figures.tally.unscored:,}", _percent(figures.tally))
    for name, label in (_LABELS | (RATER_LABELS if with_raters else {})).items():
        yield _line(label, str(figures.metrics[name]), figures.metrics[name].interval)
    if with_raters:
        yield _line("Scored twice", f"{figures.double_scored:,}")
    if baseline := figures.baseline:
        yield f"\nAlways giving {baseline.score}: accuracy {baseline.accuracy:.3f}, UAR {baseline.uar:.3f}"
    points = [_row(str(point.score), point.tally, [point.recall, point.precision]) for point in figures.points]
    yield from _table(["Human score", *_TALLY, "Recall", "Precision"], points)
    traits = [
        _row(name, own.tally, [own.metrics[metric] for metric in _TRAIT_METRICS])
        for name, own in evaluation.traits.items()
    ]
    yield from _table(["Trait", *_TALLY, *_TRAIT_METRICS.values()], traits)
    for each in evaluation.breakdowns:
        rows = [_row(own.name, own.tally, [own.metrics[metric] for metric in _GROUP_METRICS]) for own in each.groups]
        yield from _table([each.column, *_TALLY, *_GROUP_METRICS.values()], rows)
        explained = (f"{label} {each.explained[name]}" for name, label in EXPLAINED_LABELS.items())
        yield f"Variance explained: {', '.join(explained)}"
    checks = [[check.outcome.label, check.metric, check.figure.in_full, check.needs] for check in verdict.checks]
    yield from _table(["Check", "Metric", "Figure", "Needs"], checks)
    yield ""
    yield from (f"Note: {warning}" for warning in evaluation.warnings)
    yield f"{verdict.headline}, by the {verdict.profile.label} profile. {verdict.summary}"
    if verdict.failures:
        yield f"Where it falls short: {'; '.join(verdict.failures)}."
    yield from dict.fromkeys([verdict.next_step, *(check.advice for check in verdict.checks if check.advice)])


def _line(label: str, value: str, remark: str = "") -> str:
    return f"{label:<24}{value:>10}" + (f"  ({remark})" if remark else "")


def _percent(tally: ResponseCount) -> str:
    return "" if tally.unscored_share is None else f"{tally.unscored_share:.1%}"


def _row(name: str, tally: ResponseCount, figures: Sequence[Figure]) -> list[str]:
    return [name, f"{tally.n:,}", _percent(tally), *(figure.in_full for figure in figures)]


def _table(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    if not rows:
        return
    widths = [max(map(len, cells)) for cells in zip(header, *rows, strict=True)]
    yield ""
    for row in (header, *rows):
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
