"""The figures of one set of responses: overall, between the raters, and at each score point."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.engine.evaluation.cases import Case
from scoring.engine.evaluation.metrics import Samples, column, ratio, true_scores
from scoring.engine.evaluation.resampling import Figure, resample
from scoring.engine.points import Score, step_of

MACHINE_LABELS = {
    "accuracy": "Accuracy",
    "uar": "UAR",
    "kappa": "Kappa",
    "qwk": "QWK",
    "r": "r",
    "smd": "SMD",
    "adjacent": "Adjacent agreement",
    "r2": "R²",
    "mse": "MSE",
}
RATER_LABELS = {
    "human_qwk": "QWK between humans",
    "prmse": "PRMSE",
    "human_accuracy": "Accuracy between humans",
    "human_adjacent": "Adjacent between humans",
    "human_kappa": "Kappa between humans",
    "human_r": "r between humans",
    "human_smd": "SMD between humans",
    "qwk_degradation": "Degradation in QWK",
    "r_degradation": "Degradation in r",
    "disattenuated_r": "Disattenuated r",
    "error_variance": "Rater error variance",
    "true_variance": "True score variance",
    "true_mse": "MSE for true scores",
}
_ALSO_BETWEEN_RATERS = ("accuracy", "adjacent", "kappa", "qwk", "r")


@dataclass(frozen=True)
class ResponseCount:
    """It stands beside every figure."""

    n: int
    """Responses with a human and a machine score. The figures are over these."""
    unscored: int
    """Responses with a human score and no machine score."""

    @classmethod
    def of(cls, machine: Sequence[Score | None]) -> "ResponseCount":
        return cls(len(machine) - machine.count(None), machine.count(None))

    @property
    def total(self) -> int:
        return self.n + self.unscored

    @property
    def unscored_share(self) -> float | None:
        return self.unscored / self.total if self.total else None


class ScorePoint(NamedTuple):
    score: Score
    tally: ResponseCount
    """Of the responses to which people gave this score."""
    by_machine: int
    recall: Figure
    precision: Figure

    @property
    def missed(self) -> int:
        """Those to which the machine gave another score."""
        return round(self.tally.n * (1 - (self.recall.value or 0)))


class Baseline(NamedTuple):
    """The result of always giving the commonest human score."""

    score: Score
    accuracy: float
    uar: float


@dataclass(frozen=True)
class Figures:
    tally: ResponseCount
    double_scored: int
    metrics: dict[str, Figure]
    """Under the keys of `MACHINE_LABELS` and `RATER_LABELS`, and `strict_accuracy`, for which unscored is wrong."""
    points: list[ScorePoint]
    confusion: Counter[tuple[Score, Score | None]]
    """By human and machine score."""

    @property
    def points_given(self) -> list[ScorePoint]:
        return [point for point in self.points if point.tally.n]

    @property
    def baseline(self) -> Baseline | None:
        if not (given := self.points_given):
            return None
        commonest = max(given, key=lambda point: point.tally.n)
        return Baseline(commonest.score, commonest.tally.n / self.tally.n, 1 / len(given))


def measure(cases: Sequence[Case], scale: Sequence[Score]) -> Figures:
    rated = [(case.human, case.machine, case.pair) for case in cases if case.human is not None]
    rows, weights = resample(rated)
    human, machine = column(row[0] for row in rows), column(row[1] for row in rows)
    first = column(pair[0] if pair else own for own, _, pair in rows)
    second = column(pair[1] if pair else None for _, _, pair in rows)
    step = step_of(scale)
    scored = Samples(human, machine, weights, step)
    raters = Samples(first, second, weights, step)

    between_raters = {f"human_{name}": getattr(raters, name) for name in _ALSO_BETWEEN_RATERS} | {
        "human_smd": raters.pooled_smd,
        "qwk_degradation": scored.qwk - raters.qwk,
        "r_degradation": scored.r - raters.r,
        "disattenuated_r": ratio(scored.r, np.sqrt(raters.r.clip(min=0))),
        **true_scores(first, second, machine, weights),
    }
    metrics = {name: Figure.of(getattr(scored, name), scored.n[0]) for name in MACHINE_LABELS}
    metrics |= {name: Figure.of(between_raters[name], raters.n[0]) for name in RATER_LABELS}
    metrics["strict_accuracy"] = Figure.of(ratio(weights @ (human == machine), weights.sum(axis=1)), len(rated))
    confusion = Counter((own, given) for own, given, _ in rated)
    return Figures(
        tally=ResponseCount.of([given for _, given, _ in rated]),
        double_scored=int(raters.n[0]),
        metrics=metrics,
        points=[_point(score, scored, confusion[score, None]) for score in scale],
        confusion=confusion,
    )


def _point(score: Score, scored: Samples, unscored: int) -> ScorePoint:
    by_human, by_machine = (int(scored.weights[0] @ (side == score)) for side in (scored.human, scored.other))
    recall, precision = Figure.of(scored.recall(score), by_human), Figure.of(scored.precision(score), by_machine)
    return ScorePoint(score, ResponseCount(by_human, unscored), by_machine, recall, precision)


def measure_traits(cases: Sequence[Case]) -> dict[str, Figures]:
    """For each trait that people have scored."""
    names = dict.fromkeys(name for case in cases for name in case.traits)
    return {
        name: measure([Case(*case.traits[name]) for case in cases if name in case.traits], (0, 1)) for name in names
    }
