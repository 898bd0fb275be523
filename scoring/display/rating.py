"""What a rater needs beside a response, whichever page they score it on."""

from scoring.engine.filling.columns import CellPicker
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.models import Item, Response


def score_descriptors(item: Item) -> list[tuple[Score, str]]:
    """Gives each level of the rubric in use that has a descriptor, the highest first."""
    rubric = item.version.any_rubric if item.version else None
    levels = rubric.levels if isinstance(rubric, Rubric) else ()
    return sorted({(level.score, level.descriptor) for level in levels if level.descriptor}, reverse=True)


def student_numbers(response: Response, item: Item) -> list[tuple[str, str]]:
    """Gives the name and the cell of each column that the rubric in use takes this student's numbers from."""
    if not item.version:
        return []
    picker = CellPicker(item.version.any_rubric)
    return list(zip(picker.columns, picker.variant(response.attributes), strict=True))
