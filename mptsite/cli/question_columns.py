"""The options and notes of the commands that keep responses with different numbers apart."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import click

from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.grounds import Ground, question_columns, require_no_columns
from scoring.engine.question_columns.survey import judge_table
from scoring.engine.tables.responses import ResponseRow, ResponseTable

Command = TypeVar("Command", bound=Callable[..., Any])


def column_options(command: Command) -> Command:
    """Add the options that give a command its `ticked` and `unticked` columns."""
    for flag, name, meaning in (
        ("--other-column", "unticked", "A column of numbers that is not part of the question."),
        ("--question-column", "ticked", "A column that is part of the question, such as each student's own price."),
    ):
        command = click.option(flag, name, metavar="NAME", multiple=True, help=meaning)(command)
    return command


def columns_of_rows(
    table: ResponseTable,
    rows: list[ResponseRow],
    ticked: Collection[str],
    unticked: Collection[str],
    *,
    prompts: Iterable[str] = (),
    are_typed: bool = True,
) -> tuple[str, ...]:
    """Give the keys of the columns that are part of one item's question, and name those that nobody asked for."""
    grounds = _grounds(table, rows, ticked, unticked, prompts, are_typed)
    for column, ground in grounds.items():
        if ground.is_of_question and ground not in (Ground.TICKED, Ground.PROMPT):
            of_item = f' of the item "{rows[0].item}"' if rows[0].item else ""
            click.echo(
                f'Note: responses{of_item} that differ in "{column}" are taken to answer different questions. '
                f"{ground.description} If it is not part of the question, name it with --other-column.",
                err=True,
            )
    return question_columns(grounds)


def require_one_question(
    table: ResponseTable,
    rows: list[ResponseRow],
    ticked: Collection[str],
    unticked: Collection[str],
    consequence: str,
    *,
    prompts: Iterable[str] = (),
    are_typed: bool = True,
) -> None:
    """Raise `InputError` if students had different numbers. `consequence` says what cannot be done then."""
    columns = question_columns(_grounds(table, rows, ticked, unticked, prompts, are_typed))
    require_no_columns(columns, consequence, "name each with --other-column")


def _grounds(
    table: ResponseTable,
    rows: list[ResponseRow],
    ticked: Collection[str],
    unticked: Collection[str],
    prompts: Iterable[str],
    are_typed: bool,
) -> dict[str, Ground]:
    for name in (*ticked, *unticked):
        table.table.require(name)
    surveyed = (Row(row.response, table.attributes(row), row.language, row.score) for row in rows)
    are_typed = are_typed and not any(row.spans for row in rows)
    return judge_table(surveyed, ticked, unticked, prompts, are_typed=are_typed)
