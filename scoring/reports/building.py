"""The report on one version, and the short form of it that other pages show."""

from typing import NamedTuple

from scoring.engine.evaluation.figures import Figures
from scoring.engine.evaluation.report import Evaluation, Verdict, evaluate
from scoring.engine.evaluation.rsmtool import rsmtool_archive
from scoring.models import Item, RubricVersion
from scoring.reports.exposure import Exposure, exposure_of
from scoring.reports.options import Options, options_for
from scoring.reports.remembering import remembered, scores_stamp
from scoring.reports.sample import Sample, held_out_sample, with_doubts


class Report(NamedTuple):
    version: RubricVersion
    options: Options
    sample: Sample
    evaluation: Evaluation
    exposure: Exposure


class Standing(NamedTuple):
    verdict: Verdict
    figures: Figures
    is_biased: bool

    @property
    def values(self) -> dict[str, float | None]:
        return {name: figure.value for name, figure in self.figures.metrics.items()}


def build_report(*, item: Item, version: RubricVersion, options: Options) -> Report:
    sample = held_out_sample(item, version, options.subgroups)
    sample = sample._replace(cases=with_doubts(item, version, sample.cases))
    return Report(version, options, sample, _evaluate(item, sample, options), exposure_of(item, version))


def standing_of(item: Item) -> Standing | None:
    """Of the version in use, by the project's defaults."""
    if not (version := item.version):
        return None
    options = options_for(item)

    def work_out() -> Standing:
        sample = held_out_sample(item, version, options.subgroups)
        evaluation = _evaluate(item, sample, options)
        return Standing(evaluation.verdict, evaluation.figures, sample.ratings.is_biased)

    return remembered(("standing", scores_stamp(item), options), work_out)


def export_for_rsmtool(*, item: Item, version: RubricVersion, options: Options) -> bytes:
    sample = held_out_sample(item, version, options.subgroups)
    by = [name for name in options.columns if len({case.groups[name] for case in sample.cases}) > 1]
    cases = dict(zip(sample.keys, sample.cases, strict=True))
    return rsmtool_archive(f"{item.key}_v{version.number}", cases, item.scale, by)


def _evaluate(item: Item, sample: Sample, options: Options) -> Evaluation:
    return evaluate(
        sample.cases, item.scale, profile=options.profile, by=options.columns, is_biased=sample.ratings.is_biased
    )
