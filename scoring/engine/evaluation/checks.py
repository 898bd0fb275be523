"""The checks of each acceptance profile. A check passes, fails, or has too little data."""

import math
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from scoring.engine.evaluation.figures import Figures, ResponseCount
from scoring.engine.evaluation.gaming import MOST_FULL_MARKS, GamingTally
from scoring.engine.evaluation.resampling import Figure
from scoring.engine.evaluation.subgroups import Breakdown, Subgroup

FEWEST = 50
"""Responses behind a figure, for it to pass."""
FEWEST_TO_FAIL = 20
"""With these, a figure fails if its whole interval does."""
MOST_UNSCORED = 0.05
_MOST_NAMED = 6

_MEND = (
    "Fix the rules behind the most common errors on the development responses and publish again, "
    "or send more responses to raters."
)
_SHORTFALLS = {
    "qwk": "it agrees too little with people",
    "r": "it correlates too weakly with people",
    "qwk_degradation": "it agrees less well than a second rater",
    "r_degradation": "it correlates less well than a second rater",
    "smd": "it is too {side}",
    "subgroup": "it is uneven by {column}",
    "gaming": "it gives full marks to gamed responses",
    "unscored": "it leaves too many responses unscored",
}


class Profile(StrEnum):
    STANDARD = "standard"
    NAEP = "naep"

    @property
    def label(self) -> str:
        return "Standard" if self is Profile.STANDARD else "NAEP math"


class CheckOutcome(StrEnum):
    """The worst first."""

    FAIL = "fail"
    TOO_LITTLE_DATA = "too_little_data"
    PASS = "pass"

    @property
    def label(self) -> str:
        return {
            CheckOutcome.FAIL: "Fails",
            CheckOutcome.TOO_LITTLE_DATA: "Too little data",
            CheckOutcome.PASS: "Passes",
        }[self]


def worst(outcomes: Sequence[CheckOutcome]) -> CheckOutcome:
    return min(outcomes, key=list(CheckOutcome).index, default=CheckOutcome.TOO_LITTLE_DATA)


class Limits(NamedTuple):
    wording: str
    low: float = -math.inf
    high: float = math.inf
    is_open: bool = False

    def hold(self, value: float) -> bool:
        value = round(value, 9)  # A figure that is on a limit must not be moved off it by its last bit.
        return self.low < value < self.high if self.is_open else self.low <= value <= self.high

    def judge(self, figure: Figure, n: int) -> CheckOutcome:
        if figure.value is not None and n >= FEWEST:
            return CheckOutcome.PASS if self.hold(figure.value) else CheckOutcome.FAIL
        if figure.low is not None and figure.high is not None and n >= FEWEST_TO_FAIL:
            is_beyond = figure.high < self.low or figure.low > self.high
            return CheckOutcome.FAIL if is_beyond else CheckOutcome.TOO_LITTLE_DATA
        return CheckOutcome.TOO_LITTLE_DATA

    def are_inside(self, figure: Figure) -> bool:
        """Of its interval, so that another sample could go the other way."""
        if figure.low is None or figure.high is None:
            return False
        return any(figure.low < limit < figure.high for limit in (self.low, self.high))


_AGREEMENT = Limits("at least 0.70", low=0.7)
_DEGRADATION = Limits("at least -0.10", low=-0.1)
_NAEP_DEGRADATION = Limits("at least -0.05", low=-0.05)
_SHIFT = Limits("within ±0.15", -0.15, 0.15)
GROUP_LIMITS = {
    Profile.STANDARD: ("dsm", Limits("within ±0.10 in each group", -0.1, 0.1)),
    Profile.NAEP: ("smd", Limits("below 0.10 either way in each group", -0.1, 0.1, is_open=True)),
}


class AcceptanceCheck(NamedTuple):
    key: str
    claim: str
    """What a pass would mean, in plain words."""
    metric: str
    needs: str
    figure: Figure
    outcome: CheckOutcome
    advice: str
    is_close: bool = False

    @property
    def shortfall(self) -> str:
        """What a failure means, in plain words."""
        kind, _, column = self.key.partition(":")
        return _SHORTFALLS[kind].format(column=column, side="lenient" if (self.figure.value or 0) > 0 else "harsh")


