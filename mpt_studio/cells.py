"""Takes from a notebook's table the columns that a rubric uses, or that are part of the question."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mpt_studio.columns import Column, entries_of
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.filling.placeholders import placeholder_key
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.grounds import Ground, question_columns
from scoring.engine.question_columns.survey import judge_table

Table = Mapping[str, Column] | Any
"""Columns by name, or a data frame."""


def with_cells(answers: list[Answer], rubric: AnyRubric, table: Table) -> list[Answer]:
    """Gives each answer its cells. Those of a column that the table lacks are empty, and so raise a flag."""
    picker = CellPicker(rubric)
    if not picker:
        return answers
    rows = rows_of(table, len(answers), lambda name: picker.uses(placeholder_key(name)))
    return [answer._replace(cells=picker.cells(row)) for answer, row in zip(answers, rows, strict=True)]


def rows_of(table: Table, count: int, is_wanted: Callable[[str], bool] = bool) -> list[dict[str, str]]:
    """Gives the cells of each of `count` responses, as text."""
    if not (isinstance(table, Mapping) or hasattr(table, "columns")):
        raise InputError('columns must be a data frame, or a dictionary such as {"price": [2, 3]}.')
    names = [name for name in getattr(table, "columns", table) if is_wanted(str(name))]
    columns = {str(name): entries_of(f'columns["{name}"]', table[name]) for name in names}
    for name, column in columns.items():
        if len(column) != count:
            raise InputError(f'columns["{name}"] has {len(column):,} entries, and should have {count:,}.')
    return [{name: _cell(column[place]) for name, column in columns.items()} for place in range(count)]


def columns_of_table(
    rows: Sequence[Row], chosen: Column | None, prompt: str = "", *, are_typed: bool = True
) -> tuple[str, ...]:
    """Gives the keys of the `chosen` columns or, with no choice, of those that may be part of the question."""
    if chosen is not None:
        keys = tuple(placeholder_key(str(name)) for name in entries_of("question_columns", chosen))
        if rows and (unknown := set(keys) - set(map(placeholder_key, rows[0].cells))):
            raise InputError(f'question_columns names "{min(unknown)}", which is not among the columns.')
        return keys
    grounds = judge_table(rows, prompts=[prompt], are_typed=are_typed)
    if doubted := ", ".join(column for column, ground in grounds.items() if ground is Ground.DOUBT):
        message = f"These columns may be part of the question: {doubted}. Name those that are in question_columns."
        warnings.warn(message, stacklevel=3)
    return question_columns(grounds)


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None or str(value) == "<NA>" else str(value)
    text = "" if math.isnan(value) else f"{value:.15g}"
    # With three decimals, the point could be taken to mark thousands.
    return text + "0" if len(text.partition(".")[2]) == 3 and "e" not in text else text
