"""Simulated annealing over rubrics, on bit vectors.

A candidate rule is a row of bits, one for each response. A move recomputes one evidence and one trait and counts
the bits that flipped, so it costs O(responses / 64). Responses are sorted by human score, and each score starts on
a word of its own, so that one word never holds two scores.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from authoring.engine import _loop
from authoring.engine.candidates import Pool
from authoring.engine.settings import Settings

_GROUP_CAPACITY = 40
_CALIBRATION_MOVES = 500
_TIDYING_MOVES = 3000

Structure = list[list[list[list[int]]]]
"""Traits, their evidence (positive first), its groups, and their candidates' numbers. Any may be empty."""


class Step(NamedTuple):
    """Where a restart stands after one temperature."""

    restart: int
    iteration: int
    temperature: float
    objective: float
    best: float


def gains(levels: Sequence[int], traits: int, settings: Settings) -> NDArray[np.float64]:
    """What one response with human score h and machine score m adds to λ·UAR + (1−λ)·accuracy, at [h, m]."""
    totals = np.bincount(levels, minlength=traits + 1)
    weights = settings.uar_weight / (np.count_nonzero(totals) * np.maximum(totals, 1))
    weights += (1 - settings.uar_weight) / len(levels)
    distance = np.subtract.outer(np.arange(traits + 1), np.arange(traits + 1))
    merit = (distance == 0) - settings.distance_weight * np.maximum(distance**2 - 1, 0)
    return np.asarray(weights[:, None] * merit, dtype=np.float64)


class Problem:
    """What all restarts share."""

    def __init__(self, pool: Pool, levels: Sequence[int], traits: int, settings: Settings) -> None:
        self.traits, self.settings = traits, settings
        by_level = [np.flatnonzero(np.asarray(levels) == level) for level in range(traits + 1)]
        self.present = np.hstack([_packed(pool.present[:, columns]) for columns in by_level])
        self.real = np.hstack([_packed(np.ones((1, len(columns)), np.bool_))[0] for columns in by_level])
        self.level_of = np.repeat(np.arange(traits + 1), [math.ceil(len(columns) / 64) for columns in by_level])
        self.gain = gains(levels, traits, settings)
        self.rule_costs = settings.regularisation * settings.operand_cost * pool.operands
        self.evidence_cost = settings.regularisation * settings.evidence_cost


class Restart:
    """One annealing run. Its path depends on the seed and its number alone."""

    def __init__(self, problem: Problem, seed: int, number: int) -> None:
        settings = problem.settings
        self.problem, self.number = problem, number
        self._shape = (problem.traits, settings.positive_evidence + settings.negative_evidence, settings.groups)
        self._members = np.zeros((math.prod(self._shape), _GROUP_CAPACITY), np.int64)
        self._sizes = np.zeros(math.prod(self._shape), np.int64)
        self._best_members, self._best_sizes = self._members.copy(), self._sizes.copy()
        self._random = np.random.SeedSequence([seed, number]).generate_state(1, np.uint64).astype(np.uint64)
        self.best = -math.inf

    def run(self) -> Iterator[Step]:
        """Stop iterating at any time: `structure` is the best rubric so far."""
        settings = self.problem.settings
        temperature = settings.first_temperature or self._calibrated_temperature()
        for done in range(0, settings.iterations, settings.iterations_per_temperature):
            iterations = min(settings.iterations_per_temperature, settings.iterations - done)
            objective, _ = self._anneal(temperature, iterations)
            yield Step(self.number, done + iterations, temperature, objective, self.best)
            temperature *= settings.cooling

    def tidy(self) -> None:
        """Removes from the best rubric the rules that earn less than they cost."""
        self._members[:], self._sizes[:] = self._best_members, self._best_sizes
        self._anneal(0, _TIDYING_MOVES, only_removals=True)

    @property
    def structure(self) -> Structure:
        groups = iter([row[:size].tolist() for row, size in zip(self._best_members, self._best_sizes, strict=True)])
        traits, evidence, per_evidence = self._shape
        return [[[next(groups) for _ in range(per_evidence)] for _ in range(evidence)] for _ in range(traits)]

    def _calibrated_temperature(self) -> float:
        """One at which a typical worse move is taken about once in a hundred tries."""
        _, mean_loss = self._anneal(0, _CALIBRATION_MOVES)
        self._sizes[:] = 0
        return mean_loss / math.log(100)

    def _anneal(self, temperature: float, iterations: int, *, only_removals: bool = False) -> tuple[float, float]:
        problem, settings = self.problem, self.problem.settings
        objective, self.best, mean_loss = _loop.anneal(
            problem.present, problem.real, problem.level_of, problem.gain, problem.rule_costs, problem.evidence_cost,
            problem.traits, settings.positive_evidence, settings.groups,
            self._members, self._sizes, self._best_members, self._best_sizes, self.best,
            self._random, float(temperature), iterations, only_removals,
        )  # fmt: skip
        return objective, mean_loss


def _packed(present: NDArray[np.bool_]) -> NDArray[np.uint64]:
    padded = np.pad(present, ((0, 0), (0, -present.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view(np.uint64)
