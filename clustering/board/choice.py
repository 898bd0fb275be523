"""Chooses the clusters to show together, for a rater who pays only for the proposed scores that are wrong.

Asking for the most doubtful ones, as the queue does, fills a screen with errors, and with responses that share an
error. So each choice is the cluster that says most about the rest, given those chosen before it, and that leans towards
a sure proposal. The doubtful ones then come once the ratings have made them surer.
"""

from collections.abc import Sequence

import numpy as np

from clustering.engine.colours import Facts, likeness_of
from clustering.engine.context import ItemContext
from clustering.engine.inference import NOISE

_LEANING_TO_SURE = 3


def choose_for_screen(
    unrated: Sequence[Facts], sureness: Sequence[float], rated: Sequence[Facts], context: ItemContext, count: int
) -> list[int]:
    """Gives the places of `count` of the unrated clusters, the best first. `sureness` is that of their proposals."""
    likeness = likeness_of([*unrated, *rated], context)
    places = np.arange(len(unrated) + len(rated))
    kernel, size = likeness.kernel(places, places), len(unrated)
    between, known = kernel[:size, size:], kernel[size:, size:] + NOISE * np.eye(len(rated))
    covariance = kernel[:size, :size] - between @ np.linalg.solve(known, between.T)
    leaning = np.maximum(sureness, 0.01) ** _LEANING_TO_SURE
    sizes = likeness.sizes[:size].copy()
    chosen: list[int] = []
    for _ in range(min(count, size)):
        variances = covariance.diagonal() + NOISE
        gains = leaning * (np.sqrt(sizes) @ covariance**2) / variances
        gains[chosen] = -1
        best = int(gains.argmax())
        chosen.append(best)
        sizes[best] = 0
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variances[best]
    return chosen
