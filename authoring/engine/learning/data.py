"""Everything that one learning run is given."""

from collections.abc import Sequence
from typing import NamedTuple

from authoring.engine.learning.columns import Attributes, TraitColumn
from authoring.engine.learning.examples import Example, Guidance, Start
from scoring.engine.answer import Cells
from scoring.engine.filling.columns import CellPicker
from scoring.engine.points import Score


class TrainingData(NamedTuple):
    examples: Sequence[Example]
    min_score: Score | None = None
    """Where the scale starts, if that is below the lowest score among the examples."""
    start: Start | None = None
    columns: Sequence[TraitColumn] = ()
    guidance: Guidance = Guidance()

    @property
    def cells(self) -> list[Cells]:
        return [example.cells for example in self.examples]

    def starting_from(self, start: Start | None, attributes: Sequence[Attributes]) -> "TrainingData":
        """`attributes` has each example's other columns, of which it keeps those that the start's rules use."""
        if not start:
            return self
        rows = zip(self.examples, map(CellPicker(start.rubric).cells, attributes), strict=True)
        return self._replace(start=start, examples=[example._replace(cells=cells) for example, cells in rows])

    def only(self, places: Sequence[int]) -> "TrainingData":
        return self._replace(
            examples=[self.examples[at] for at in places],
            columns=[column._replace(scores=[column.scores[at] for at in places]) for column in self.columns],
        )
