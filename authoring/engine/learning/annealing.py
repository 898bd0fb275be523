"""Simulated annealing over rubrics, on bit vectors.

A candidate rule is a row of bits, one for each response. One of the paper's moves recomputes one evidence and one
trait, and looks only at the responses whose bit flipped. A sweep visits the responses that hinge on one place in the
rubric, and from their lists of candidates learns what every candidate would do there.
"""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

import numpy as np

from authoring.engine.learning import _loop
from authoring.engine.learning.search_space import SearchSpace, by_response
from authoring.engine.learning.settings import Settings

_CALIBRATION_MOVES = 500
_RULES_PER_SWEEP = 20


class AnnealingStep(NamedTuple):
    """Where a restart stands after one temperature."""

    restart: int
    iteration: int
    temperature: float
    objective: float
    best: float


class Search:
    """What all restarts share."""

    def __init__(self, space: SearchSpace, settings: Settings) -> None:
        self.space, self.settings = space, settings
        self.lists = by_response(space.present) if settings.sweeps else None
        self.open_groups = np.flatnonzero(space.is_open)


class Restart:
    """One annealing run. Its path depends on the seed and its number alone."""

    def __init__(self, search: Search, seed: int, number: int) -> None:
        self.search, self.number = search, number
        self.encoded = search.space.start.copy()
        """The best so far."""
        self.best = -math.inf
        self._current = search.space.start.copy()
        self._random = np.random.SeedSequence([seed, number]).generate_state(1, np.uint64).astype(np.uint64)

    def run(self) -> Iterator[AnnealingStep]:
        """Stop iterating at any time: `encoded` is the best rubric so far."""
        settings, space = self.search.settings, self.search.space
        strictness = float(settings.regularisation)
        temperature = (settings.first_temperature or 0) * space.scale or self._calibrated_temperature()
        for done in range(0, settings.iterations, settings.iterations_per_temperature):
            iterations = min(settings.iterations_per_temperature, settings.iterations - done)
            begun = _loop.begin(space, self._current, strictness)
            state = (self._current, *begun, self.encoded, self.best, self._random, strictness, temperature)
            if lists := self.search.lists:
                # A longer rubric has more places, and each should be visited about as often.
                moves = round(iterations * max(self._current.sizes.sum() / _RULES_PER_SWEEP, 1))
                merits = np.zeros(len(space.present))
                places = np.zeros(space.start.members.size, np.int64)
                objective, self.best = _loop.sweep(space, lists, merits, places, *state, moves)
            else:
                objective, self.best, _ = _loop.walk(space, self.search.open_groups, *state, iterations)
            yield AnnealingStep(self.number, done + iterations, temperature, objective, self.best)
            temperature *= settings.cooling

    def _calibrated_temperature(self) -> float:
        """One at which a typical worse move is taken about once in a hundred tries."""
        space, strictness = self.search.space, float(self.search.settings.regularisation)
        scratch = (space.start.copy(), *_loop.begin(space, space.start, strictness), space.start.copy(), -math.inf)
        *_, mean_loss = _loop.walk(
            space, self.search.open_groups, *scratch, self._random, strictness, 0.0, _CALIBRATION_MOVES
        )
        return mean_loss / math.log(100)


def run_together(
    restarts: Sequence[Restart],
    keep_going: Callable[[AnnealingStep], bool] = lambda step: True,
    threads: int | None = None,
) -> None:
    """The compiled loop releases the interpreter's lock, so threads do run side by side."""
    steps: SimpleQueue[AnnealingStep | None] = SimpleQueue()
    stop = Event()

    def run(restart: Restart) -> None:
        try:
            for step in restart.run():
                steps.put(step)
                if stop.is_set():
                    break
        finally:
            steps.put(None)

    with ThreadPoolExecutor(threads or os.cpu_count() or 1) as executor:
        runs = [executor.submit(run, restart) for restart in restarts]
        try:
            for _ in restarts:
                for step in iter(steps.get, None):
                    if not keep_going(step):
                        stop.set()
        finally:
            stop.set()
    for finished in runs:
        finished.result()