def run_checks(
    figures: Figures, everyone: ResponseCount, breakdowns: Sequence[Breakdown], profile: Profile
) -> list[AcceptanceCheck]:
    """`everyone` counts the responses without a human score too."""
    if profile is Profile.STANDARD:
        checks = [
            _overall(figures, "qwk", "It agrees with people", "QWK", _AGREEMENT, _MEND),
            _overall(figures, "r", "Its scores rise and fall with people's", "r", _AGREEMENT, _MEND),
            _degradation(figures, "qwk", "It agrees nearly as well as a second rater", "QWK", _DEGRADATION),
            _degradation(figures, "r", "It correlates nearly as well as a second rater", "r", _DEGRADATION),
            _overall(figures, "smd", "It is neither lenient nor harsh", "SMD", _SHIFT, _shift_advice(figures)),
        ]
    else:
        checks = [_degradation(figures, "qwk", "It agrees nearly as well as a second rater", "QWK", _NAEP_DEGRADATION)]
    checks += [_fairness(each, profile) for each in breakdowns if len(each.named_groups) > 1]
    if len(figures.points_given) < 2:
        # With one human score, QWK is 0 or undefined whatever the rubric does.
        checks = [_held_back(check, _what_is_missing(figures)) for check in checks]
    return [*checks, _coverage(figures, everyone)]


def check_gaming(tallies: Sequence[GamingTally]) -> list[AcceptanceCheck]:
    """Judges the kind of gamed response that most often gets full marks. There is no check if too few were made."""
    shares = [tally.judged_share for tally in tallies if tally.judged_share is not None]
    if not shares:
        return []
    failing = ", ".join(tally.label.lower() for tally in tallies if tally.is_failing)
    advice = (
        f"These get full marks too often: {failing}. In the editor, Stress test shows which rules let them through."
    )
    left_out = [tally for tally in tallies if tally.judged_share is None and not tally.is_expected]
    unstopped = ", ".join(tally.label.lower() for tally in left_out if tally.full_marks > MOST_FULL_MARKS * tally.made)
    caution = f"These kinds do not count here, but often get full marks: {unstopped}." if unstopped else ""
    return [
        AcceptanceCheck(
            "gaming",
            "It is hard to game",
            "Full marks for gamed responses",
            f"at most {MOST_FULL_MARKS:.2f} of each kind",
            Figure(max(shares)),
            CheckOutcome.FAIL if failing else CheckOutcome.PASS,
            advice if failing else caution,
        )
    ]


def _held_back(check: AcceptanceCheck, advice: str) -> AcceptanceCheck:
    return check._replace(outcome=CheckOutcome.TOO_LITTLE_DATA, advice=advice, is_close=False)


def _check(
    key: str, claim: str, metric: str, limits: Limits, figure: Figure, n: int, *, on_fail: str, on_few: str
) -> AcceptanceCheck:
    outcome = limits.judge(figure, n)
    is_close = outcome is not CheckOutcome.TOO_LITTLE_DATA and limits.are_inside(figure)
    on_pass = "Its likely range crosses the limit, so more human scores would make this surer." if is_close else ""
    advice = {CheckOutcome.FAIL: on_fail, CheckOutcome.TOO_LITTLE_DATA: on_few, CheckOutcome.PASS: on_pass}[outcome]
    return AcceptanceCheck(key, claim, metric, limits.wording, figure, outcome, advice, is_close)


def _overall(figures: Figures, key: str, claim: str, metric: str, limits: Limits, on_fail: str) -> AcceptanceCheck:
    figure, n = figures.metrics[key], figures.tally.n
    return _check(key, claim, metric, limits, figure, n, on_fail=on_fail, on_few=_what_is_missing(figures))


def _degradation(figures: Figures, base: str, claim: str, metric: str, limits: Limits) -> AcceptanceCheck:
    key, double = f"{base}_degradation", figures.double_scored
    if double < FEWEST:
        on_few = f"Have a second rater score {_more(double)} of these responses, or import a score2 column."
    elif figures.metrics[f"human_{base}"].value is None:
        on_few = "A rater gave only one score. Have responses at other scores rated twice."
    else:
        on_few = _what_is_missing(figures)
    n = min(double, figures.tally.n)
    return _check(key, claim, f"Degradation in {metric}", limits, figures.metrics[key], n, on_fail=_MEND, on_few=on_few)


