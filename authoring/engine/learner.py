"""Learns a rubric from scored responses."""

import math
import os
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from authoring.engine.annealing import Problem, Restart, Step
from authoring.engine.candidates import build_pool
from authoring.engine.examples import Example, check_scores
from authoring.engine.naming import to_rubric
from authoring.engine.settings import PRESETS, Settings
from scoring.engine.errors import InputError
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import try_reading

_FEW_EXAMPLES = 10


class Learned(NamedTuple):
    rubric: Rubric
    objective: float
    warnings: list[str]


def learn(
    examples: Sequence[Example],
    settings: Settings = PRESETS["best"],
    *,
    seed: int = 0,
    min_score: int | None = None,
    keep_going: Callable[[Step], bool] = lambda step: True,
    threads: int | None = None,
) -> Learned:
    """The same seed gives the same rubric on any number of threads.

    `keep_going` hears of each step, on the calling thread. When it returns False, the best rubric so far is kept.
    `min_score` is where the scale starts, if that is below the lowest score among the examples.
    """
    pairs = [(try_reading(example.response, example.language), example.score) for example in examples]
    readings = [reading for reading, _ in pairs if isinstance(reading, Reading)]
    scores = [score for reading, score in pairs if isinstance(reading, Reading)]
    check_scores(scores)
    lowest = min(scores) if min_score is None else min(*scores, min_score)
    points = math.gcd(*(score - lowest for score in scores))
    levels = [(score - lowest) // points for score in scores]
    pool = build_pool(readings, levels, settings)
    if not pool.rules:
        raise InputError("No two scored responses share a word or a number, so there is nothing to make rules of.")

    problem = Problem(pool, levels, max(levels), settings)
    restarts = [Restart(problem, seed, number) for number in range(settings.restarts)]
    _run_together(restarts, keep_going, threads or os.cpu_count() or 1)
    best = max(restarts, key=lambda restart: restart.best)
    if settings.tidy:
        best.tidy()
    rubric = to_rubric(best.structure, pool, positives=settings.positive_evidence, min_score=lowest, points=points)
    return Learned(rubric, best.best, _warnings(scores, rubric, unread=len(examples) - len(readings)))


def _run_together(restarts: list[Restart], keep_going: Callable[[Step], bool], threads: int) -> None:
    """The compiled loop releases the interpreter's lock, so threads do run side by side."""
    steps: SimpleQueue[Step | None] = SimpleQueue()
    stop = Event()

    def run(restart: Restart) -> None:
        try:
            for step in restart.run():
                steps.put(step)
                if stop.is_set():
                    break
        finally:
            steps.put(None)

    with ThreadPoolExecutor(threads) as executor:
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


def _warnings(scores: Sequence[int], rubric: Rubric, *, unread: int) -> list[str]:
    counts = Counter(scores)
    warnings = [f"Responses that could not be read were left out: {unread}."] if unread else []
    for score in range(rubric.min_score, rubric.max_score + 1, rubric.traits[0].points):
        if counts[score] < _FEW_EXAMPLES:
            warnings.append(
                f"Score {score} has few examples ({counts[score]}), so the rubric may not give it reliably."
            )
    return warnings
