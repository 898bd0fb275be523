"""The tables that Moodle's and Canvas's gradebooks import. Each has one column of grades, which is the test's total."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from gradebook.engine.totals import percent_of
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.tables.cells import cell_in, column_key

Row = list[str | Score | None]
_NO_ASSIGNMENT = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")
"""Canvas passes over, without a word, any column whose name holds one of these."""
_CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


class CanvasId(StrEnum):
    """The columns by which Canvas finds a student."""

    CANVAS = "ID"
    SIS = "SIS User ID"
    LOGIN = "SIS Login ID"


class Grade(NamedTuple):
    """One student's total. `attributes` are the other columns that were imported with their responses."""

    student_id: str
    name: str
    attributes: Mapping[str, str]
    points: Score


def moodle_rows(grades: Sequence[Grade], title: str, most: Score) -> Iterator[Row]:
    """Gives a header and the grades. Moodle asks which column names the student, and which holds the grade."""
    are_addresses = all("@" in grade.student_id for grade in grades)
    yield ["Email address" if are_addresses else "Student id", "Name", title, f"{title} (%)"]
    for grade in grades:
        yield [grade.student_id, grade.name, grade.points, percent_of(grade.points, most)]


def canvas_rows(grades: Sequence[Grade], title: str, most: Score, id_column: CanvasId) -> Iterator[Row]:
    """Gives a header, the points possible and the grades. Canvas needs its five columns in just this order."""
    yield [*_CANVAS_COLUMNS, title]
    yield ["Points Possible", None, None, None, None, most]
    for grade in grades:
        ids = [grade.student_id if column is id_column else None for column in CanvasId]
        yield [grade.name or grade.student_id, *ids, cell_in(grade.attributes, "section"), grade.points]


def check_canvas_title(title: str) -> None:
    """Raises `InputError` if Canvas would not take a column of this name for an assignment."""
    if _NO_ASSIGNMENT.search(title) or title in _CANVAS_COLUMNS:
        raise InputError(f'Canvas keeps the words of "{title}" for a column of its own. Choose another name.')


def likely_canvas_id(student_id: str, attributes: Mapping[str, str]) -> CanvasId:
    """Guesses what an imported id is. A number is Canvas's own only if it came with Canvas's other columns."""
    if "@" in student_id:
        return CanvasId.LOGIN
    is_from_canvas = any(re.fullmatch(r"sis_?(user_|login_)?id", column_key(name)) for name in attributes)
    return CanvasId.CANVAS if is_from_canvas and student_id.isdecimal() else CanvasId.SIS


def is_made_up(student_id: str) -> bool:
    """Says whether an import gave this id to a row that named nobody. Moodle refuses a whole file for one such."""
    return bool(re.fullmatch(r"anonymous-\d+-[0-9a-f]{6}", student_id))
