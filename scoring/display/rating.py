"""What a rater needs beside a response, whichever page they score it on."""

from scoring.engine.points import Score
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.rubric import Rubric
from scoring.models import Item, Response
from scoring.scores.question_columns import columns_of_question


def score_descriptors(item: Item) -> list[tuple[Score, str]]:
    """Gives each level of the rubric in use that has a descriptor, the highest first."""
    rubric = item.version.any_rubric if item.version else None
    levels = rubric.levels if isinstance(rubric, Rubric) else ()
    return sorted({(level.score, level.descriptor) for level in levels if level.descriptor}, reverse=True)


def student_numbers(response: Response, item: Item) -> list[tuple[str, str]]:
    """Gives the name and this student's cell of each column that is part of the question."""
    columns = columns_of_question(item)
    return list(zip(columns, variant_of(response.attributes, columns), strict=True))
