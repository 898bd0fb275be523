"""Learns a rubric from scored responses."""

from collections.abc import Callable, Sequence

from authoring.engine.annealing import Restart, Search, Step, run_together
from authoring.engine.columns import TraitColumn
from authoring.engine.examples import Example, Start
from authoring.engine.lesson import Learned, Lesson
from authoring.engine.material import Material
from authoring.engine.progress import Progress, unheard
from authoring.engine.settings import PRESETS, Settings

__all__ = ["Learned", "anneal", "learn"]


def learn(
    examples: Sequence[Example],
    settings: Settings = PRESETS["best"],
    *,
    seed: int = 0,
    min_score: int | None = None,
    start: Start | None = None,
    columns: Sequence[TraitColumn] = (),
    keep_going: Callable[[Step], bool] = lambda step: True,
    threads: int | None = None,
    preparing: Progress = unheard,
) -> Learned:
    """The same seed gives the same rubric on any number of threads.

    `keep_going` hears of each step, on the calling thread. When it returns False, the best rubric so far is kept.
    `min_score` is where the scale starts, if that is below the lowest score among the examples.
    `preparing` hears how far the search for candidates has come, before the first step.
    """
    material = Material(examples, min_score, start, columns)
    lesson = Lesson(material, settings, seed=seed, threads=threads, progress=preparing)
    return anneal(lesson, settings, seed=seed, keep_going=keep_going, threads=threads)


def anneal(
    lesson: Lesson,
    settings: Settings,
    *,
    seed: int = 0,
    keep_going: Callable[[Step], bool] = lambda step: True,
    threads: int | None = None,
) -> Learned:
    """The second half of `learn`, for a caller that wants more of the lesson, such as its second opinion."""
    search = Search(lesson.terrain, settings)
    restarts = [Restart(search, seed, number) for number in range(settings.restarts)]
    run_together(restarts, keep_going, threads)
    return lesson.conclude(max(restarts, key=lambda restart: restart.best).layout, settings)
