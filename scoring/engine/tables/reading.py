"""Streams the rows of a delimited text file, as people really save them."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from charset_normalizer import from_bytes
from clevercsv import Detector

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import column_key, shortened, unguarded

MAX_CELL_CHARACTERS = 10_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = [",", ";", "\t", "|"]
_SAMPLE_BYTES = 4_000_000
_LINES_ABOVE_HEADER = 30
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

csv.field_size_limit(MAX_CELL_CHARACTERS)


class Table:
    """The header is the first line that has `key_column`, so a title may stand above it. `stand_in` may replace it."""

    def __init__(self, stream: IO[bytes], key_column: str, *, encoding: str | None = None, stand_in: str = "") -> None:
        self._encoding = _checked(encoding) if encoding else _guess_encoding(stream)
        lines = self._lines(stream)
        top = list(islice(lines, _LINES_ABOVE_HEADER))
        self._header_row = _find_header(top, key_column, stand_in) + 1
        dialect = Detector().detect(top[self._header_row - 1], delimiters=_DELIMITERS)
        delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
        is_padded = f"{delimiter} " in top[self._header_row - 1]  # As when typed by hand: "id, response".
        rows = chain(top[self._header_row - 1 :], lines)
        self._reader = csv.reader(rows, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
        self._records = self._numbered_records()
        self.header = [unguarded(name).strip() for name in next(self._records)[1]]
        while self.header and not self.header[-1]:
            self.header.pop()
        for key, count in Counter(column_key(name) for name in self.header if name).items():
            if count > 1:
                raise InputError(f'Row {self._header_row}: two columns are called "{key}". Rename one.')
        is_replaced = stand_in and self.find(key_column) is None and self.find(stand_in) is not None
        self._key_place = self.require(stand_in if is_replaced else key_column)

    def find(self, name: str) -> int | None:
        return next((at for at, own in enumerate(self.header) if column_key(own) == column_key(name)), None)

    def require(self, name: str) -> int:
        place = self.find(name)
        if place is None:
            raise InputError(f'There is no "{name}" column. The columns are: {shortened(", ".join(self.header), 300)}')
        return place

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number as a spreadsheet shows it. Empty rows are passed over."""
        width = len(self.header)
        next_row = self._header_row + 1
        for number, cells in self._records:
            if not cells or (width > 1 and (cells == self.header or not any(map(str.strip, cells)))):
                continue
            if width == 1:  # With no other column, an empty line between responses is a blank one.
                yield from ((empty, [""]) for empty in range(next_row, number))
                next_row = number + 1
            if any(map(str.strip, cells[width:])):
                raise InputError(
                    f"Row {number} has {len(cells)} cells, and the header has {width}. "
                    "Text that holds the separator must stand in double quotes."
                )
            if len(cells) <= self._key_place and len(cells) < width - 1:
                raise InputError(
                    f'Row {number} ends before the column "{self.header[self._key_place]}". '
                    "Text with a line break must stand in double quotes."
                )
            yield number, [unguarded(cell) for cell in cells[:width]] + [""] * (width - len(cells))

    def _lines(self, stream: IO[bytes]) -> Iterator[str]:
        try:
            yield from io.TextIOWrapper(stream, self._encoding, newline="")
        except UnicodeError as error:
            raise InputError(
                f"Part of the file is not in the encoding {self._encoding}. Name its encoding, or save it as UTF-8."
            ) from error

    def _numbered_records(self) -> Iterator[tuple[int, list[str]]]:
        number = self._header_row - 1
        try:
            for number, cells in enumerate(self._reader, self._header_row):
                yield number, cells
        except csv.Error as error:
            reason = "a cell is too long" if "field limit" in str(error) else "its double quotes do not pair up"
            raise InputError(f"Row {number + 1} cannot be read: {reason}.") from error


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise InputError(f'"{encoding}" is not the name of an encoding. Try utf-8, cp1252 or shift_jis.') from error
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _guess_encoding(stream: IO[bytes]) -> str:
    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    if sample.startswith(_WORKBOOK_SIGNATURES):
        raise InputError('This is a workbook or an archive. Save the sheet as "CSV UTF-8" and use that file.')
    if len(sample) == _SAMPLE_BYTES:
        sample = sample[: sample.rfind(b"\n")]  # Never in the middle of a character.
    # Math looks like noise to the library, so its verdict on plausibility is set aside and our order decides.
    fitting = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    names = {name for match in fitting for name in match.could_be_from_charset}
    if not names:
        raise InputError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding, or save it as UTF-8."
        )
    return _checked(min(names, key=_ENCODINGS.index))


def _find_header(lines: list[str], key_column: str, stand_in: str) -> int:
    filled = [
        (number, re.split(r"[,;\t|]", line.replace('"', ""))) for number, line in enumerate(lines) if line.strip()
    ]
    if not filled:
        raise InputError("The file is empty.")
    wanted = [column_key(re.split(r"[,;\t|]", name)[0]) for name in (key_column, stand_in) if name]
    with_column = (number for key in wanted for number, cells in filled if key in map(column_key, cells))
    # Failing that, the fullest of the first lines is the one whose columns are worth listing in the message.
    return next(with_column, max(filled[:5], key=lambda line: min(sum(map(bool, map(str.strip, line[1]))), 2))[0])
