"""Streams the rows of a table, in whatever format people really saved it."""

import weakref
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from os import SEEK_END
from typing import IO, Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from scoring.engine.errors import InputError
from scoring.engine.parts.names import part_in_column
from scoring.engine.qti.documents import holds_xml
from scoring.engine.qti.reading import reshape_qti
from scoring.engine.tables import FORMATS_READ
from scoring.engine.tables.cells import MAX_COLUMNS, column_key, identity_of
from scoring.engine.tables.decoding import encoding_of, lines_of
from scoring.engine.tables.delimited import DELIMITERS, read_delimited
from scoring.engine.tables.found import Reshaped
from scoring.engine.tables.headers import Records, Sought, with_one_header
from scoring.engine.tables.json_lines import is_json, json_columns, read_json_lines
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.wide.platforms import ColumnContent
from scoring.engine.tables.wide.reshaping import reshape_wide
from scoring.engine.tables.wide.students_across import has_students_across, turned
from scoring.engine.tables.workbooks import Workbook, is_workbook
from scoring.engine.tables.zips import unzipped
from scoring.engine.text import shortened

MAX_FILE_BYTES = 2_000_000_000
TOTALS = frozenset({"total", "totals", "total:", "grand total", "sum", "summe", "gesamt", "average", "mean"})
Shape = Literal["", "long", "wide", "across"]
"""Each row is one response, one student, or one question with the students across the top."""


class ReadingOptions(BaseModel):
    """What a user has said of how a file is laid out. What is left empty is found from the file."""

    model_config = ConfigDict(extra="forbid")

    encoding: str = ""
    sheet: str = ""
    delimiter: str = ""
    header_row: int | None = None
    attempts: str = ""
    """One of `ATTEMPTS`, for a file in which a student has several."""
    shape: Shape = ""
    parts: dict[int, ColumnContent] = {}
    """What some columns of a wide table hold, by their places."""
    question_parts: str = ""
    """`JOINED`, if a wide table's questions such as 3a and 3b are one item."""


def _options_of(chosen: dict[str, Any]) -> ReadingOptions:
    try:
        return ReadingOptions(**{name: value for name, value in chosen.items() if value is not None})
    except ValidationError as error:
        raise InputError(*(f"{problem['loc'][0]}: {problem['msg']}." for problem in error.errors())) from None


