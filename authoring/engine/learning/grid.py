"""The paper's grid search over cooling, iterations and γ, on splits of the examples themselves."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from authoring.engine.learning._loop import objective_of
from authoring.engine.learning.annealing import Restart, Search
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import check_grid_size
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.progress import Progress, ignore_progress
from authoring.engine.learning.search_space import SearchSpace
from authoring.engine.learning.settings import Settings
from scoring.engine.errors import InputError

SPLITS = 5
SEARCHED = ("cooling", "iterations", "regularisation")
_CHECKED_SHARE = 0.25


class Split(NamedTuple):
    """Candidates are chosen, and rubrics annealed, on three quarters. The last quarter only judges them."""

    training: SearchSpace
    checking: SearchSpace


def cells(settings: Settings) -> list[Settings]:
    """Around the given settings, which come first and so win a tie."""
    coolings = (settings.cooling, round(settings.cooling**2, 3), round(settings.cooling**0.5, 3))
    return [
        settings.model_copy(
            update={
                "cooling": min(max(cooling, 0.001), 0.999),
                "iterations": settings.iterations * times,
                "regularisation": settings.regularisation * factor,
            }
        )
        for times, factor, cooling in product((1, 2, 3), (1, 2, 0.5), coolings)
    ]


def make_split(
    training: TrainingData,
    settings: Settings,
    seed: int,
    number: int,
    progress: Progress = ignore_progress,
) -> Split:
    """Stratified. A score with fewer than four examples keeps them all for training."""
    random, scores = np.random.default_rng([seed, number]), np.array([each.score for each in training.examples])
    is_checked = np.zeros(len(scores), np.bool_)
    for score in np.unique(scores):
        alike = random.permutation(np.flatnonzero(scores == score))
        is_checked[alike[: int(len(alike) * _CHECKED_SHARE)]] = True
    if not is_checked.any():
        raise InputError("A grid search needs a score with at least four examples.")
    learned_from = training.only(np.flatnonzero(~is_checked).tolist())
    prepared = PreparedSearch(learned_from, settings, seed=seed, progress=progress)
    return Split(prepared.space, prepared.space_on(training.only(np.flatnonzero(is_checked).tolist())))


def cross_validate(
    cell: Settings, splits: Sequence[Split], seed: int, keep_going: Callable[[float], bool] = lambda done: True
) -> float | None:
    """The mean fit, on responses that it did not see, of one restart a split. None if `keep_going` stopped it."""
    fits = []
    for number, split in enumerate(splits):
        restart = Restart(Search(split.training, cell), seed, number)
        for step in restart.run():
            if not keep_going((number + step.iteration / cell.iterations) / len(splits)):
                return None
        fits.append(objective_of(split.checking, restart.encoded, 0.0))
    return fmean(fits)


def search_grid(
    training: TrainingData, settings: Settings, *, seed: int = 0, on_cell: Callable[[], object] = lambda: None
) -> Settings:
    """The best cell."""
    check_grid_size(len(training.examples))
    splits, fits, grid = [make_split(training, settings, seed, number) for number in range(SPLITS)], [], cells(settings)
    with ThreadPoolExecutor(os.cpu_count()) as executor:
        for fit in executor.map(lambda cell: cross_validate(cell, splits, seed), grid):
            fits.append(fit)
            on_cell()
    return grid[fits.index(max(fit for fit in fits if fit is not None))]
