"""Writes CSV, xlsx and JSON Lines, in all of which text stays text."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain

from scoring.engine.tables.cells import Cell as Cell
from scoring.engine.tables.cells import guarded
from scoring.engine.tables.chunks import in_chunks

Rows = Iterable[Sequence[Cell]]
"""The header first."""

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
        from scoring.engine.tables.workbook_writing import xlsx_chunks  # Most commands need not wait for it.

        return xlsx_chunks(rows)
    if file_format is Format.JSONL:
        return map(str.encode, _jsonl_chunks(rows))
    # Without a byte order mark, Excel garbles accents.
    return chain([codecs.BOM_UTF8] * for_excel, map(str.encode, csv_chunks(rows)))


def csv_chunks(rows: Rows, delimiter: str = ",") -> Iterator[str]:
    """Every text is quoted, since a spreadsheet may split at another separator, and `a;=1+1;b` then holds a formula."""
    # A line with nothing on it would be no row.
    return in_chunks((delimiter.join(_csv_cells(row)) or '""') + "\r\n" for row in rows)


def _csv_cells(row: Sequence[Cell]) -> list[str]:
    """The `csv` module would quote an empty cell too, which a database then refuses as a number."""
    cells = []
    for cell in row:
        if not (cell and isinstance(cell, str)):
            cells.append("" if cell is None else str(cell))
        else:
            safe = cell if cell.isalnum() else guarded(cell).replace('"', '""')
            cells.append(f'"{safe}"')
    return cells


def _jsonl_chunks(rows: Rows) -> Iterator[str]:
    remaining, encode = iter(rows), json.JSONEncoder(ensure_ascii=False).encode
    names = [name or f"column {number}" for number, name in enumerate(next(remaining, ()), 1)]
    lines = (encode(dict(zip(names, row, strict=True))) + "\n" for row in remaining)
    yield from map(_on_own_lines, in_chunks(lines))


def _on_own_lines(lines: str) -> str:
    """JSON lets some characters stand bare at which other programs end a line."""
    return _LINE_LIKE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines)
