"""Takes from a notebook's table the columns that a rubric uses."""

import math
from collections.abc import Mapping
from typing import Any

from mpt_studio.columns import Column, entries_of
from scoring.engine.answer import Answer
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import CellPicker
from scoring.engine.filling.placeholders import placeholder_key

Table = Mapping[str, Column] | Any
"""Columns by name, or a data frame."""


def with_cells(answers: list[Answer], rubric: AnyRubric, table: Table) -> list[Answer]:
    """Gives each answer its cells. Those of a column that the table lacks are empty, and so raise a flag."""
    picker = CellPicker(rubric)
    if not picker:
        return answers
    if not (isinstance(table, Mapping) or hasattr(table, "columns")):
        raise InputError('columns must be a data frame, or a dictionary such as {"price": [2, 3]}.')
    names = [name for name in getattr(table, "columns", table) if picker.uses(placeholder_key(str(name)))]
    columns = {str(name): entries_of(f'columns["{name}"]', table[name]) for name in names}
    for name, column in columns.items():
        if len(column) != len(answers):
            raise InputError(f'columns["{name}"] has {len(column):,} entries, and should have {len(answers):,}.')
    rows = ({name: _cell(column[place]) for name, column in columns.items()} for place in range(len(answers)))
    return [answer._replace(cells=picker.cells(row)) for answer, row in zip(answers, rows, strict=True)]


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None or str(value) == "<NA>" else str(value)
    text = "" if math.isnan(value) else f"{value:.15g}"
    # With three decimals, the point could be taken to mark thousands.
    return text + "0" if len(text.partition(".")[2]) == 3 and "e" not in text else text
