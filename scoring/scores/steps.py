"""Keeps every score of an item on its step."""

from collections.abc import Sequence

from scoring.engine.errors import InputError
from scoring.engine.points import STEP_NAMES, Score, is_on_step, step_of
from scoring.models import Item, Rating


def check_step(item: Item, step: Score, ends: Sequence[Score]) -> None:
    """Refuses a step that leaves out an end of the scale, a person's score or a score of the rubric."""
    name = STEP_NAMES[step]
    for end in ends:
        if not is_on_step(end, step):
            raise InputError(f"A scale in {name} cannot end at {end}. Choose {STEP_NAMES[step_of(ends)]}.")
    given = Rating.objects.active().filter(response__item=item).values_list("score", flat=True)
    if stray := sorted(score for score in given.distinct() if score and not is_on_step(score, step)):
        raise InputError(f"People have given the score {stray[0]}, so the item cannot be scored in {name}.")
    for version in filter(None, {item.version, item.versions.first()}):
        if (needed := version.any_rubric.step) < step:
            raise InputError(f"The rubric's {version} gives {STEP_NAMES[needed]}, so the item cannot have {name}.")
