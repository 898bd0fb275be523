"""Infers the scores of unrated clusters from the rated ones, by Gaussian process regression on each score point."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.engine.likeness import Floats, Likeness, Places
from clustering.engine.neighbours import lowest_of_rows
from clustering.engine.substance import says_the_same
from scoring.engine.points import Score, as_score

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
_NEARLY_THE_SAME = 0.5
"""The likeness from which a cluster is compared with a model answer word by word."""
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
    score: Score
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
    chances: dict[Score, float]


class Model:
    """`known` holds the rated clusters' scores and `by_rubric` the rubric's, both by place.

    The model answers are among the known. Where there are any, `min_score` is a score that may be inferred.
    """

    def __init__(
        self, likeness: Likeness, known: Mapping[int, Score], by_rubric: Mapping[int, Score], min_score: Score
    ) -> None:
        self.likeness = likeness
        by_weight = sorted(known, key=lambda at: (not likeness.is_model_answer[at], -likeness.sizes[at]))
        self.rated = np.array(by_weight[:MOST_RATED], np.intp)
        if not known:
            return
        self._given = np.array([known[at] for at in self.rated])
        is_model_answer = likeness.is_model_answer[self.rated]
        assumed = [min_score] if is_model_answer.any() else []
        self._scores = np.unique([*self._given, *by_rubric.values(), *assumed]).astype(np.float64)
        if len(self._scores) == 1:  # NaN stands for whatever other score there may be.
            self._scores = np.array([np.nan, *self._scores])
        self._by_rubric = np.array([by_rubric.get(at) for at in range(len(likeness.sizes))], np.float64)
        self._inverse = np.linalg.inv(likeness.kernel(self.rated, self.rated) + NOISE * np.eye(len(self.rated)))
        targets = np.where(self._given[:, None] == self._scores, 1.0, -1.0)
        self._weights = self._inverse @ (targets - self._prior(self.rated))
        # What each rated cluster would be given if it were left out has a closed form.
        variances = 1 / self._inverse.diagonal()
        scores, certainties = self._best(targets - self._weights * variances[:, None], variances)
        self._calibration = Calibration(certainties[~is_model_answer], (scores != self._given)[~is_model_answer])

    def infer(self, places: Places, tick: Callable[[], None], cores: int = 1) -> dict[int, Inference]:
        """Nothing is inferred for a cluster unless one with the same numbers has been rated."""
        if not len(self.rated):
            return {}
        likeness = self.likeness
        places = places[np.isin(likeness.variants[places], likeness.variants[self.rated])]
        inferences: dict[int, Inference] = {}
        for of_block in likeness.map_cosines(self._infer_block, places, self.rated, cores):
            tick()
            inferences.update(of_block)
        return inferences

    def _infer_block(self, block: Places, cosines: Floats) -> dict[int, Inference]:
        likeness = self.likeness
        kernel = likeness.kernel(block, self.rated, cosines)
        variances = likeness.diagonal(block) + NOISE - ((kernel @ self._inverse) * kernel).sum(axis=1)
        means = self._prior(block) + kernel @ self._weights
        scores, certainties = self._best(means, variances)
        cosines *= self._may_settle(block, cosines)
        agreeing = cosines * (scores[:, None] == self._given)
        says_a_model_answer = agreeing[:, likeness.is_model_answer[self.rated]].any(axis=1)
        risks = np.where(says_a_model_answer, _USUAL_FLOOR, self._calibration.risks(certainties))
        support = agreeing * (likeness.guards[block, None] == likeness.guards[self.rated])
        witnesses, likenesses = self.rated[support.argmax(axis=1)].tolist(), support.max(axis=1).tolist()
        rows = zip(
            map(as_score, scores.tolist()),
            certainties.tolist(),
            risks.tolist(),
            [witness if alike else None for witness, alike in zip(witnesses, likenesses, strict=True)],
            likenesses,
            cosines.max(axis=1).tolist(),
            self._grounds(agreeing),
            self._chances(means, scores, risks),
            strict=True,
        )
        return dict(zip(block.tolist(), map(Inference._make, rows), strict=True))

    def covariance(self, places: Places) -> Floats:
        """How the clusters' scores vary together, given the ratings so far."""
        covariance = self.likeness.kernel(places, places)
        if len(self.rated):
            kernel = self.likeness.kernel(places, self.rated)
            covariance -= kernel @ self._inverse @ kernel.T
        return covariance

    def _chances(self, means: Floats, best: Floats, risks: Floats) -> list[dict[Score, float]]:
        """The other scores share the risk, the likelier taking more. That of a score not yet seen is left out."""
        is_best = best[:, None] == self._scores
        odds = np.exp(_USUAL_SLOPE * means) * ~is_best
        chances = np.where(is_best, 1 - risks[:, None], risks[:, None] * odds / odds.sum(axis=1, keepdims=True))
        is_seen = ~np.isnan(self._scores)
        scores = list(map(as_score, self._scores[is_seen]))
        return [dict(zip(scores, row, strict=True)) for row in chances[:, is_seen].tolist()]

    def _may_settle(self, block: Places, cosines: Floats) -> NDArray[np.bool_]:
        """A rating can settle only its own language and variant, and a model answer only what says the same."""
        likeness = self.likeness
        allowed: NDArray[np.bool_] = likeness.languages[block, None] == likeness.languages[self.rated]
        allowed &= likeness.variants[block, None] == likeness.variants[self.rated]
        for column in np.flatnonzero(likeness.is_model_answer[self.rated]):
            model_answer = likeness.subjects[self.rated[column]].form
            allowed[:, column] &= cosines[:, column] >= _NEARLY_THE_SAME
            for row in np.flatnonzero(allowed[:, column]):
                form = likeness.subjects[block[row]].form
                is_same_kind = (form.guard, form.scope) == (model_answer.guard, model_answer.scope)
                allowed[row, column] = is_same_kind and says_the_same(form, model_answer)
        return allowed

    def _grounds(self, likenesses: Floats) -> list[tuple[int, ...]]:
        nearest, negated = lowest_of_rows(-likenesses, _MOST_GROUNDS)
        counts = (-negated >= FAMILIAR).sum(axis=1).tolist()
        return [tuple(row[:count]) for row, count in zip(self.rated[nearest].tolist(), counts, strict=True)]

    def _prior(self, places: Places) -> Floats:
        by_rubric = self._by_rubric[places, None]
        lowest = np.arange(len(self._scores)) == 0
        prior: Floats = np.where(
            np.isnan(by_rubric), _LEANING * (2 * lowest - 1), _TRUST * (2 * (by_rubric == self._scores) - 1)
        )
        height = np.linspace(-1, 1, len(self._scores))
        return prior + np.outer(self.likeness.promise[places], height)

    def _best(self, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """A score that nobody has given is never inferred, though it may lead."""
        best = np.where(np.isnan(self._scores), -np.inf, means).argmax(axis=1)
        is_best = best[:, None] == np.arange(len(self._scores))
        leads = means[is_best] - np.where(is_best, -np.inf, means).max(axis=1)
        return self._scores[best], leads / 2 / np.sqrt(variances)
