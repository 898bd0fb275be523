"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from scoring.engine.errors import InputError
from scoring.engine.tables import FORMATS_READ
from scoring.engine.tables.cells import unguarded
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER, Records, Sought

if TYPE_CHECKING:
    from _csv import Reader

MAX_CELL_CHARACTERS = 10_000_000
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
ONE_COLUMN = "\x1f"
"""Stands for the delimiter where the header has none, so that 0,5 stays one cell."""
_ANY_DELIMITER = re.compile(r"[,;\t|]")
_LONGEST_SNIFFED = 10_000

csv.field_size_limit(MAX_CELL_CHARACTERS)


def read_delimited(lines: Iterator[str], sought: Sought, named: str = "") -> tuple[str, Records]:
    """The delimiter is that of the header, unless one is named."""
    if named and named not in DELIMITERS:
        raise InputError(f'"{named}" is no separator. Choose a comma, a semicolon, a tab or a bar.')
    top = list(islice(lines, ROWS_ABOVE_HEADER))
    if top and top[0].startswith("%PDF-"):
        raise InputError(f"The file is a PDF. {FORMATS_READ}")
    pieces = sought._replace(keys=[_ANY_DELIMITER.split(name)[0] for name in sought.keys])
    rows = [_ANY_DELIMITER.split(line[:_LONGEST_SNIFFED].replace('"', "")) for line in top]
    place = pieces.place_in(rows)
    # Below a header that is known, a NUL is only a damaged cell, and is reported by its row.
    if "\0" in (top[place] if pieces.match(rows) is not None else "".join(top)):
        raise InputError(
            f"The file is neither a workbook nor plain text. {FORMATS_READ} "
            "If it is UTF-16 with no byte order mark, name its encoding, such as utf-16-le, or save it as UTF-8."
        )
    delimiter = named or _delimiter_of(top[place][:_LONGEST_SNIFFED], sought)
    is_padded = f"{delimiter} " in top[place]  # As when typed by hand: "id, response".
    reader = csv.reader(chain(top[place:], lines), delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    return delimiter, _records(reader, place, quotes_text=top[place].startswith('"'))


def _delimiter_of(header: str, sought: Sought) -> str:
    """The library chooses among those that leave the most known names whole."""
    merits = {mark: sought.merit(header.replace('"', "").split(mark)) for mark in DELIMITERS if mark in header}
    likely = [mark for mark, merit in merits.items() if merit == max(merits.values())]
    if len(likely) < 2:
        return next(iter(likely), ONE_COLUMN)
    from clevercsv import Detector  # It is slow to load, and few headers leave a doubt.

    dialect = Detector().detect(header, delimiters=likely)
    return (dialect and dialect.delimiter) or likely[0]


def _check_quotes(number: int, cells: list[str], delimiter: str) -> None:
    """Two stray quotation marks make one cell of the rows between them. Each of its lines is then a whole row."""
    lines = delimiter.join(cells).splitlines()
    # Responses have commas, so it takes more than two lines to tell.
    is_telling = len(lines) > 1 if delimiter == "\t" else len(lines) > 2 and len(cells) > 2
    if is_telling and len(cells) > 1 and all(line.count(delimiter) == len(cells) - 1 for line in lines):
        raise InputError(
            f"Rows {number} to {number + len(lines) - 1} are joined into one by stray double quotes. Put each cell "
            "that has a double quote inside double quotes, and write its own twice, or save the table as a workbook."
        )


def _records(reader: "Reader", rows_above: int, *, quotes_text: bool) -> Records:
    """A program that `quotes_text`, even in the header, leaves no stray quotation mark."""
    number, lines_read = rows_above, 0
    try:
        for number, cells in enumerate(reader, rows_above + 1):
            if reader.line_num > lines_read + 1 and not quotes_text:
                _check_quotes(number, cells, reader.dialect.delimiter)
            lines_read = reader.line_num
            yield number, [unguarded(cell) if "'" in cell else cell for cell in cells]
    except csv.Error as error:
        reason = (
            "a cell is too long, or a double quote is never closed"
            if "field limit" in str(error)
            else "its double quotes do not pair up"
        )
        raise InputError(f"Row {number + 1} cannot be read: {reason}.") from error
