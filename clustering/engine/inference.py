"""Infers the scores of unrated clusters from the rated ones, by Gaussian process regression on each score point."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.engine.likeness import Floats, Likeness, Places

_SLOPES, _FLOORS = (grid.ravel() for grid in np.meshgrid(np.geomspace(0.5, 12, 16), np.geomspace(0.001, 0.2, 10)))
_USUAL_SLOPE, _SLOPE_SPREAD = 3.0, 0.5
_USUAL_FLOOR, _FLOOR_SPREAD = 0.005, 1.2
_LOG_PRIOR = -0.5 * (
    (np.log(_SLOPES / _USUAL_SLOPE) / _SLOPE_SPREAD) ** 2 + (np.log(_FLOORS / _USUAL_FLOOR) / _FLOOR_SPREAD) ** 2
)

MOST_RATED = 1500
NOISE = 0.25
FAMILIAR = 0.3
"""The likeness below which a rated cluster says little about another."""
_MOST_GROUNDS = 3
_LEANING = 0.3
"""Until ratings say otherwise, an answer is more likely to have the lowest score."""
_TRUST = 0.5
"""And more likely to have the rubric's."""


class Calibration:
    def __init__(self, certainties: Floats, is_wrong: NDArray[np.bool_]) -> None:
        chances = _chances(certainties).clip(max=0.999)
        fit = _LOG_PRIOR + np.log(np.where(is_wrong[:, None], chances, 1 - chances)).sum(axis=0)
        weights = np.exp(fit - fit.max())
        self._weights = weights / weights.sum()

    def risks(self, certainties: Floats) -> Floats:
        risks: Floats = _chances(certainties) @ self._weights
        return risks


def _chances(certainties: Floats) -> Floats:
    chances: Floats = _FLOORS + (1 - _FLOORS) * (1 - np.tanh(np.outer(certainties, _SLOPES) / 2)) / 2
    return chances


class Inference(NamedTuple):
    score: int
    certainty: float
    """Its lead over the next score, in standard deviations."""
    risk: float
    """The chance that a person would give another score."""
    witness: int | None
    """The most alike rated cluster that has this score, and the same language, math and negations."""
    likeness: float
    """To the witness, from 0 to 1."""
    familiarity: float
    """The likeness to the nearest rated cluster of its language, whatever that says."""
    grounds: tuple[int, ...]
    """The few rated clusters of its language that are most like it and have this score, the most alike first."""


class Model:
    """`known` holds the rated clusters' scores and `by_rubric` the rubric's, both by place."""

    def __init__(self, likeness: Likeness, known: Mapping[int, int], by_rubric: Mapping[int, int]) -> None:
        self.likeness = likeness
        self.rated = np.array(sorted(known, key=lambda at: -likeness.sizes[at])[:MOST_RATED], np.intp)
        if not known:
            return
        self._given = np.array([known[at] for at in self.rated])
        self._scores = np.unique([*self._given, *by_rubric.values()]).astype(np.float64)
        if len(self._scores) == 1:  # NaN stands for whatever other score there may be.
            self._scores = np.array([np.nan, *self._scores])
        self._by_rubric = np.array([by_rubric.get(at) for at in range(len(likeness.sizes))], np.float64)
        self._inverse = np.linalg.inv(likeness.kernel(self.rated, self.rated) + NOISE * np.eye(len(self.rated)))
        targets = np.where(self._given[:, None] == self._scores, 1.0, -1.0)
        self._weights = self._inverse @ (targets - self._prior(self.rated))
        # What each rated cluster would be given if it were left out has a closed form.
        variances = 1 / self._inverse.diagonal()
        scores, certainties = self._best(targets - self._weights * variances[:, None], variances)
        self._calibration = Calibration(certainties, scores != self._given)

    def infer(self, places: Places, tick: Callable[[], None]) -> dict[int, Inference]:
        if not len(self.rated):
            return {}
        likeness = self.likeness
        inferences: dict[int, Inference] = {}
        for block, cosines in likeness.cosines(places, self.rated):
            tick()
            kernel = likeness.kernel(block, self.rated, cosines)
            variances = likeness.diagonal(block) + NOISE - ((kernel @ self._inverse) * kernel).sum(axis=1)
            scores, certainties = self._best(self._prior(block) + kernel @ self._weights, variances)
            cosines *= likeness.languages[block, None] == likeness.languages[self.rated]
            agreeing = cosines * (scores[:, None] == self._given)
            support = agreeing * (likeness.guards[block, None] == likeness.guards[self.rated])
            rows = zip(
                scores.astype(int).tolist(),
                certainties.tolist(),
                self._calibration.risks(certainties).tolist(),
                [int(self.rated[row.argmax()]) if row.any() else None for row in support],
                support.max(axis=1).tolist(),
                cosines.max(axis=1).tolist(),
                map(self._grounds, agreeing),
                strict=True,
            )
            inferences.update(zip(block.tolist(), map(Inference._make, rows), strict=True))
        return inferences

    def covariance(self, places: Places) -> Floats:
        """How the clusters' scores vary together, given the ratings so far."""
        covariance = self.likeness.kernel(places, places)
        if len(self.rated):
            kernel = self.likeness.kernel(places, self.rated)
            covariance -= kernel @ self._inverse @ kernel.T
        return covariance

    def _grounds(self, likenesses: Floats) -> tuple[int, ...]:
        familiar = np.flatnonzero(likenesses >= FAMILIAR)
        nearest = familiar[np.argsort(-likenesses[familiar], kind="stable")[:_MOST_GROUNDS]]
        return tuple(self.rated[nearest].tolist())

    def _prior(self, places: Places) -> Floats:
        by_rubric = self._by_rubric[places, None]
        lowest = np.arange(len(self._scores)) == 0
        prior: Floats = np.where(
            np.isnan(by_rubric), _LEANING * (2 * lowest - 1), _TRUST * (2 * (by_rubric == self._scores) - 1)
        )
        return prior

    def _best(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """A score that nobody has given is never inferred, though it may lead."""
        best = np.where(np.isnan(self._scores), -np.inf, means).argmax(axis=1)
        is_best = best[:, None] == np.arange(len(self._scores))
        leads = means[is_best] - np.where(is_best, -np.inf, means).max(axis=1)
        return self._scores[best], leads / 2 / np.sqrt(variances)
