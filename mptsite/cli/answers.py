"""A table's rows, as a rubric takes them."""

from collections.abc import Iterable, Iterator
from functools import partial

import click
from click.core import ParameterSource

from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.filling.columns import CellPicker
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.points import Score
from scoring.engine.tables.responses import ResponseRow, ResponseTable


def default_language(rubric: AnyRubric, chosen: str) -> str:
    """A rubric in one language needs no `--language`."""
    is_given = click.get_current_context().get_parameter_source("language") is not ParameterSource.DEFAULT
    return chosen if is_given else rubric.only_language or chosen


def answers_in(rows: Iterable[ResponseRow], table: ResponseTable, rubric: AnyRubric) -> Iterator[Answer]:
    column, parse = rubric.earlier_column, partial(_earlier, rubric=rubric)
    place = table.table.require(column) if column else None
    picker = CellPicker(rubric)
    if lacking := [name for name in picker.columns if name not in map(placeholder_key, table.other_columns)]:
        click.echo(f'Warning: the rubric uses the column "{lacking[0]}", which the file lacks.', err=True)
    for row in rows:
        earlier = None if place is None else table.problems.parsed(parse, row.cells[place], row.number, column)
        cells = picker.cells(table.attributes(row)) if picker else ()
        yield Answer(row.response, row.language, row.spans, earlier, cells=cells)


def _earlier(cell: str, rubric: AnyRubric) -> Score | None:
    from scoring.engine.sequences.scorer import parse_earlier  # Slow to import, and no math rubric needs it.

    return parse_earlier(cell, rubric)
