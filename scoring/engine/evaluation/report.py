"""Everything that a report says of a set of responses. The pages and `mpt evaluate` both print this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.engine.evaluation.cases import LANGUAGE, Case
from scoring.engine.evaluation.checks import (
    FEWEST,
    AcceptanceCheck,
    CheckOutcome,
    Profile,
    check_gaming,
    run_checks,
    worst,
)
from scoring.engine.evaluation.figures import Figures, ResponseCount, measure, measure_traits
from scoring.engine.evaluation.gaming import GamingTally, gaming_warnings
from scoring.engine.evaluation.review_curve import CurvePoint, review_curve
from scoring.engine.evaluation.subgroups import MOST_GROUPS, Breakdown, break_down
from scoring.engine.points import Score

_POOR_RECALL = 0.5
_FEW_AT_A_POINT = 10
_WIDEST_GAP_IN_QWK = 0.1
_HEADLINES = {
    CheckOutcome.PASS: "Fit to use",
    CheckOutcome.FAIL: "Not fit to use",
    CheckOutcome.TOO_LITTLE_DATA: "Too little data to say",
}


class Verdict(NamedTuple):
    profile: Profile
    checks: list[AcceptanceCheck]

    @property
    def outcome(self) -> CheckOutcome:
        return worst([check.outcome for check in self.checks])

    @property
    def headline(self) -> str:
        return _HEADLINES[self.outcome]

    @property
    def summary(self) -> str:
        counts = Counter(check.outcome for check in self.checks)
        if self.outcome is CheckOutcome.PASS:
            return f"All {len(self.checks)} checks pass."
        verbs = {
            CheckOutcome.FAIL: ("fails", "fail"),
            CheckOutcome.TOO_LITTLE_DATA: ("has too little data", "have too little data"),
            CheckOutcome.PASS: ("passes", "pass"),
        }
        parts = [f"{counts[each]} {verbs[each][counts[each] > 1]}" for each in CheckOutcome if counts[each]]
        return f"Of {len(self.checks)} checks, {', '.join(parts)}."

    @property
    def failures(self) -> list[str]:
        return [check.shortfall for check in self.checks if check.outcome is CheckOutcome.FAIL]

    @property
    def next_step(self) -> str:
        if self.outcome is CheckOutcome.PASS:
            return (
                "Put it to use, keep raters on the flagged and unscored responses, and watch later imports for drift."
            )
        return next(check.advice for check in self.checks if check.outcome is self.outcome)


@dataclass(frozen=True)
class Evaluation:
    verdict: Verdict
    figures: Figures
    everyone: ResponseCount
    """Of all the responses, with a human score or not."""
    traits: dict[str, Figures]
    breakdowns: list[Breakdown]
    review_curve: list[CurvePoint]
    warnings: list[str]


def evaluate(
    cases: Sequence[Case],
    scale: Sequence[Score],
    *,
    profile: Profile = Profile.STANDARD,
    by: Sequence[str] = (),
    is_biased: bool = False,
    gaming: Sequence[GamingTally] = (),
) -> Evaluation:
    """`by` names the columns of subgroups. A biased sample gets its figures, and they decide no check.

    `gaming` is what a stress test of the rubric found, which does not depend on the cases.
    """
    figures, everyone = measure(cases, scale), ResponseCount.of([case.machine for case in cases])
    warnings = _warnings(figures)
    # Nobody asked for language, so it must not stop the report as a bad choice of column does.
    if len({case.groups.get(LANGUAGE) for case in cases}) > MOST_GROUPS:
        warnings.append(f"There are over {MOST_GROUPS} languages, which is too many to compare.")
        by = [column for column in by if column != LANGUAGE]
    breakdowns = [each for each in (break_down(cases, column) for column in by) if len(each.groups) > 1]
    checks = run_checks(figures, everyone, breakdowns, profile)
    if is_biased:
        checks = [check if _stands_despite_bias(check) else _biased(check) for check in checks]
    if everyone.total < FEWEST:
        advice = f"A check needs {FEWEST} responses, and there are {everyone.total} to judge by. Add more responses."
        checks = [
            each._replace(advice=advice) if each.outcome is CheckOutcome.TOO_LITTLE_DATA else each for each in checks
        ]
    checks += check_gaming(gaming)
    warnings += gaming_warnings(gaming)
    warnings += [warning for each in breakdowns for warning in _weak_groups(each, figures)]
    if not any(len(each.named_groups) > 1 for each in breakdowns):
        warnings.append("Fairness is not checked. Choose or import a column of subgroups that has two or more.")
    return Evaluation(
        Verdict(profile, checks), figures, everyone, measure_traits(cases), breakdowns, review_curve(cases), warnings
    )


def _stands_despite_bias(check: AcceptanceCheck) -> bool:
    return check.key == "unscored" and check.outcome is CheckOutcome.FAIL


def _biased(check: AcceptanceCheck) -> AcceptanceCheck:
    advice = f"The rated responses are a biased sample. Have people score a random sample of at least {FEWEST}."
    return check._replace(outcome=CheckOutcome.TOO_LITTLE_DATA, advice=advice, is_close=False)


def _weak_groups(breakdown: Breakdown, figures: Figures) -> list[str]:
    """DSM and SMD compare means, so a group passes them with any number of errors that cancel out."""
    overall = figures.metrics["qwk"]
    weak = [
        f"{group.name} ({own})"
        for group in breakdown.named_groups
        if group.tally.n >= FEWEST
        and (own := group.metrics["qwk"]).high is not None
        and own.high < (overall.value or 0) - _WIDEST_GAP_IN_QWK
    ]
    sentence = f"By {breakdown.column}, QWK is far below the overall {overall} in: {', '.join(weak)}."
    return [f"{sentence} The checks compare only the groups' mean scores."] if weak else []


def _warnings(figures: Figures) -> list[str]:
    """What no check of a profile catches."""
    baseline, accuracy = figures.baseline, figures.metrics["accuracy"].value
    if not baseline or accuracy is None:
        return []
    warnings = [
        f"It finds only {point.recall.value:.0%} of the {point.tally.n:,} responses that people scored {point.score}. "
        "One poor score point can rule a rubric out."
        for point in figures.points
        if point.tally.n >= _FEW_AT_A_POINT and (point.recall.value or 0) < _POOR_RECALL
    ]
    if rare := [str(point.score) for point in figures.points if point.tally.n < _FEW_AT_A_POINT]:
        warnings.append(f"Fewer than {_FEW_AT_A_POINT} responses have the human score {' or '.join(rare)}.")
    if accuracy <= baseline.accuracy:
        warnings.append(f"Always giving {baseline.score} would be at least as accurate.")
    if (figures.metrics["prmse"].value or 0) > 1:
        warnings.append("PRMSE is above 1, so too few responses were scored twice to estimate the raters' error.")
    return warnings
