import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from scoring.engine.any_rubric import AnyRubric, load_any_rubric, parse_any_rubric, require_any_usable
from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.tables.reading import Shape, Source
from scoring.engine.tables.responses import Columns, ResponseTable
from scoring.engine.whole_files import whole_file

RubricSource = AnyRubric | str | PathLike[str] | Mapping[str, Any]
_ROLES = ("item", "response_id", "student_id", "response", "language", "spans", "score", "score2")
logger = logging.getLogger(__name__)


def load_rubric(source: RubricSource) -> AnyRubric:
    """From a file, or from a dictionary in the file format. Raises `InputError` unless it is fit to score with."""
    if isinstance(source, str | PathLike):
        return load_any_rubric(source)
    rubric = _parsed(source)
    require_any_usable(rubric)
    return rubric


def _parsed(source: object) -> AnyRubric:
    if isinstance(source, Rubric | SequenceRubric):
        return source
    return parse_any_rubric(dict(source) if isinstance(source, Mapping) else source)


def save_rubric(rubric: AnyRubric | Mapping[str, Any], path: str | PathLike[str]) -> None:
    with whole_file(Path(path)) as file:
        file.write(_parsed(rubric).to_json().encode())


def read_responses(
    path: str | PathLike[str],
    *,
    item: str | int | None = None,
    language: str = "",
    encoding: str | None = None,
    sheet: str | None = None,
    separator: str = "",
    header_row: int | None = None,
    attempts: str = "",
    question_parts: str = "",
    shape: Shape = "",
    codes: Mapping[str, object] | None = None,
    **columns: str,
) -> dict[str, list[Any]]:
    """A file's columns by name, read as an import reads them. `columns` gives the file's own names, as score="Mark".

    `language` is for rows that name none. Without it, it is found from the file, and `InputError` is raised
    if an answer depends on a doubt about it.
    """
    if unknown := columns.keys() - set(_ROLES):
        raise InputError(f'"{min(unknown)}" is no column that can be named. Choose among: {", ".join(_ROLES)}.')
    meanings = {str(code): str(meaning) for code, meaning in (codes or {}).items()}
    with Path(path).open("rb") as stream:
        source = Source(
            stream,
            encoding=encoding,
            sheet=sheet,
            delimiter=separator,
            header_row=header_row,
            attempts=attempts,
            question_parts=question_parts,
            shape=shape,
        )
        table = ResponseTable(
            source, Columns(**columns), language=language, codes=meanings, chooses_attempts=bool(attempts)
        )
        rows = [row for row in table if item is None or row.item == str(item).strip()]
        attributes = [table.attributes(row) for row in rows]
    for warning in table.suspicions.warnings():
        logger.warning("%s: %s", Path(path).name, warning)
    if table.language.reason and table.language.tag != DEFAULT_LANGUAGE:
        logger.warning("%s: %s", Path(path).name, table.language.note)
    if item is not None and not rows:
        raise InputError(f'No row has the item "{item}".')
    ours = {role: [getattr(row, role) for row in rows] for role in _ROLES}
    return ours | {
        f"attribute:{name}" if name in ours else name: [own.get(name, "") for own in attributes]
        for name in table.other_columns
    }
