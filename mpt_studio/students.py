"""Each student's total."""

import logging
from os import PathLike
from pathlib import Path
from typing import Any

from gradebook.engine.scored_files import NO_SCORE_COLUMN, SCORE_COLUMNS, ScoredTable, read_scored
from gradebook.engine.totals import Repeats
from mpt_studio.columns import entries_of
from scoring.engine.errors import InputError
from scoring.engine.tables.reading import Source

logger = logging.getLogger(__name__)


def totals(scored: Any, *, repeats: str = Repeats.AGREED.value) -> dict[str, list[Any]]:
    """Gives the columns of `mpt totals`. `scored` is a file, or columns by name: a dictionary or a data frame."""
    if repeats not in list(Repeats):
        raise InputError(f'"{repeats}" is no choice for repeats. Choose among: {", ".join(Repeats)}.')
    if isinstance(scored, str | PathLike):
        with Path(scored).open("rb") as stream:
            table, notes = read_scored(Source(stream), Repeats(repeats))
    else:
        table = _from_columns(scored, Repeats(repeats))
        notes = table.notes()
    for note in notes:
        logger.warning("%s", note)
    return {str(name): cells for name, *cells in zip(*table.rows(), strict=True)}


def _from_columns(columns: Any, repeats: Repeats) -> ScoredTable:
    if not (hasattr(columns, "keys") and "item" in columns and "student_id" in columns):
        raise InputError('scored must be a file, or a table with the columns "item" and "student_id".')
    names = [name for name in SCORE_COLUMNS if name in columns]
    if not set(names) - {"code"}:
        raise InputError(NO_SCORE_COLUMN)
    cells = [list(map(_cell, entries_of(name, columns[name]))) for name in ("item", "student_id", *names)]
    if len(set(map(len, cells))) > 1:
        raise InputError("The columns of scored must all have the same length.")
    table = ScoredTable(repeats)
    for place, (item, student_id, *scores) in enumerate(zip(*cells, strict=True)):
        try:
            table.add(item, student_id, zip(names, scores, strict=True))
        except ValueError as error:
            raise InputError(f"scored[{place}]: {error}") from None
    return table


def _cell(value: Any) -> str:
    value = getattr(value, "score", value)  # A result of `score` or `cluster` stands for its score.
    is_missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))
    return "" if is_missing else str(value)
