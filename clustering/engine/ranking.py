"""Orders the yellow clusters by how much a rating of each would put right, in it and in the clusters like it."""

import numpy as np

from clustering.engine.inference import NOISE, Model
from clustering.engine.likeness import Floats, Places

_MOST_WEIGHED = 800
_MOST_PICKED = 200


def most_useful(model: Model, places: Places, weights: Floats) -> list[int]:
    """The first few hundred of `places`, in order. A weight is the number of members likely to be wrong.

    Each pick removes the largest weighted share of the variance that the picks before it have left. So several
    raters, or one who is ahead of the re-ranking, are not given the same answer in different words.
    """
    places, weights = _sample(places, weights)
    if not len(places):
        return []
    covariance = model.covariance(places).astype(np.float32)
    is_open = np.ones(len(places), np.bool_)
    worth = (weights / (covariance.diagonal() + NOISE)).astype(np.float32)
    picks = []
    scratch = np.empty_like(covariance)  # Getting so much memory afresh takes longer than filling it.
    for _ in range(min(len(places), _MOST_PICKED)):
        variances = covariance.diagonal() + NOISE
        shares = worth * is_open
        gains = np.square(covariance, out=scratch) @ shares / variances + NOISE * shares
        pick = int(np.where(is_open, gains, -1).argmax())
        picks.append(int(places[pick]))
        is_open[pick] = False
        covariance -= np.einsum("i,j", covariance[pick], covariance[pick] / variances[pick], out=scratch)
    return picks


def _sample(places: Places, weights: Floats) -> tuple[Places, Floats]:
    """As many as can be weighed, each with the weight of those that it stands for (priority sampling).

    The heaviest alone would stand for the short answers that repeat, and among equals for the start of the file.
    """
    if len(places) <= _MOST_WEIGHED:
        return places, weights
    priorities = weights / (1 - np.random.default_rng(0).random(len(weights)))
    order = np.argsort(-priorities)
    chosen = order[:_MOST_WEIGHED]
    return places[chosen], np.maximum(weights[chosen], priorities[order[_MOST_WEIGHED]])
