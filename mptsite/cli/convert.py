"""`mpt convert`: any file that can be imported, as a plain table."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from mptsite.cli import files
from mptsite.cli.progress import counted
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.spans import written_spans
from scoring.engine.tables.attempts import ATTEMPTS
from scoring.engine.tables.cells import named_apart
from scoring.engine.tables.column_guesses import RESPONSE_COLUMNS, guess_columns
from scoring.engine.tables.items import ITEM_COLUMNS
from scoring.engine.tables.reading import Source, Table
from scoring.engine.tables.responses import Columns, ResponseTable
from scoring.engine.tables.wide.question_parts import JOINED
from scoring.engine.tables.writing import Cell

_ALWAYS = ("item", "student_id", "response", "score")
_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}


@click.command()
@click.argument("file", type=files.INPUT_FILE)
@files.output_option()
@click.option("--attempts", type=click.Choice(list(ATTEMPTS)), help="Which of a student's attempts.  [default: last]")
@click.option("--header-row", type=click.IntRange(min=1), metavar="N", help="The number of the header's row.")
@click.option("--separator", type=click.Choice(list(_SEPARATORS)), help="What stands between the cells.")
@click.option("--wide", is_flag=True, help="Each row is one student, whatever the columns are called.")
@click.option("--students-across", is_flag=True, help="Each row is one question, and each column one student.")
@click.option("--join-parts", is_flag=True, help="Read questions such as 3a and 3b as one item with parts.")
@files.table_options
def convert(file: Path, output: Path | None, **options: Any) -> None:
    """Write any file that can be imported as one row for each response."""
    files.protect_inputs(output, file)
    with files.open_table(file) as stream:
        source = Source(
            stream,
            encoding=options["encoding"],
            sheet=options["sheet"],
            delimiter=_SEPARATORS.get(options["separator"], ""),
            header_row=options["header_row"],
            attempts=options["attempts"] or "",
            question_parts=JOINED if options["join_parts"] else "",
            shape="across" if options["students_across"] else "wide" if options["wide"] else "",
        )
        guess = guess_columns(source) if options["response_column"] == "response" else None
        if guess and guess.is_of_items:
            notes = _write_items(source, guess.columns, output)
        else:
            notes = _write_responses(file, source, output, options)
    for note in notes:
        click.echo(f"Note: {file.name}: {note}", err=True)


def _write_items(source: Source, columns: dict[str, str], output: Path | None) -> list[str]:
    table = Table(source, columns["item"] or "item")
    roles = {columns[role]: role for role in ITEM_COLUMNS if columns[role]}
    header = [roles.get(name, name) for name in table.header]
    files.write_table(output, header, [], ((cells, ()) for _, cells in table))
    return ["The file has items and no responses, so this is a table of items.", *table.notes()]


def _write_responses(file: Path, source: Source, output: Path | None, options: dict[str, Any]) -> list[str]:
    columns = Columns(**{column.name: options[f"{column.name}_column"] for column in fields(Columns)})
    language = files.named_language(options)
    table = ResponseTable(
        source, columns, language=language, codes=options["codes"], is_guessed=True, chooses_attempts=True
    )
    files.keep_language(file, table.language, options)
    # The new table has our own column names, which no longer show the language.
    needs_language = language or table.language.tag != DEFAULT_LANGUAGE or table.signs.has_decimal_commas
    others = [role for role in RESPONSE_COLUMNS if table.has(role) or (role == "language" and needs_language)]
    roles = list(dict.fromkeys([*_ALWAYS, *others]))
    header = [*roles, *named_apart(table.other_columns, RESPONSE_COLUMNS)]
    files.write_table(output, header, [], _rows(table, roles))
    return table.suspicions.warnings()


def _rows(table: ResponseTable, roles: Sequence[str]) -> Iterator[tuple[list[str], Sequence[Cell]]]:
    others = table.other_columns
    for row in counted(table):
        cells = row._asdict()
        for role, (score, code) in zip(("score", "score2"), row.marks, strict=True):
            cells[role] = code or (table.partial_credit(row, role) if score is None else str(score))
        cells["spans"] = written_spans(row.spans) if row.spans else ""
        attributes = table.attributes(row)
        yield [*map(cells.__getitem__, roles), *[attributes.get(name, "") for name in others]], ()
