"""Writes the files that take a test's scores elsewhere."""

from collections.abc import Iterator
from enum import StrEnum
from typing import IO, NamedTuple

from django.utils import timezone

from gradebook.engine.platform_files import (
    CanvasId,
    Grade,
    Row,
    canvas_rows,
    check_canvas_title,
    is_made_up,
    likely_canvas_id,
    moodle_rows,
)
from gradebook.engine.qti_results import ItemOutcome, StudentOutcome, write_results
from gradebook.sheet import Sheet, SheetRow
from scoring.db.bulk import batched, id_list
from scoring.db.queries import snapshot
from scoring.engine.errors import InputError
from scoring.engine.tables.writing import Format, table_chunks
from scoring.models import Event, Project, Response, User
from scoring.projects.audit_log import record
from scoring.scores.answers import highlighted_text

_STUDENTS_AT_ONCE = 200


class GradebookFile(StrEnum):
    """The kinds of file."""

    XLSX = "xlsx"
    CSV = "csv"
    MOODLE = "moodle"
    CANVAS = "canvas"
    QTI = "qti"

    @property
    def ending(self) -> str:
        """The end of the file's name."""
        return {"xlsx": "totals.xlsx", "csv": "totals.csv", "qti": "qti-results.zip"}.get(self, f"{self}.csv")

    @property
    def media_type(self) -> str:
        return {"xlsx": Format.XLSX.media_type, "qti": "application/zip"}.get(self, Format.CSV.media_type)


class SendingOptions(NamedTuple):
    """How the files for Moodle and Canvas are written."""

    title: str = ""
    """The name of the column of grades. By default it is the project's."""
    with_incomplete: bool = False
    """Whether a student who lacks a score gets the sum of the others. If not, they are left out."""
    canvas_id: CanvasId | None = None


def write_gradebook(
    file: IO[bytes], *, project: Project, user: User, kind: GradebookFile, options: SendingOptions
) -> None:
    """Writes the scores as they stood at one moment, or as released, and notes the export in the audit log."""
    with snapshot():
        sheet = Sheet(project)
        if kind is GradebookFile.QTI:
            write_results(file, _outcomes(sheet, options), most=sheet.max_total, at=timezone.now())
        elif kind in (GradebookFile.XLSX, GradebookFile.CSV):
            file.writelines(table_chunks(_totals_rows(sheet), Format(kind.value), for_excel=True))
        else:  # Canvas would take a byte order mark for part of the first cell.
            file.writelines(table_chunks(_platform_rows(sheet, kind, options), Format.CSV))
    record(project, user, Event.Kind.EXPORT, f"Exported the students' totals, as {kind}.")


def _totals_rows(sheet: Sheet) -> Iterator[Row]:
    items = [f"item:{column.item.key}" for column in sheet.columns]
    yield ["student_id", "name", *items, "total", "out_of", "percent", "missing", "provisional"]
    for row in sheet.all_rows():
        scores = [cell.score for cell in row.cells]
        figures = [row.total.points, sheet.max_total, row.percent, row.total.missing, row.provisional]
        yield [row.student_id, row.name, *scores, *figures]


def _sent_total(row: SheetRow, options: SendingOptions) -> float | None:
    """To another system, the sum of some scores is a grade in which each missing one is a 0."""
    return row.total.points if options.with_incomplete or not row.total.missing else None


def _platform_rows(sheet: Sheet, kind: GradebookFile, options: SendingOptions) -> Iterator[Row]:
    title = options.title or sheet.project.name
    # A student with no grade gets no row, since an empty cell would erase a grade that is there.
    grades = [
        Grade(row.student_id, row.name, row.attributes, points)
        for row in sheet.all_rows()
        if (points := _sent_total(row, options)) is not None and not is_made_up(row.student_id)
    ]
    if not grades:
        raise InputError("No student has both an imported id and a complete total, so the file would be empty.")
    if kind is GradebookFile.MOODLE:
        return moodle_rows(grades, title, sheet.max_total)
    check_canvas_title(title)
    id_column = options.canvas_id or likely_canvas_id(grades[0].student_id, grades[0].attributes)
    return canvas_rows(grades, title, sheet.max_total, id_column)


def _outcomes(sheet: Sheet, options: SendingOptions) -> Iterator[StudentOutcome]:
    for rows in batched(sheet.all_rows(), _STUDENTS_AT_ONCE):
        ids = id_list(cell.shown.response_id for row in rows for cell in row.cells if cell.shown)
        responses = Response.objects.filter(pk__in=ids).only("text", "spans", "language").in_bulk()
        for row in rows:
            items = []
            for cell in row.cells:
                if cell.shown:
                    item = cell.column.item
                    entry = sheet.students_entry(cell)
                    text = highlighted_text(item, responses[entry.response_id]) if entry else ""
                    items.append(ItemOutcome(item.key, text, cell.score, cell.column.max_score))
            yield StudentOutcome(row.student_id, items, _sent_total(row, options))
