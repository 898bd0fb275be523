"""What is gained by sending the most doubtful responses to raters."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

from scoring.engine.evaluation.cases import Case

PERCENTS = (0, 2, 5, 10, 15, 20, 30, 40, 50, 75, 100)


class CurvePoint(NamedTuple):
    """A response that is sent takes its human score. One that is neither scored nor sent counts as wrong."""

    percent: int
    sent: int
    accuracy: float
    at_random: float
    """The accuracy to expect from sending as many by chance."""


def sent_first(cases: Sequence[Case], percent: int) -> list[Case]:
    """Of the rated ones: the unscored, the flagged, and then the most doubted."""
    rated = [case for case in cases if case.human is not None]
    Random(0).shuffle(rated)  # Files are often sorted by score, so their order must not break ties.
    rated.sort(key=lambda case: (case.machine is not None, not case.is_flagged, -case.doubt))
    return rated[: len(rated) * percent // 100]


def review_curve(cases: Sequence[Case]) -> list[CurvePoint]:
    if not (ordered := sent_first(cases, 100)):
        return []
    total = len(ordered)
    mended = [0, *accumulate(int(case.human != case.machine) for case in ordered)]
    wrong = mended[-1]
    counts = {percent: total * percent // 100 for percent in PERCENTS}
    return [
        CurvePoint(percent, sent, 1 - (wrong - mended[sent]) / total, 1 - wrong * (total - sent) / total**2)
        for percent, sent in counts.items()
    ]