class Source:
    """A file whose format is known, by its content and not its name. One `Table` at a time can read it."""

    def __init__(
        self,
        stream: IO[bytes],
        options: ReadingOptions | None = None,
        *,
        known_items: Collection[str] = (),
        most_bytes: int = MAX_FILE_BYTES,
        **chosen: Any,
    ) -> None:
        """`chosen` are fields of `ReadingOptions`, for a caller that has no `options`. One that is None is not chosen.

        `most_bytes` is what a workbook or a zip may unpack to.
        `known_items` are the ids of a project's items, which show how its earlier files were read.
        """
        if table := unzipped(stream, most_bytes):
            weakref.finalize(self, table.close)
            stream = table
        options = options or _options_of(chosen)
        self.options = options
        self.header_row = 0
        self.rows_above = 0
        self._is_turned = options.shape == "across"
        self._known_items = known_items
        self._qti = self.reshaped = (
            reshape_qti(stream, options.attempts, known_items, most_bytes) if holds_xml(stream) else None
        )
        """`reshaped` is set while the file is read as a platform's export."""
        self._workbook = Workbook(stream, most_bytes) if is_workbook(stream) and not self._qti else None
        self.sheets = self._workbook.sheets if self._workbook else []
        self.sheet = options.sheet if self._workbook else None
        self.encoding = "" if self._workbook or self._qti else encoding_of(stream, options.encoding or None)
        self.delimiter = ""
        self._stream, self._size = stream, stream.seek(0, SEEK_END)
        self._lines = partial(lines_of, stream, self.encoding)

    def records(self, sought: Sought, problems: Problems) -> Records:
        """The header and the rows, as the file has them."""
        if self._qti:
            return self._qti.records()
        sought = sought._replace(row=self.options.header_row)
        if self._workbook:
            self.sheet = self._workbook.choose(self.sheet, sought)
            records = self._workbook.records(self.sheet, sought)
        elif is_json(self._lines()):
            return read_json_lines(self._lines(), *self._json_columns, problems)
        else:
            self.delimiter, records = read_delimited(self._lines(), sought, self.options.delimiter)
        first = next(records)
        self.header_row, self.rows_above = first[0], first[0] - 1
        records = chain([first], records)
        return with_one_header(turned(records) if self._is_turned else records)

    def response_records(self, sought: Sought, problems: Problems) -> Records:
        """One row for each response. A wide table is reshaped, unless one of its columns is named as the response."""
        may_be_wide = self.options.shape != "long" and [column_key(key) for key in sought.keys[:1]] == ["response"]
        self.reshaped = self._qti or (self._wide if may_be_wide else None)
        return self.reshaped.records() if self.reshaped else self.records(sought, problems)

    @property
    def is_wide(self) -> bool:
        """Whether it was last read as a table with one row for each student."""
        return bool(self.reshaped and not self._qti)

    @property
    def shape(self) -> Shape:
        """As it was last read."""
        return "across" if self._is_turned else "wide" if self.is_wide else "long"

    @cached_property
    def _json_columns(self) -> tuple[list[str], dict[str, int]]:
        return json_columns(self._lines())

    @cached_property
    def _wide(self) -> Reshaped | None:
        if not self._workbook and is_json(self._lines()):
            return None
        read = partial(self.records, Sought(["response", "spans"]), Problems())
        self._is_turned = self._is_turned or (not self.options.shape and has_students_across(read()))
        return reshape_wide(
            read,
            self.options.attempts,
            self.options.parts,
            self.options.question_parts,
            self._known_items,
            is_wide=self._is_turned or self.options.shape == "wide",
        )

    @property
    def share_read(self) -> float:
        return self._workbook.share_read if self._workbook else self._stream.tell() / max(self._size, 1)

    def __str__(self) -> str:
        if self._qti:
            return self._qti.description
        if self._workbook:
            form = "a workbook"
        elif self.delimiter in DELIMITERS:
            form = f"text with {DELIMITERS[self.delimiter]} between its cells"
        else:
            form = "text in one column" if self.delimiter else "JSON Lines"
        return f"{form}, with {self.reshaped.description}" if self.reshaped else form


