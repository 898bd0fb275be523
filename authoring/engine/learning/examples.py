"""What the learner learns from, and when that is not enough."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from authoring.engine.pins import Pin
from scoring.engine.answer import Cells
from scoring.engine.errors import InputError
from scoring.engine.points import STEP_NAMES, WIDEST_SCALE, Score, step_of
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import MAX_POINTS, Path, Rubric

FEWEST_EXAMPLES = 10
FEWEST_FOR_A_GRID = 40


class Example(NamedTuple):
    response: str
    score: Score
    language: str = DEFAULT_LANGUAGE
    cells: Cells = ()
    """Its columns that the rubric to start from uses."""


class Start(NamedTuple):
    """A rubric to begin with."""

    rubric: Rubric
    locks: frozenset[Path] = frozenset()
    """The traits and rules that must stay, such as ("traits", 0), or a path from `Rubric.rules`."""
    pins: Sequence[Pin] = ()


class Guidance(NamedTuple):
    """What an item says of its answers, by language."""

    prompts: Mapping[str, str] = {}
    model_answers: Mapping[str, Sequence[str]] = {}
    guides: Mapping[str, str] = {}


def check_grid_size(examples: int) -> None:
    if examples < FEWEST_FOR_A_GRID:
        raise InputError(
            f"A grid search needs at least {FEWEST_FOR_A_GRID} scored responses, and there are {examples}."
        )


def check_scores(scores: Sequence[Score]) -> None:
    if len(scores) < FEWEST_EXAMPLES:
        raise InputError(f"Learning needs at least {FEWEST_EXAMPLES} scored responses, and there are {len(scores)}.")
    lowest, highest = min(scores), max(scores)
    if lowest == highest:
        raise InputError(f"Every scored response has the score {lowest}. Learning needs at least two different scores.")
    if highest - lowest > WIDEST_SCALE or abs(lowest) > MAX_POINTS:
        raise InputError(
            f"The scores run from {lowest} to {highest}, and learning takes scales of up to {WIDEST_SCALE} points. "
            "Look for a mistyped score, or a code for a missing one."
        )
    if (highest - lowest) / (step := step_of(scores)) > 2 * WIDEST_SCALE:
        raise InputError(f"In {STEP_NAMES[step]}, learning takes scales of up to {2 * WIDEST_SCALE * step:g} points.")
