"""Learns a rubric from scored responses."""

from collections.abc import Callable, Sequence

from authoring.engine.learning.annealing import AnnealingStep, Restart, Search, run_together
from authoring.engine.learning.columns import TraitColumn
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Guidance, Start
from authoring.engine.learning.prepare import Learned, PreparedSearch
from authoring.engine.learning.progress import Progress, ignore_progress
from authoring.engine.learning.settings import PRESETS, Settings
from scoring.engine.points import Score


def learn(
    examples: Sequence[Example],
    settings: Settings = PRESETS["best"],
    *,
    seed: int = 0,
    min_score: Score | None = None,
    start: Start | None = None,
    columns: Sequence[TraitColumn] = (),
    guidance: Guidance | None = None,
    keep_going: Callable[[AnnealingStep], bool] = lambda step: True,
    threads: int | None = None,
    preparing: Progress = ignore_progress,
) -> Learned:
    """The same seed gives the same rubric on any number of threads.

    `keep_going` hears of each step, on the calling thread. When it returns False, the best rubric so far is kept.
    `min_score` is where the scale starts, if that is below the lowest score among the examples.
    `preparing` hears how far the search for candidates has come, before the first step.
    """
    training = TrainingData(examples, min_score, start, columns, guidance or Guidance())
    prepared = PreparedSearch(training, settings, seed=seed, progress=preparing)
    return anneal(prepared, settings, seed=seed, keep_going=keep_going, threads=threads)


def anneal(
    prepared: PreparedSearch,
    settings: Settings,
    *,
    seed: int = 0,
    keep_going: Callable[[AnnealingStep], bool] = lambda step: True,
    threads: int | None = None,
) -> Learned:
    """The second half of `learn`, for a caller that wants more of the prepared search, such as its second opinion."""
    search = Search(prepared.space, settings)
    restarts = [Restart(search, seed, number) for number in range(settings.restarts)]
    run_together(restarts, keep_going, threads)
    return prepared.to_rubric(max(restarts, key=lambda restart: restart.best).encoded, settings)
