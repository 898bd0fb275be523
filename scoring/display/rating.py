"""What a rater needs beside a response, whichever page they score it on."""

from collections.abc import Sequence

from scoring.engine.points import Score
from scoring.engine.question_columns.grounds import Ground, variant_of
from scoring.engine.question_columns.names import NameKind, kind_of_name
from scoring.engine.rubric import Rubric
from scoring.models import Item, Response
from scoring.projects.access import Access
from scoring.scores.attributes import shown_attributes
from scoring.scores.question_columns import columns_of_question, columns_of_rubric, grounds_of


def score_descriptors(item: Item) -> list[tuple[Score, str]]:
    """Gives each level of the rubric in use that has a descriptor, the highest first."""
    rubric = item.version.any_rubric if item.version else None
    levels = rubric.levels if isinstance(rubric, Rubric) else ()
    return sorted({(level.score, level.descriptor) for level in levels if level.descriptor}, reverse=True)


def columns_kept_from(access: Access | None, item: Item) -> set[str]:
    """A column that only may be part of the question may be about the student, so a shielded rater does not see it.

    One with a name such as "price" is not about the student.
    """
    if not (access and access.is_shielded):
        return set()
    doubted = {column for column, ground in grounds_of(item).items() if ground is Ground.DOUBT}
    about_students = {column for column in doubted if kind_of_name(column) is not NameKind.GIVEN}
    return about_students - set(columns_of_rubric(item))


def student_numbers(response: Response, item: Item, access: Access | None = None) -> list[tuple[str, str]]:
    """Gives the name and this student's cell of each column that is part of the question."""
    kept = columns_kept_from(access, item)
    columns = tuple(column for column in columns_of_question(item) if column not in kept)
    return list(zip(columns, variant_of(response.attributes, columns), strict=True))


def attributes_for(item: Item, access: Access, responses: Sequence[Response]) -> dict[int, dict[str, str]]:
    """Gives the `shown_attributes`, by id. A shielded rater gets only those that are part of the question."""
    if access.is_shielded:
        return {response.pk: dict(student_numbers(response, item, access)) for response in responses}
    return shown_attributes(item, access, responses)
