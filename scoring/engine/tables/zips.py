"""A table inside a zip, which is how Google Forms and Qualtrics hand out their files."""

import shutil
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile, ZipInfo

from scoring.engine.errors import InputError
from scoring.engine.qti.documents import WORKBOOK_PARTS, ZIP_FAULTS, holds_xml
from scoring.engine.tables.found import listed
from scoring.engine.text import written_size

_ENDINGS = frozenset({".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl"})


def unzipped(stream: IO[bytes], most_bytes: int) -> IO[bytes] | None:
    """The zip's one table, in a temporary file for the caller to close. None if the file is no zip of tables."""
    tables = _tables_in(stream)
    if not tables:
        return None
    if len(tables) > 1:
        names = listed([part.filename for part in tables])
        raise InputError(f"The zip has several tables: {names}. Unpack it, and take one at a time.")
    if tables[0].file_size > most_bytes:
        raise InputError(f"The zip's table unpacks to more than {written_size(most_bytes)}. Split it.")
    copy = TemporaryFile()  # noqa: SIM115 - The caller closes it.
    try:
        with ZipFile(stream) as archive, archive.open(tables[0]) as table:
            shutil.copyfileobj(table, copy)
    except ZIP_FAULTS as error:
        copy.close()
        raise InputError("The zip cannot be unpacked: it is damaged, or has a password.") from error
    return copy


def _tables_in(stream: IO[bytes]) -> list[ZipInfo]:
    stream.seek(0)
    if stream.read(4) != b"PK\x03\x04" or holds_xml(stream):
        return []
    try:
        with ZipFile(stream) as archive:
            parts = archive.infolist() if WORKBOOK_PARTS.isdisjoint(archive.namelist()) else []
    except ZIP_FAULTS:
        return []
    paths = ((part, PurePosixPath(part.filename)) for part in parts)
    return [part for part, path in paths if path.suffix.lower() in _ENDINGS and not path.name.startswith(".")]
