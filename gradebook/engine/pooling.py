"""One verdict on all of a test's rubrics, from the human scores of its held-out responses.

The responses are in two parts. Some have a human score for a reason of their own, such as a blind check, and stand for
themselves alone. The others are scored in a random order, and those that were drawn stand for all of them.

The items are the test's own, so they are fixed and no sample. The students are a sample, and a rubric that misreads one
of a student's responses is likelier to misread another. So the interval is Korn and Graubard's (1998): Clopper and
Pearson's, for as many independent responses as would give the variance that is seen between students.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from scipy.special import betaincinv, stdtrit

from scoring.engine.evaluation.checks import FEWEST, FEWEST_TO_FAIL, CheckOutcome

LEAST_AGREEMENT = 0.85
_TAIL = 0.0025
"""Of each end of the interval. It is well below the 5% that is promised, since people look after every score."""
_HOPED_AGREEMENT = 0.95
_MOST_FORESEEN = 2000


class Comparison(NamedTuple):
    """Whether the rubric gave one response the score that a person did."""

    student: Hashable
    agrees: bool


class Evidence(NamedTuple):
    known: Sequence[Comparison]
    """Those that stand for themselves alone."""
    drawn: Sequence[Comparison]
    undrawn: int
    """The responses that `drawn` stands for, besides itself."""

    @property
    def sizes(self) -> "_Sizes":
        return _Sizes(len(self.known), len(self.drawn), self.undrawn)


class PooledVerdict(NamedTuple):
    outcome: CheckOutcome
    agreement: float | None
    low: float
    high: float
    more: int | None = 0
    """How many more drawn responses would settle it if they are like those so far. None if all would not."""
    assumes_good_rubrics: bool = False
    """Whether `more` is for rubrics that are right 19 times in 20, since the scores so far are too few to go by."""


class _Sizes(NamedTuple):
    known: int
    drawn: int
    undrawn: int

    @property
    def weight(self) -> float:
        """How many responses each drawn one stands for."""
        return 1 + self.undrawn / self.drawn if self.drawn else 0

    @property
    def covered(self) -> float:
        return self.known + self.drawn * self.weight

    @property
    def effective(self) -> float:
        """Kish's number of equally weighted responses that would say as much."""
        return self.covered**2 / (self.known + self.drawn * self.weight**2)


def judge(evidence: Evidence) -> PooledVerdict:
    """Passes if the rubrics surely agree with people often enough, and fails if they surely do not."""
    sizes = evidence.sizes
    if not sizes.covered:
        return PooledVerdict(CheckOutcome.TOO_LITTLE_DATA, None, 0, 1)
    return _judge(sizes, *_agreement_and_loss(evidence))


def pooled_verdict(evidence: Evidence) -> PooledVerdict:
    """Judges, and says how many more responses an unsettled verdict needs."""
    verdict = judge(evidence)
    if verdict.outcome is not CheckOutcome.TOO_LITTLE_DATA:
        return verdict
    sizes = evidence.sizes
    scored = sizes.known + sizes.drawn
    more = _more_needed(sizes, *_agreement_and_loss(evidence)) if scored >= FEWEST_TO_FAIL else None
    if more is None and scored < FEWEST:  # Good rubrics often start badly, which is no reason to give up.
        return verdict._replace(more=_more_needed(sizes, _HOPED_AGREEMENT, 1), assumes_good_rubrics=True)
    return verdict._replace(more=more)


def _agreement_and_loss(evidence: Evidence) -> tuple[float, float]:
    sizes = evidence.sizes
    weighted = [(comparison, 1.0) for comparison in evidence.known]
    weight = sizes.weight
    weighted += [(comparison, weight) for comparison in evidence.drawn]
    agreement = sum(weight for comparison, weight in weighted if comparison.agrees) / sizes.covered
    return agreement, _loss_to_students(weighted, agreement, sizes)


def _loss_to_students(weighted: Sequence[tuple[Comparison, float]], agreement: float, sizes: _Sizes) -> float:
    """How many of these responses say as much as one independent response would. It is never below 1."""
    residuals: dict[Hashable, float] = defaultdict(float)
    for comparison, weight in weighted:
        residuals[comparison.student] += weight * (comparison.agrees - agreement)
    students = len(residuals)
    if students < 2:
        return len(weighted)
    variance = students / (students - 1) * sum(residual**2 for residual in residuals.values()) / sizes.covered**2
    if_independent = agreement * (1 - agreement) / sizes.effective
    design_effect = variance / if_independent if if_independent > 1e-12 else 1
    for_few_students = (stdtrit(students - 1, _TAIL) / stdtrit(len(weighted) - 1, _TAIL)) ** 2
    return float(max(design_effect, 1) * for_few_students)


def _judge(sizes: _Sizes, agreement: float, loss: float) -> PooledVerdict:
    size = sizes.effective / loss
    agreed = min(agreement, 1) * size
    low = float(betaincinv(agreed, size - agreed + 1, _TAIL)) if agreed else 0
    high = float(betaincinv(agreed + 1, size - agreed, 1 - _TAIL)) if agreed < size else 1
    if not sizes.drawn:  # Nothing stands for the undrawn responses, so all of them may be right, or all wrong.
        share = sizes.known / (sizes.known + sizes.undrawn)
        low = low * share
        high = high * share + 1 - share
    scored = sizes.known + sizes.drawn
    outcome = CheckOutcome.TOO_LITTLE_DATA
    if low >= LEAST_AGREEMENT and scored >= FEWEST:
        outcome = CheckOutcome.PASS
    elif high < LEAST_AGREEMENT and scored >= FEWEST_TO_FAIL:
        outcome = CheckOutcome.FAIL
    return PooledVerdict(outcome, agreement, low, high)


def _more_needed(sizes: _Sizes, agreement: float, loss: float) -> int | None:
    for more in range(1, min(sizes.undrawn, _MOST_FORESEEN) + 1):
        later = _Sizes(sizes.known, sizes.drawn + more, sizes.undrawn - more)
        if _judge(later, agreement, loss).outcome is not CheckOutcome.TOO_LITTLE_DATA:
            return more
    return None
