"""The figures of a comparison. Every approach is resampled alike, so that their differences are paired."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scoring.engine.evaluation.metrics import Floats, Samples, column
from scoring.engine.evaluation.resampling import RESAMPLES, Figure, resample
from scoring.engine.points import Score

METRICS = {"uar": "UAR", "accuracy": "Accuracy", "qwk": "QWK"}
FEWEST_SPLITS_TO_RESAMPLE = 10

Round = list[tuple[tuple[Score | None, ...], int]]
"""One test. Each distinct row, of the human score and then each contender's, with its count."""


class ApproachMetrics(NamedTuple):
    metrics: dict[str, Figure]
    leads: dict[str, Figure]
    """Over the first contender."""
    unscored_share: float


def tally_round(human: Sequence[Score], contenders: Sequence[Sequence[Score | None]]) -> Round:
    return list(Counter(zip(human, *contenders, strict=True)).items())


def item_draws(rounds: Sequence[Round], scale: Sequence[Score], seed: int) -> Floats:
    """At [contender, metric, sample], with the unscored share as a last metric.

    Splits are resampled, as in the paper. A few may agree by luck, so then the responses of each are instead.
    """
    if len(rounds) < FEWEST_SPLITS_TO_RESAMPLE:
        first = seed * FEWEST_SPLITS_TO_RESAMPLE
        samples = (resample(Counter(dict(own)).elements(), first + at) for at, own in enumerate(rounds))
        return np.asarray(np.mean([_measured(*each, scale) for each in samples], axis=0))
    by_split = np.concatenate(
        [_measured([row for row, _ in own], np.array([[count for _, count in own]], float), scale) for own in rounds],
        axis=2,
    )
    drawn = np.random.default_rng(seed).integers(len(rounds), size=(RESAMPLES, len(rounds)))
    return np.asarray(by_split[:, :, np.vstack([np.arange(len(rounds)), drawn])].mean(axis=3))


def _measured(rows: Sequence[tuple[Score | None, ...]], weights: Floats, scale: Sequence[Score]) -> Floats:
    """An unscored response is wrong by as much as the scale allows, so that nothing is gained by giving up."""
    human, *contenders = (column(scores) for scores in zip(*rows, strict=True))
    furthest = np.where(2 * human > scale[0] + scale[-1], scale[0], scale[-1])
    measured = []
    for scores in contenders:
        samples = Samples(human, np.where(np.isnan(scores), furthest, scores), weights)
        measured.append([*(getattr(samples, name) for name in METRICS), samples.mean(np.isnan(scores))])
    return np.array(measured)


def approach_metrics(items: Sequence[Floats]) -> list[ApproachMetrics]:
    """Of each contender, as the mean over these items' draws."""
    draws = np.mean(items, axis=0)
    return [
        ApproachMetrics(
            {name: Figure.of(own[at]) for at, name in enumerate(METRICS)},
            {name: Figure.of(own[at] - draws[0, at]) for at, name in enumerate(METRICS)},
            float(own[-1, 0]),
        )
        for own in draws
    ]
