"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from clevercsv import Detector

from scoring.engine.errors import InputError
from scoring.engine.tables import FORMATS_READ
from scoring.engine.tables.cells import unguarded
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER, Records, Sought

MAX_CELL_CHARACTERS = 10_000_000
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_ANY_DELIMITER = re.compile(r"[,;\t|]")
_LONGEST_SNIFFED = 10_000

csv.field_size_limit(MAX_CELL_CHARACTERS)


def read_delimited(lines: Iterator[str], sought: Sought) -> tuple[str, Records]:
    """The delimiter is that of the header."""
    top = list(islice(lines, ROWS_ABOVE_HEADER))
    pieces = sought._replace(keys=[_ANY_DELIMITER.split(name)[0] for name in sought.keys])
    rows = [_ANY_DELIMITER.split(line[:_LONGEST_SNIFFED].replace('"', "")) for line in top]
    place = pieces.place_in(rows)
    # Below a header that is known, a NUL is only a damaged cell, and is reported by its row.
    if "\0" in (top[place] if pieces.match(rows) else "".join(top)):
        raise InputError(
            f"The file is neither a workbook nor plain text. {FORMATS_READ} "
            "If it is UTF-16 with no byte order mark, name its encoding, such as utf-16-le, or save it as UTF-8."
        )
    dialect = Detector().detect(top[place][:_LONGEST_SNIFFED], delimiters=list(DELIMITERS))
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    is_padded = f"{delimiter} " in top[place]  # As when typed by hand: "id, response".
    reader = csv.reader(chain(top[place:], lines), delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    return delimiter, _records(reader, place)


def _records(reader: Iterator[list[str]], rows_above: int) -> Records:
    number = rows_above
    try:
        for number, cells in enumerate(reader, rows_above + 1):
            yield number, [unguarded(cell) if cell[:1] == "'" else cell for cell in cells]
    except csv.Error as error:
        reason = (
            "a cell is too long, or a double quote is never closed"
            if "field limit" in str(error)
            else "its double quotes do not pair up"
        )
        raise InputError(f"Row {number + 1} cannot be read: {reason}.") from error
