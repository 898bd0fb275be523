"""Writes CSV, xlsx and JSON Lines, in all of which text stays text."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from scoring.engine.cache import BoundedCache
from scoring.engine.tables.cells import guarded

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]
"""The header first."""

SHEET_ROWS = 1_048_576
SHEET_CELL_UNITS = 32_767
_CUT = " […cut here: a cell holds no more. CSV and JSON Lines have the whole text.]"
_LONGEST_SHOWN_AS_TEXT = 255
"""Older Excels show a longer cell of that format as ####."""
_CHUNK = 64_000
_LINE_LIKE = re.compile("[\x85\u2028\u2029]")


class Format(StrEnum):
    """Each is also its files' ending."""

    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"

    @property
    def media_type(self) -> str:
        return {
            Format.CSV: "text/csv; charset=utf-8",
            Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Format.JSONL: "application/jsonl; charset=utf-8",
        }[self]


def table_chunks(rows: Rows, file_format: Format, *, for_excel: bool = False) -> Iterator[bytes]:
    """Memory stays flat in every format. A workbook's first chunk comes only after its last row."""
    if file_format is Format.XLSX:
        return _xlsx_chunks(rows)
    if file_format is Format.JSONL:
        return map(str.encode, _jsonl_chunks(rows))
    # Without a byte order mark, Excel garbles accents.
    return chain([codecs.BOM_UTF8] * for_excel, map(str.encode, csv_chunks(rows)))


def csv_chunks(rows: Rows, delimiter: str = ",") -> Iterator[str]:
    """Every text is quoted, since a spreadsheet may split at another separator, and `a;=1+1;b` then holds a formula."""
    # A line with nothing on it would be no row.
    return _in_chunks((delimiter.join(_csv_cells(row)) or '""') + "\r\n" for row in rows)


def _in_chunks(lines: Iterable[str]) -> Iterator[str]:
    chunk, size = [], 0
    for line in lines:
        chunk.append(line)
        size += len(line)
        if size > _CHUNK:
            yield "".join(chunk)
            chunk, size = [], 0
    yield "".join(chunk)


def _csv_cells(row: Sequence[Cell]) -> list[str]:
    """The `csv` module would quote an empty cell too, which a database then refuses as a number."""
    cells = []
    for cell in row:
        if not (cell and isinstance(cell, str)):
            cells.append("" if cell is None else str(cell))
        else:
            cells.append(f'"{cell}"' if cell.isalnum() else _known_quoted[cell])
    return cells


def _quoted(text: str) -> str:
    return '"' + guarded(text).replace('"', '""') + '"'


_known_quoted = BoundedCache(_quoted, size=1_000_000, weigh=lambda text: len(text) + 100)
"""Explanations are long, and most of them are written many times."""


def _jsonl_chunks(rows: Rows) -> Iterator[str]:
    remaining, encode = iter(rows), json.JSONEncoder(ensure_ascii=False).encode
    names = [name or f"column {number}" for number, name in enumerate(next(remaining, ()), 1)]
    lines = (encode(dict(zip(names, row, strict=True))) + "\n" for row in remaining)
    yield from map(_on_own_lines, _in_chunks(lines))


def _on_own_lines(lines: str) -> str:
    """JSON lets some characters stand bare at which other programs end a line."""
    return _LINE_LIKE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines)


def _xlsx_chunks(rows: Rows) -> Iterator[bytes]:
    from xlsxwriter import Workbook  # Most commands need not wait for it.

    remaining = iter(rows)
    header = next(remaining, ())
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            # In a cell formatted as text, 3/4 stays text even when someone edits it.
            bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
            place = SHEET_ROWS
            for row in chain([next(remaining, ())], remaining):  # A table with no rows still has a header.
                if place == SHEET_ROWS:
                    sheet, place = book.add_worksheet(), 1
                    sheet.freeze_panes(1, 0)
                    for column, name in enumerate(header):
                        sheet.set_column(column, column, 50 if name in ("response", "explanation") else 14)
                        sheet.write_string(0, column, str(name), bold)
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(place, column, cell)
                    elif cell:
                        is_short = len(cell) <= _LONGEST_SHOWN_AS_TEXT
                        sheet.write_string(place, column, _fitted(cell), as_text if is_short else None)
                place += 1
        with path.open("rb") as file:
            yield from iter(lambda: file.read(_CHUNK), b"")


def _fitted(text: str) -> str:
    """Excel counts in UTF-16."""
    if len(text) * 2 <= SHEET_CELL_UNITS or len(units := text.encode("utf-16-le")) <= 2 * SHEET_CELL_UNITS:
        return text
    return units[: 2 * (SHEET_CELL_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
