"""Our rows are those that XlsxWriter would write, and their entry in the zip is sound."""

from io import BytesIO
from random import Random
from zipfile import ZipFile, ZipInfo

import pytest
from xlsxwriter import Workbook

from scoring.engine.tables import deflated, workbook_writing
from scoring.engine.tables.workbook_writing import xlsx_chunks

HEADER = ["response", "n", ""]
PIECES = [*' \t\n\r\0\x1f\x85<>&"=é𝑥\ufffe\uffff\ufffd', "_x000D_", "_x00", "a" * 255]


def parts_of(content):
    """Reading a part also tests its checksum. The one that is left out has the time of day."""
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "docProps/core.xml"}


def by_the_library(sheets):
    file = BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        bold, as_text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for rows in sheets:
            sheet = book.add_worksheet()
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(HEADER):
                sheet.set_column(column, column, 50 if name == "response" else 14)
                sheet.write_string(0, column, name, bold)
            for place, row in enumerate(rows, 1):
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(place, column, cell)
                    elif cell:
                        sheet.write_string(place, column, cell, as_text if len(cell) <= 255 else None)
    return file.getvalue()


@pytest.mark.parametrize("count", [0, 100, 250])
def test_a_workbook_is_the_one_that_the_library_writes(count, monkeypatch):
    monkeypatch.setattr(workbook_writing, "SHEET_ROWS", 101)
    monkeypatch.setattr(workbook_writing, "_CHARACTERS_AT_ONCE", 1000)
    random = Random(0)
    numbers = [0, -3, 1.25, 2.0, 1 / 3, 1e20, None]
    rows = [["".join(random.choices(PIECES, k=at % 4)), random.choice(numbers), "x"] for at in range(count)]
    rows[5:6] = [["", None, None]] if rows else []
    sheets = [rows[start : start + 100] for start in range(0, count, 100)] or [[]]
    assert parts_of(b"".join(xlsx_chunks([HEADER, *rows]))) == parts_of(by_the_library(sheets))


@pytest.mark.parametrize("limit", [10, 2**31 - 1])
def test_an_entry_whose_middle_came_first_reads_as_one(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(deflated, "ZIP64_LIMIT", limit)
    monkeypatch.setattr("zipfile.ZIP64_LIMIT", limit)
    monkeypatch.setattr(deflated, "_BLOCK", 64)
    middle, file = deflated.deflate([b"middle " * 30] * 3, tmp_path / "middle"), BytesIO()
    with ZipFile(file, "w") as archive:
        deflated.add_entry(archive, ZipInfo("a"), b"start ", middle, b"end")
        archive.writestr("b", "next")
    assert parts_of(file.getvalue()) == {"a": b"start " + b"middle " * 90 + b"end", "b": b"next"}
