"""Writes CSV in which text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from scoring.engine.tables.cells import guarded

Cell = str | int | None
_CHUNK_CHARACTERS = 64_000


def csv_chunks(rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
        if buffer.tell() > _CHUNK_CHARACTERS:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
