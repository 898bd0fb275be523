"""Turns the model's certainty into a chance of being wrong, by how it fares on the rated clusters left out in turn.

The chance is `floor + (1 − floor) / (1 + exp(slope × certainty))`, where the floor stands for answers that look alike
and score differently. It is averaged over the slopes and floors that fit, so few ratings give a cautious figure.
"""

import numpy as np
from numpy.typing import NDArray

from clustering.engine.likeness import Floats

_SLOPES, _FLOORS = (grid.ravel() for grid in np.meshgrid(np.geomspace(0.5, 12, 16), np.geomspace(0.001, 0.2, 10)))
_USUAL_SLOPE, _SLOPE_SPREAD = 3.0, 0.5
_USUAL_FLOOR, _FLOOR_SPREAD = 0.005, 1.2
_LOG_PRIOR = -0.5 * (
    (np.log(_SLOPES / _USUAL_SLOPE) / _SLOPE_SPREAD) ** 2 + (np.log(_FLOORS / _USUAL_FLOOR) / _FLOOR_SPREAD) ** 2
)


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
