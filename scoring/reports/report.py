"""The report on one version, the rows of its tables, and the summary that other pages show."""

from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from scoring.engine.evaluation.figures import MACHINE_LABELS, RATER_LABELS, Figures
from scoring.engine.evaluation.gaming import GamingTally
from scoring.engine.evaluation.report import Evaluation, Verdict, evaluate
from scoring.engine.evaluation.resampling import Figure
from scoring.engine.evaluation.rsmtool import rsmtool_archive
from scoring.models import Item, RubricVersion
from scoring.reports.cache import cached, responses_stamp, scores_stamp
from scoring.reports.exposure import Exposure, exposure_of
from scoring.reports.options import Options, options_for
from scoring.reports.sample import HeldOutSample, held_out_sample, with_doubts

_MEANINGS = {
    "accuracy": "How often the two scores are the same",
    "adjacent": "How often they are equal or next to each other on the scale",
    "uar": "How often they are the same, averaged by score so that rare scores count equally",
    "kappa": "How much more often they are the same than by chance",
    "qwk": "Agreement beyond chance, where large differences count more than small ones",
    "r": "How closely the two scores rise and fall together",
    "smd": "How lenient (+) or harsh (−) it is, in standard deviations of the human scores, pooled for two raters",
    "r2": "How much of the variation in human scores the rubric explains",
    "mse": "The average squared difference between the two scores",
}
_TRUE_SCORE_MEANINGS = {
    "prmse": "How much of the variation the rubric explains, allowing for raters' own errors",
    "disattenuated_r": "How closely the scores rise and fall together, allowing for raters' own errors",
    "error_variance": "How much two raters' scores of one response vary",
    "true_variance": "How much the responses themselves vary",
    "true_mse": "The average squared difference, allowing for raters' own errors",
}


class Report(NamedTuple):
    version: RubricVersion
    options: Options
    sample: HeldOutSample
    evaluation: Evaluation
    exposure: Exposure


class ReportSummary(NamedTuple):
    verdict: Verdict
    figures: Figures
    is_biased: bool

    @property
    def values(self) -> dict[str, float | None]:
        return {name: figure.value for name, figure in self.figures.metrics.items()}


def build_report(*, item: Item, version: RubricVersion, options: Options) -> Report:
    sample = held_out_sample(item, version, options.subgroups)
    sample = sample._replace(cases=with_doubts(item, version, sample.cases))
    return Report(version, options, sample, _evaluate(item, version, sample, options), exposure_of(item, version))


def summary_of(item: Item) -> ReportSummary | None:
    """Of the version in use, by the project's defaults."""
    if not (version := item.version):
        return None
    options = options_for(item)

    def work_out() -> ReportSummary:
        sample = held_out_sample(item, version, options.subgroups)
        evaluation = _evaluate(item, version, sample, options)
        return ReportSummary(evaluation.verdict, evaluation.figures, sample.ratings.is_biased)

    return cached(("summary", scores_stamp(item), options, item.model_answers), work_out)


def export_for_rsmtool(*, item: Item, version: RubricVersion, options: Options) -> bytes:
    sample = held_out_sample(item, version, options.subgroups)
    by = [name for name in options.columns if len({case.groups[name] for case in sample.cases}) > 1]
    cases = dict(zip(sample.keys, sample.cases, strict=True))
    return rsmtool_archive(f"{item.key}_v{version.number}", cases, item.scale, by)


def _evaluate(item: Item, version: RubricVersion, sample: HeldOutSample, options: Options) -> Evaluation:
    return evaluate(
        sample.cases,
        item.scale,
        profile=options.profile,
        by=options.columns,
        is_biased=sample.ratings.is_biased,
        gaming=_gaming(item, version),
    )


def _gaming(item: Item, version: RubricVersion) -> list[GamingTally]:
    """What the version gives to gamed responses, which are made from the development responses alone."""
    if version.any_rubric.kind != "math":
        return []
    key = ("gaming", responses_stamp(item), item.labels_stamp, version.pk, item.model_answers)
    return cached(key, lambda: list(import_string(settings.MPT_STRESS_TEST)(item, version)))


class FigureRow(NamedTuple):
    label: str
    meaning: str
    figure: Figure
    between_people: Figure | None = None
    degradation: Figure | None = None


def agreement_rows(figures: Figures) -> list[FigureRow]:
    metrics = figures.metrics
    return [
        FigureRow(
            MACHINE_LABELS[key], meaning, metrics[key], metrics.get(f"human_{key}"), metrics.get(f"{key}_degradation")
        )
        for key, meaning in _MEANINGS.items()
        if key != "adjacent" or len(figures.points) > 2  # On two points, everything is adjacent.
    ]


def true_score_rows(figures: Figures) -> list[FigureRow]:
    return [
        FigureRow(RATER_LABELS[key], meaning, figures.metrics[key]) for key, meaning in _TRUE_SCORE_MEANINGS.items()
    ]
