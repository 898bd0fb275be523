"""The top of a file's table as it is read, for a person to check and correct."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, takewhile
from operator import eq

from pydantic import BaseModel
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

from scoring.engine.errors import InputError
from scoring.engine.tables.headers import Sought
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source
from scoring.engine.tables.wide.chosen_parts import apply_parts
from scoring.engine.tables.wide.columns import Layout, layout_of
from scoring.engine.tables.wide.platforms import NO_STUDENT, ColumnContent
from scoring.engine.text import shortened
from scoring.imports.options import Choices

MOST_COLUMNS = 300
"""Each has a field, and a form may have only so many."""
_SHOWN_ROWS, _SAMPLED_ROWS = 5, 50
_LONGEST_CELL, _LONGEST_NAME = 90, 80


class FileColumn(BaseModel):
    """One column of the file itself."""

    place: int
    name: str
    short_name: str
    cells: list[str]
    part: str = ""
    """In a wide table, the `ColumnContent` that it holds."""
    item: str = ""
    """In a wide table, the item that it belongs to."""

    @property
    def letter(self) -> str:
        """As a spreadsheet shows it."""
        return str(xl_col_to_name(self.place))


class FileTable(BaseModel):
    """The header and the first rows."""

    header_row: int
    row_numbers: list[int]
    columns: list[FileColumn]
    further_columns: int

    @property
    def rows(self) -> list[tuple[int, list[str]]]:
        """Each with its number."""
        return [(number, [column.cells[at] for column in self.columns]) for at, number in enumerate(self.row_numbers)]


def file_table(source: Source, choices: Choices) -> FileTable | None:
    """None if the file is no table, or if not even its header can be read."""
    if source.reshaped and not source.is_wide:
        return None
    records = []
    with suppress(InputError):  # The full reading reports it.
        for record in islice(source.records(Sought(["response", "spans"]), Problems(10**9)), 1 + _SAMPLED_ROWS):
            records.append(record)
    if not records:
        return None
    (header_row, header), *below = records
    below = [(number, cells) for number, cells in below if any(cells)]
    layout = layout_of(header, [cells for _, cells in below], is_wide=True) if source.is_wide else None
    if layout:
        apply_parts(layout, choices.parts)
    parts, shown = _parts_in(layout, [cells for _, cells in below]) if layout else {}, below[:_SHOWN_ROWS]
    width = max(len(cells) for cells in (header, *(cells for _, cells in shown)))
    names = [name.strip().removeprefix("\ufeff") for name in header] + [""] * (width - len(header))
    short_names = told_apart(names, _LONGEST_NAME)
    columns = []
    for place, name in enumerate(names):
        cells = [shortened(str(cells[place]), _LONGEST_CELL) if place < len(cells) else "" for _, cells in shown]
        part, item = parts.get(place, (ColumnContent.LEFT_OUT if layout else "", ""))
        if name or any(cells):
            columns.append(
                FileColumn(place=place, name=name, short_name=short_names[name], cells=cells, part=part, item=item)
            )
    with_role = set(filter(None, choices.columns.values()))
    kept = [column for count, column in enumerate(columns) if count < MOST_COLUMNS or column.name in with_role]
    numbers = [number for number, _ in shown]
    return FileTable(header_row=header_row, row_numbers=numbers, columns=kept, further_columns=len(columns) - len(kept))


def told_apart(names: Sequence[str], length: int) -> dict[str, str]:
    """Each name in about so many characters. Of two that begin alike, it shows where they differ."""
    ordered, short = sorted(set(names)), {}
    for place, name in enumerate(ordered):
        neighbours = (other for other in ordered[max(place - 1, 0) : place + 2] if other != name)
        shared = max((sum(takewhile(bool, map(eq, name, other))) for other in neighbours), default=0)
        if len(name) <= length or shared < length - 1:
            short[name] = shortened(name, length)
        else:
            start = shared - length // 4
            short[name] = f"{name[: length // 3]}…{shortened(name[start:], length - length // 3)}"
    return short


def _parts_in(layout: Layout, rows: list[list[str]]) -> dict[int, tuple[ColumnContent, str]]:
    parts = {place: (ColumnContent.STUDENT, "") for identifier in layout.identifiers for place in identifier.places}
    # Of the columns that could name the student, all but the first that is filled are mostly only attributes.
    filled = {at for cells in rows for at, cell in enumerate(cells) if cell.strip().casefold() not in NO_STUDENT}
    first = next((places for places, _ in layout.identifiers if filled.intersection(places)), ())
    parts |= {place: (ColumnContent.KEPT, "") for place in layout.kept if place not in first}
    for place, part in ((layout.attempt, ColumnContent.ATTEMPT), (layout.language, ColumnContent.LANGUAGE)):
        if place is not None:
            parts[place] = (part, "")
    for question in layout.questions:
        parts |= {place: (part, question.item.key) for part, place in question.places.items()}
    return parts