class Table:
    """The header has `key_column`, or `stand_in` in its place, and a title may stand above it.

    With `is_key_needed=False` neither has to be there. `hints` are other names that the header may have.
    A table `is_of_responses` has one row for each response, even if the file has one for each student.
    """

    def __init__(
        self,
        stream: IO[bytes] | Source,
        key_column: str,
        *,
        encoding: str | None = None,
        stand_in: str = "",
        hints: Sequence[str] = (),
        is_key_needed: bool = True,
        is_of_responses: bool = False,
        problems: Problems | None = None,
    ) -> None:
        self.source = stream if isinstance(stream, Source) else Source(stream, encoding=encoding)
        self.problems = problems or Problems()
        keys = [name for name in (key_column, stand_in) if name]
        read = self.source.response_records if is_of_responses else self.source.records
        self._records = read(Sought(keys, hints), self.problems)
        self._repeated_headers = 0
        self._refuses_totals = not is_of_responses  # A table of responses leaves them out.
        self._header_row, names = next(self._records)
        self.header = [name.strip().removeprefix("\ufeff") for name in names]
        while self.header and not self.header[-1]:
            self.header.pop()
        self._check_header()
        self._key_place = next((place for place in map(self.find, keys) if place is not None), None)
        has_parts = is_of_responses and any(map(part_in_column, self.header))
        if is_key_needed and self._key_place is None and not has_parts:
            if self.source.reshaped and self.source.reshaped.is_of_items:
                raise InputError("The file has QTI items, and no results.")
            advice = f". {FORMATS_READ}" if len(self.header) == 1 else ""  # Any text reads as a table of one column.
            raise InputError(self._lack_of(key_column or stand_in) + advice)

    def notes(self) -> list[str]:
        """What was chosen or left out in the rows that have been read."""
        source, notes = self.source, []
        if source.rows_above:
            above = "the row above it is" if source.rows_above == 1 else f"the {source.rows_above} rows above it are"
            notes.append(f"Row {source.header_row} is the header, and {above} left out.")
        if source.shape == "across":
            notes.append("The students are across the top, so each column of the file is read and numbered as a row.")
        if self._repeated_headers:
            notes.append(f"Rows that repeat the header are left out: {self._repeated_headers:,}.")
        return notes + (source.reshaped.notes if source.reshaped else [])

    def _check_header(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            raise InputError(f"A table may have at most {MAX_COLUMNS:,} columns.")
        if any("\0" in name for name in self.header):
            raise InputError("The name of a column holds a NUL character, so the file may be damaged.")
        for key, count in Counter(identity_of(name) for name in self.header if name).items():
            if count > 1:
                raise InputError(f'Row {self._header_row}: two columns are called "{key}". Rename one.')

    def find(self, name: str) -> int | None:
        key = column_key(name)
        alike = [at for at, own in enumerate(self.header) if own and column_key(own) == key]
        return min(alike, key=lambda at: self.header[at] != name, default=None)

    def require(self, name: str) -> int:
        place = self.find(name)
        if place is None:
            raise InputError(self._lack_of(name))
        return place

    def _lack_of(self, name: str) -> str:
        return f'There is no "{name}" column. The columns are: {shortened(", ".join(self.header), 300)}'

    def place_of(self, role: str, name: str) -> int | None:
        """A column may be missing under its usual name, `role`. Under a name that the user gave, it must be there."""
        return self.find(name) if column_key(name) in (role, "") else self.require(name)

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """Each row with its number as a spreadsheet shows it. Raises `InputError` at the end if any was bad."""
        yield from self.rows()
        self.problems.raise_any()

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Empty rows are passed over, and misshapen ones go to `problems`."""
        if self.source.reshaped:
            yield from self._records
            return
        header, width = self.header, len(self.header)
        has_blanks = width == 1 and self._header_row > 0  # With no other column, an empty row is a blank response.
        next_row = self._header_row + 1
        for number, cells in self._records:
            if not cells or (width > 1 and not "".join(cells).strip()):
                continue
            if width > 1 and cells[0].removeprefix("\ufeff") == header[0] and cells[1:width] == header[1:]:
                self._repeated_headers += 1  # As in files that were joined end to end.
                continue
            if has_blanks:
                yield from ((empty, [""]) for empty in range(next_row, number))
                next_row = number + 1
            if width > 1 and len(cells) == 1 and cells[0].strip() == "```":
                continue  # The end of a table that was copied from a chat or a README.
            if self._refuses_totals and cells[0].strip().lower() in TOTALS and self._is_total(cells):
                self.problems.add(number, "", f'Row {number}, "{cells[0]}", looks like a row of totals. Delete it.')
            elif len(cells) == width:
                yield number, cells
            elif fault := self._fault(cells):
                self.problems.add(number, "", f"Row {number} {fault}")
            else:
                yield number, cells[:width] + [""] * (width - len(cells))

    def _is_total(self, cells: list[str]) -> bool:
        """It has figures alone, and no response: a student may well answer "mean"."""
        figures = [cell for cell in cells[1:] if cell.strip()]
        place = self._key_place
        has_key = place is not None and place < len(cells) and bool(cells[place].strip())
        return bool(figures) and place is not None and not has_key and not any(map(str.isalpha, "".join(figures)))

    def _fault(self, cells: list[str]) -> str:
        width = len(self.header)
        if any(map(str.strip, cells[width:])):
            if not self.source.delimiter:
                beyond = next(filter(str.strip, cells[width:]))
                return f'has "{shortened(beyond)}" in a column with no name. Name the column, or empty it.'
            return (
                f"has {len(cells)} cells, and the header has {width}. "
                "Text that holds the separator must stand in double quotes."
            )
        if self._key_place is not None and len(cells) <= self._key_place and len(cells) < width - 1:
            return (
                f'ends before the column "{self.header[self._key_place]}". '
                "Text with a line break must stand in double quotes."
            )
        return ""
