"""A program that copies a workbook's cells, as text, to standard output. `workbooks` runs it.

A few kilobytes of workbook can ask for any amount of memory, by one far cell or one text repeated, and the library
then aborts its process. So this has a process of its own, with a limit, and imports nothing of the project.
"""

import marshal
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta
from io import BytesIO
from itertools import islice
from typing import IO
from xml.etree.ElementTree import ParseError, fromstring
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

MEMORY_BYTES = 1_000_000_000
UNREADABLE, LOCKED, TOO_LARGE = 3, 4, 5
"""Exit codes."""
_BATCH = 500
_BLOCK = 1 << 20
_ODS_ERROR = b' office:string-value="" calcext:value-type="error"'
_ERROR_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]{0,60} t="e"[^<>]{0,60}>(?:<f\b.{0,999}?)??<v>([^<]{1,20})<'
)


def _text(value: object) -> str:
    """As a spreadsheet's general format shows it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}" if abs(value) >= 1e-4 or abs(value) < 1e-9 else f"{value:.15f}".rstrip("0")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value.replace(microsecond=0) if isinstance(value, datetime | time) else value)


def _errors(file: IO[bytes], sheet: str) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of an xlsx sheet's error cells, which the library gives as empty."""
    with suppress(BadZipFile, KeyError, ParseError), ZipFile(file) as book:
        links = {link.get("Id"): link.get("Target", "") for link in fromstring(book.read("xl/_rels/workbook.xml.rels"))}
        listed = fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        ids = {own.get("name"): value for own in listed for key, value in own.items() if key.endswith("}id")}
        for window in _windows(book, "xl/" + links[ids[sheet]].removeprefix("/xl/")):
            for letters, row, text in _ERROR_CELL.findall(window) if b't="e"' in window else ():
                column = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(letters)))
                yield int(row) - 1, column - 1, text.decode(errors="replace")


def _with_errors_as_text(file: IO[bytes]) -> IO[bytes]:
    """An ods error cell states an empty value beside its text, and the library would take the value."""
    with suppress(BadZipFile, KeyError), ZipFile(file) as book:
        if any(_ODS_ERROR in window for window in _windows(book, "content.xml")):
            mended = BytesIO()
            with ZipFile(mended, "w") as copy:
                for name in book.namelist():
                    copy.writestr(name, book.read(name).replace(_ODS_ERROR, b""), ZIP_DEFLATED, 1)
            file = mended
    file.seek(0)
    return file


def _windows(book: ZipFile, name: str) -> Iterator[bytes]:
    """They overlap by more than a cell's length."""
    with book.open(name) as part:
        window = b""
        while block := part.read(_BLOCK):
            window = window[-2000:] + block
            yield window


def _copy(path: str, output: IO[bytes]) -> None:
    """For each sheet, its name and whether it is shown, and then batches of rows from its first."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum, load_workbook

    def write(value: tuple[str, bool] | list[list[str]]) -> None:
        data = marshal.dumps(value)
        output.write(len(data).to_bytes(8) + data)

    with open(path, "rb") as file:  # noqa: PTH123 - The library goes by content only when it has no name.
        book = load_workbook(_with_errors_as_text(file))
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            write((about.name, about.visible == SheetVisibleEnum.Visible))
            sheet = book.get_sheet_by_name(about.name)
            left = sheet.start[1] if sheet.start else 0
            errors: dict[int, dict[int, str]] = {}
            for row, column, text in _errors(file, about.name):
                errors.setdefault(row, {})[column - left] = text
            rows = enumerate(sheet.iter_rows())
            while batch := list(islice(rows, _BATCH)):
                texts = {at: [cell if isinstance(cell, str) else _text(cell) for cell in row] for at, row in batch}
                for at in texts.keys() & errors.keys():
                    texts[at] = [errors[at].get(column, cell) for column, cell in enumerate(texts[at])]
                write([cells if any(cells) else [] for cells in texts.values()])
            del sheet, rows


def main(path: str) -> int:
    from python_calamine import CalamineError, PasswordError

    with suppress(ImportError, ValueError):  # Only some systems can limit a process.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        _copy(path, sys.stdout.buffer)
    except PasswordError:
        return LOCKED
    except MemoryError:
        return TOO_LARGE
    except CalamineError as error:
        return TOO_LARGE if "limit exceeded" in str(error) else UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
