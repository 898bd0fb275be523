"""Writes xlsx. XlsxWriter makes the workbook, with its sheets, styles and headers, and the rows are put in here.

The library would take several times as long over them, with a dozen calls for each cell. A test holds the two equal.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

from scoring.engine.tables.cells import Cell
from scoring.engine.tables.chunks import CHUNK, in_chunks
from scoring.engine.tables.deflated import Deflated, add_entry, deflate

SHEET_ROWS = 1_048_576
SHEET_CELL_UNITS = 32_767
_CUT = " […cut here: a cell holds no more. CSV and JSON Lines have the whole text.]"
_LONGEST_SHOWN_AS_TEXT = 255
"""Older Excels show a longer cell of that format as ####."""
_AS_TEXT = ' s="2"'
"""Styles are numbered in the order of their first use, and the header's is the first."""
_CHARACTERS_AT_ONCE = 500_000
_CONTROLS = bytes([*range(9), *range(11, 32)])
_SPACES = frozenset(filter(str.isspace, map(chr, range(0x3001)))).difference(_CONTROLS.decode())
"""Unicode's last is U+3000. The control characters among them are escaped, and so need no preserving."""
_NOT_IN_XML = re.compile(b"[%s]|\xef\xbf[\xbe\xbf]" % _CONTROLS)
_LIKE_AN_ESCAPE = re.compile(rb"_x[0-9a-fA-F]{4}_")


class _Sheet(NamedTuple):
    rows: Deflated
    """The XML of those below the header."""
    last_row: int


def xlsx_chunks(rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """The first row is the header, which every sheet repeats."""
    remaining = iter(rows)
    header = next(remaining, ())
    with TemporaryDirectory() as folder:
        sheets = _sheets_of(remaining, len(header), Path(folder))
        with Path(folder, "table.xlsx").open("w+b") as file:
            _pack(_outline(header, sheets, folder), sheets, file)
            file.seek(0)
            yield from iter(lambda: file.read(CHUNK), b"")


def _sheets_of(rows: Iterator[Sequence[Cell]], width: int, folder: Path) -> list[_Sheet]:
    """A sheet starts by stating its size, so its rows have to wait in a file."""
    letters = [xl_col_to_name(column) for column in range(width)]
    sheets = [_next_sheet(rows, letters, folder / "rows0")]
    while sheets[-1].last_row == SHEET_ROWS:
        sheets.append(_next_sheet(rows, letters, folder / f"rows{len(sheets)}"))
    return [sheet for sheet in sheets if sheet.last_row > 1] or sheets


def _next_sheet(rows: Iterator[Sequence[Cell]], letters: Sequence[str], path: Path) -> _Sheet:
    last_row = 1

    def lines() -> Iterator[str]:
        nonlocal last_row
        for last_row, row in zip(range(2, SHEET_ROWS + 1), rows, strict=False):
            yield _row_xml(last_row, row, letters)

    deflated = deflate((_escaped(chunk.encode()) for chunk in in_chunks(lines(), _CHARACTERS_AT_ONCE)), path)
    return _Sheet(deflated, last_row)


def _row_xml(number: int, row: Sequence[Cell], letters: Sequence[str]) -> str:
    at, cells = str(number), []
    for letter, cell in zip(letters, row, strict=False):
        if isinstance(cell, str):
            if not cell:
                continue
            style = _AS_TEXT if len(cell) <= _LONGEST_SHOWN_AS_TEXT else ""
            text = cell if style else _fitted(cell)
            if "&" in text or "<" in text or ">" in text:
                text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            space = ' xml:space="preserve"' if text[0] in _SPACES or text[-1] in _SPACES else ""
            cells.append(f'<c r="{letter}{at}"{style} t="inlineStr"><is><t{space}>{text}</t></is></c>')
        elif cell is not None:
            cells.append(f'<c r="{letter}{at}"><v>{cell:.16G}</v></c>')
    return f'<row r="{at}">{"".join(cells)}</row>' if cells else ""


def _fitted(text: str) -> str:
    """Excel counts in UTF-16."""
    if len(text) * 2 <= SHEET_CELL_UNITS or len(units := text.encode("utf-16-le")) <= 2 * SHEET_CELL_UNITS:
        return text
    return units[: 2 * (SHEET_CELL_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _escaped(xml: bytes) -> bytes:
    """Excel writes what XML cannot hold as _x000D_, and so has to escape text that looks like that too."""
    xml = _LIKE_AN_ESCAPE.sub(rb"_x005F\g<0>", xml)
    if b"\xef" not in xml and len(xml.translate(None, _CONTROLS)) == len(xml):  # Much quicker than the pattern.
        return xml
    return _NOT_IN_XML.sub(lambda found: b"_x%04X_" % ord(found[0].decode()), xml)


def _outline(header: Sequence[Cell], sheets: Sequence[_Sheet], folder: str) -> IO[bytes]:
    """The workbook, with one cell in the last row of each sheet to stand for all its rows."""
    file = BytesIO()
    with Workbook(file, {"constant_memory": True, "tmpdir": folder}) as book:
        # In a cell formatted as text, 3/4 stays text even when someone edits it.
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for _, last_row in sheets:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(header):
                sheet.set_column(column, column, 50 if name in ("response", "explanation") else 14)
                sheet.write_string(0, column, str(name), bold)
            if last_row > 1:
                sheet.write_string(last_row - 1, 0, "rows", as_text)
    return file


def _pack(outline: IO[bytes], sheets: Sequence[_Sheet], file: IO[bytes]) -> None:
    """Copies the outline, with each sheet's rows in place of the one that stands for them."""
    by_name = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with ZipFile(outline) as source, ZipFile(file, "w") as target:
        for part in source.infolist():
            xml, sheet = source.read(part), by_name.get(part.filename)
            if sheet and sheet.last_row > 1:
                add_entry(target, part, xml[: xml.rindex(b"<row ")], sheet.rows, xml[xml.rindex(b"</sheetData>") :])
            else:
                target.writestr(part, xml)
