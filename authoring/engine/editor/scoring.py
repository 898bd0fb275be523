"""The scores of many responses from the traits that they earn, by the scorer's own function."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from authoring.engine.editor.index import Mask
from scoring.engine.levels import level_reached, score_from_traits
from scoring.engine.rubric import Level, Rubric

Scores = NDArray[np.float64]


class EarnedTraits:
    """Responses that earn the same traits get the same score, so each set of traits is scored once."""

    def __init__(self, rubric: Rubric, earned: Sequence[Mask], size: int) -> None:
        """`earned` has a mask of `size` responses for each trait."""
        self._rubric = rubric
        self._set_of_row = np.zeros(size, np.intp)
        first_rows = np.zeros(min(size, 1), np.intp)
        for start in range(0, len(earned), 32):  # So many traits at a time keep the codes within 64 bits.
            codes = self._set_of_row.astype(np.int64)
            for mask in earned[start : start + 32]:
                codes = codes * 2 + mask
            _, first_rows, self._set_of_row = np.unique(codes, return_index=True, return_inverse=True)
        names = [trait.name for trait in rubric.traits]
        self._sets = [set(compress(names, (mask[row] for mask in earned))) for row in first_rows.tolist()]

    def scores(self, rubric: Rubric | None = None) -> Scores:
        """Score each response, by another rubric with the same traits if one is given."""
        return self._spread([score_from_traits(rubric or self._rubric, names) for names in self._sets])

    def scores_if_flipped(self, number: int) -> Scores:
        """Score each response as if one trait had gone the other way."""
        flipped = {self._rubric.traits[number].name}
        return self._spread([score_from_traits(self._rubric, names ^ flipped) for names in self._sets])

    def reaching(self) -> list[Mask]:
        """Give for each level the responses for which it is the highest that holds."""
        reached = [level_reached(self._rubric, names) for names in self._sets] if self._rubric.levels else []
        return [self._spread([found is level for found in reached]) > 0 for level in self._rubric.levels]

    def _spread(self, values: Sequence[float]) -> Scores:
        return np.array(values, np.float64)[self._set_of_row]


def without_trait(rubric: Rubric, number: int) -> Rubric:
    """Delete a trait as the editor does. A level that loses its last trait gives nothing until it has another."""
    name = rubric.traits[number].name

    def kept(level: Level) -> Level:
        if level.traits == (name,):
            return Level(score=rubric.min_score)
        traits = tuple(other for other in level.traits if other != name)
        unless = tuple(other for other in level.unless if other != name)
        if not (traits or unless):
            return Level(score=rubric.min_score)
        at_least = min(level.at_least or 0, len(traits)) or None
        return level.model_copy(update={"traits": traits, "unless": unless, "at_least": at_least})

    traits = rubric.traits[:number] + rubric.traits[number + 1 :]
    return rubric.model_copy(update={"traits": traits, "levels": tuple(map(kept, rubric.levels))})


def without_level(rubric: Rubric, number: int) -> Rubric:
    """Delete a level. Without any, the traits' points are added."""
    return rubric.model_copy(update={"levels": rubric.levels[:number] + rubric.levels[number + 1 :]})
