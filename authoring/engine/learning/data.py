"""Everything that one learning run is given."""

from collections.abc import Sequence
from typing import NamedTuple

from authoring.engine.learning.columns import TraitColumn
from authoring.engine.learning.examples import Example, Guidance, Start
from scoring.engine.points import Score


class TrainingData(NamedTuple):
    examples: Sequence[Example]
    min_score: Score | None = None
    """Where the scale starts, if that is below the lowest score among the examples."""
    start: Start | None = None
    columns: Sequence[TraitColumn] = ()
    guidance: Guidance = Guidance()

    def only(self, places: Sequence[int]) -> "TrainingData":
        return self._replace(
            examples=[self.examples[at] for at in places],
            columns=[column._replace(scores=[column.scores[at] for at in places]) for column in self.columns],
        )