def _more(count: int) -> str:
    return f"at least {FEWEST - count} more" if count else f"at least {FEWEST}"


def _what_is_missing(figures: Figures) -> str:
    if figures.tally.n < FEWEST <= figures.tally.total:
        return "The rubric scored too few of these responses. Fix that first."
    if figures.tally.n < FEWEST:
        return f"Have people score {_more(figures.tally.n)} held-out responses, chosen at random and one at a time."
    if len(figures.points_given) < 2:
        return "People gave every response the same score. Have responses at other scores rated."
    return "The rubric gave every response the same score. Check its rules."


def _shift_advice(figures: Figures) -> str:
    if (figures.metrics["smd"].value or 0) > 0:
        return "It gives more credit than people do. Tighten the rules that over-score development responses."
    return "It gives less credit than people do. Add rules for the development responses that it under-scores."


def judge_group(group: Subgroup, profile: Profile) -> CheckOutcome:
    metric, limits = GROUP_LIMITS[profile]
    if group.tally.total >= FEWEST_TO_FAIL and (group.tally.unscored_share or 0) > MOST_UNSCORED:
        return CheckOutcome.FAIL if group.tally.total >= FEWEST or not group.tally.n else CheckOutcome.TOO_LITTLE_DATA
    return limits.judge(group.metrics[metric], group.tally.n)


def _fault(group: Subgroup, metric: str) -> str:
    if (group.tally.unscored_share or 0) > MOST_UNSCORED:
        return "too many unscored"
    return "more lenient" if (group.metrics[metric].value or 0) > 0 else "harsher"


def _fairness(breakdown: Breakdown, profile: Profile) -> AcceptanceCheck:
    """Its figure is that of the furthest group among those that decide the outcome."""
    metric, limits = GROUP_LIMITS[profile]
    judged = [(group, judge_group(group, profile)) for group in breakdown.named_groups]
    outcome = worst([own for _, own in judged])
    deciding = sorted(
        (group for group, own in judged if own is outcome), key=lambda group: -abs(group.metrics[metric].value or 0)
    )
    names = ", ".join(
        f"{group.name} ({_fault(group, metric)})" if outcome is CheckOutcome.FAIL else group.name
        for group in deciding[:_MOST_NAMED]
    )
    names += f" and {len(deciding) - _MOST_NAMED} more" * (len(deciding) > _MOST_NAMED)
    is_close = outcome is not CheckOutcome.TOO_LITTLE_DATA and limits.are_inside(deciding[0].metrics[metric])
    advice = {
        CheckOutcome.FAIL: f"It treats these groups unlike people do: {names}. "
        "Add rules for their ways of answering, or send them to raters.",
        CheckOutcome.TOO_LITTLE_DATA: f"Each group needs {FEWEST} rated and scored responses, at more than one score. "
        f"Have more rated in: {names}.",
        CheckOutcome.PASS: "A likely range crosses the limit, so more human scores would make this surer."
        if is_close
        else "",
    }[outcome]
    claim, label = f"It is even-handed by {breakdown.column}", f"{metric.upper()} of {deciding[0].name}"
    figure = deciding[0].metrics[metric]
    return AcceptanceCheck(
        f"subgroup:{breakdown.column}", claim, label, limits.wording, figure, outcome, advice, is_close
    )


def _coverage(figures: Figures, everyone: ResponseCount) -> AcceptanceCheck:
    """Judged among the rated responses and among all, so that neither can hide the other's failures."""
    shares = [tally.unscored_share or 0 for tally in (figures.tally, everyone) if tally.total >= FEWEST_TO_FAIL]
    share = max(shares) if shares else everyone.unscored_share
    if shares and max(shares) > MOST_UNSCORED:
        outcome = CheckOutcome.FAIL
        advice = "The figures leave these out. Fix what their flags point to, or have raters score them."
    elif figures.tally.n >= FEWEST and len(figures.points_given) > 1:
        outcome, advice = CheckOutcome.PASS, ""
    else:
        outcome, advice = CheckOutcome.TOO_LITTLE_DATA, _what_is_missing(figures)
    needs = f"at most {MOST_UNSCORED:.2f}"
    return AcceptanceCheck(
        "unscored", "It scores nearly every response", "Share unscored", needs, Figure(share), outcome, advice
    )
