"""How a rubric's earned traits make its score, in the one form that annealing knows: a sum and a table."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from authoring.engine.learning.search_space import Booleans, Floats, Integers
from scoring.engine.errors import InputError
from scoring.engine.levels import score_from_traits
from scoring.engine.points import Score, as_score
from scoring.engine.rubric import Rubric, Trait

_MOST_SUMS = 1024


class Totals(NamedTuple):
    worth: Integers
    """What each trait adds to the sum."""
    scores: Floats
    """The score for each sum."""
    is_penalty: Booleans
    """For each trait, whether earning it can only lower the score."""
    adds_up: bool
    """Whether the sum is simply the points, counted in some unit."""

    @property
    def possible(self) -> set[Score]:
        """The scores that some traits together give."""
        sums = {0}
        for worth in self.worth.tolist():
            sums |= {earlier + worth for earlier in sums}
        return set(map(as_score, self.scores[list(sums)]))


def common_unit(points: Iterable[float]) -> Score:
    """The largest number of which they are all multiples."""
    return as_score(math.gcd(*(round(4 * number) for number in points)) / 4)


def totals_of(rubric: Rubric, unit: Score) -> Totals:
    """With levels or penalties, traits that count alike share one digit of the sum, which says how many are earned."""
    is_penalty = np.array([_is_penalty(trait, rubric) for trait in rubric.traits])
    if not rubric.levels and not is_penalty.any():
        worth = np.array([trait.points // unit for trait in rubric.traits], np.int64)
        return Totals(worth, rubric.min_score + float(unit) * np.arange(worth.sum() + 1), is_penalty, adds_up=True)
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for number, trait in enumerate(rubric.traits):
        alike[_role(trait, rubric)].append(number)
    worth, sums = np.zeros(len(rubric.traits), np.int64), 1
    for numbers in reversed(alike.values()):
        worth[numbers] = sums
        sums *= len(numbers) + 1
    if sums > _MOST_SUMS:
        raise InputError(
            f"The draft's traits can combine in {sums:,} ways, and learning takes up to {_MOST_SUMS:,}. "
            "Join some traits, or use fewer levels."
        )
    # The traits get their numbers as names, since new ones have none yet.
    numbered = tuple(
        trait.model_copy(update={"name": trait.name or f" {at}"}) for at, trait in enumerate(rubric.traits)
    )
    named = rubric.model_copy(update={"traits": numbered})
    choices = product(*([numbers[:count] for count in range(len(numbers) + 1)] for numbers in alike.values()))
    scores = [score_from_traits(named, {numbered[at].name for at in chain(*earned)}) for earned in choices]
    return Totals(worth, np.array(scores, np.float64), is_penalty, adds_up=False)


def _role(trait: Trait, rubric: Rubric) -> Hashable:
    return tuple((trait.name in level.traits, trait.name in level.unless) for level in rubric.levels) or trait.points


def _is_penalty(trait: Trait, rubric: Rubric) -> bool:
    if not rubric.levels:
        return trait.points < 0
    is_asked_for = any(trait.name in level.traits for level in rubric.levels)
    return not is_asked_for and any(trait.name in level.unless for level in rubric.levels)
