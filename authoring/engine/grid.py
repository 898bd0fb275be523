"""The paper's grid search over cooling, iterations and γ, on splits of the examples themselves."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean
from typing import NamedTuple

import numpy as np

from authoring.engine._loop import objective_of
from authoring.engine.annealing import Restart, Search
from authoring.engine.examples import check_grid_size
from authoring.engine.lesson import Lesson
from authoring.engine.material import Material
from authoring.engine.progress import Progress, unheard
from authoring.engine.settings import Settings
from authoring.engine.terrain import Terrain
from scoring.engine.errors import InputError

SPLITS = 5
SEARCHED = ("cooling", "iterations", "regularisation")
_CHECKED_SHARE = 0.25


class Split(NamedTuple):
    """Candidates are chosen, and rubrics annealed, on three quarters. The last quarter only judges them."""

    training: Terrain
    checking: Terrain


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
    material: Material,
    settings: Settings,
    seed: int,
    number: int,
    threads: int | None = None,
    progress: Progress = unheard,
) -> Split:
    """Stratified. A score with fewer than four examples keeps them all for training."""
    random, scores = np.random.default_rng([seed, number]), np.array([each.score for each in material.examples])
    is_checked = np.zeros(len(scores), np.bool_)
    for score in np.unique(scores):
        alike = random.permutation(np.flatnonzero(scores == score))
        is_checked[alike[: int(len(alike) * _CHECKED_SHARE)]] = True
    if not is_checked.any():
        raise InputError("A grid search needs a score with at least four examples.")
    training = material.only(np.flatnonzero(~is_checked).tolist())
    lesson = Lesson(training, settings, seed=seed, threads=threads, progress=progress)
    return Split(lesson.terrain, lesson.terrain_on(material.only(np.flatnonzero(is_checked).tolist())))


def judge(
    cell: Settings, splits: Sequence[Split], seed: int, keep_going: Callable[[float], bool] = lambda done: True
) -> float | None:
    """The mean fit, on responses that it did not see, of one restart a split. None if `keep_going` stopped it."""
    fits = []
    for number, split in enumerate(splits):
        restart = Restart(Search(split.training, cell), seed, number)
        for step in restart.run():
            if not keep_going((number + step.iteration / cell.iterations) / len(splits)):
                return None
        fits.append(objective_of(split.checking, restart.layout, 0.0))
    return fmean(fits)


def search_grid(
    material: Material, settings: Settings, *, seed: int = 0, on_cell: Callable[[], object] = lambda: None
) -> Settings:
    """The best cell."""
    check_grid_size(len(material.examples))
    splits, fits, grid = [make_split(material, settings, seed, number) for number in range(SPLITS)], [], cells(settings)
    with ThreadPoolExecutor(os.cpu_count()) as executor:
        for fit in executor.map(lambda cell: judge(cell, splits, seed), grid):
            fits.append(fit)
            on_cell()
    return grid[fits.index(max(fit for fit in fits if fit is not None))]
