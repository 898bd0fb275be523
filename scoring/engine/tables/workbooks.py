"""Workbooks: xlsx, ods and the older xls."""

import marshal
import shutil
import subprocess
import sys
import weakref
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from scoring.engine.errors import InputError
from scoring.engine.tables import FORMATS_READ, _sheets
from scoring.engine.tables.cells import NumberCell, column_key
from scoring.engine.tables.dates import DateCell
from scoring.engine.tables.headers import ROWS_ABOVE_HEADER, Records, Sought
from scoring.engine.text import shortened, written_size

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREADABLE = f"The file is not a workbook that can be read: it is damaged, or of another kind. {FORMATS_READ}"
_REFUSALS = {
    _sheets.UNREADABLE: _UNREADABLE,
    _sheets.LOCKED: "The workbook is protected by a password. Save a copy without one.",
}


class WhichSheetError(InputError):
    """`sheets` are all that the workbook has."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


def is_workbook(stream: IO[bytes]) -> bool:
    stream.seek(0)
    return stream.read(4) in (_ZIP, _OLD_OFFICE)


class Workbook:
    def __init__(self, stream: IO[bytes], most_bytes: int) -> None:
        _check_size(stream, most_bytes)
        self._cells = TemporaryFile()  # noqa: SIM115 - It lives as long as this object.
        weakref.finalize(self, self._cells.close)
        self._unpack(stream)
        self._starts: dict[str, int] = {}
        self._shown: list[str] = []
        for end, record in self._read(0):
            if isinstance(record, tuple):
                self._starts[record[0]] = end
                self._shown += [record[0]] * record[1]
        self.sheets, self._size = list(self._starts), self._cells.tell()

    @property
    def share_read(self) -> float:
        return self._cells.tell() / max(self._size, 1)

    def _unpack(self, stream: IO[bytes]) -> None:
        with TemporaryDirectory() as folder:
            stream.seek(0)
            with (path := Path(folder, "workbook")).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            command = [sys.executable, "-P", _sheets.__file__, str(path)]
            ended = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=self._cells, stderr=subprocess.DEVNULL)
        if ended.returncode < 0 or ended.returncode == _sheets.TOO_LARGE:
            raise InputError(
                f"Reading this workbook takes more than {written_size(_sheets.MEMORY_BYTES)} of memory. "
                "Delete any stray cells far from the table, or save the sheet as CSV."
            )
        if ended.returncode:
            raise InputError(_REFUSALS.get(ended.returncode, _UNREADABLE))

    def _read(self, place: int) -> Iterator[tuple[int, Any]]:
        """Each record from that place on, with its end."""
        while self._cells.seek(place) >= 0 and (size := int.from_bytes(self._cells.read(8))):
            place += 8 + size
            yield place, marshal.loads(self._cells.read(size))

    def _rows(self, sheet: str) -> Iterator[list[str]]:
        for _, record in self._read(self._starts[sheet]):
            if isinstance(record, tuple):
                return
            for cells, numbers, dates in record:
                for place in numbers:
                    cells[place] = NumberCell(cells[place])
                for place, code in dates.items():
                    cells[place] = DateCell.of(cells[place], code)
                yield cells

    def _top(self, sheet: str) -> list[list[str]]:
        return list(islice(self._rows(sheet), ROWS_ABOVE_HEADER))

    def choose(self, named: str | None, sought: Sought) -> str:
        """The sheet of that name, or else the one that has the header. Hidden ones have to be named."""
        if named:
            alike = [sheet for sheet in self.sheets if column_key(sheet) == column_key(named)]
            if not alike:
                message = f'There is no sheet "{shortened(named)}". The sheets are: {_listed(self.sheets)}'
                raise WhichSheetError(message, self.sheets)
            return named if named in alike else alike[0]
        tops = {sheet: top for sheet in self._shown if any(top := self._top(sheet))}
        if not tops:
            raise InputError("The file is empty.")
        found = {sheet: top[place] for sheet, top in tops.items() if (place := sought.match(top)) is not None}
        # A sheet that only explains the columns names the key too, but down its side and not across its top.
        merits = {sheet: (sought.has_key(header), sought.fit(header)) for sheet, header in found.items()}
        best = [sheet for sheet, merit in merits.items() if merit == max(merits.values())]
        if len(best) > 1:
            message = f"The table could be on any of these sheets: {_listed(best)}. Name one (--sheet, in a command)."
            raise WhichSheetError(message, self.sheets)
        return best[0] if best else next(iter(tops))

    def records(self, sheet: str, sought: Sought) -> Records:
        return islice(enumerate(self._rows(sheet), 1), sought.place_in(self._top(sheet)), None)


def _listed(sheets: list[str]) -> str:
    return shortened(", ".join(sheets), 300)


def _check_size(stream: IO[bytes], most_bytes: int) -> None:
    stream.seek(0)
    if stream.read(4) != _ZIP:
        return
    try:
        with ZipFile(stream) as archive:
            size = sum(part.file_size for part in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(_UNREADABLE) from error
    if size > most_bytes:
        raise InputError(f"The workbook unpacks to more than {written_size(most_bytes)}. Split it.")
