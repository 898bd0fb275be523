"""The options and the file handling that the commands share."""

import math
import os
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any, TypeVar

import click

from scoring.engine.errors import InputError, naming
from scoring.engine.prompts.words import prompt_words
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag
from scoring.engine.tables.cells import column_key, named_apart
from scoring.engine.tables.headers import Sought
from scoring.engine.tables.items import ItemRows, ItemTable
from scoring.engine.tables.language.finding import FoundLanguage
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source
from scoring.engine.tables.responses import Columns, ResponseRow, ResponseTable, parse_meaning
from scoring.engine.tables.workbooks import is_workbook
from scoring.engine.tables.writing import Cell, Format, csv_chunks, table_chunks
from scoring.engine.text import shortened
from scoring.engine.whole_files import is_replaceable, whole_file

Command = TypeVar("Command", bound=Callable[..., None])
INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


class NumberRange(click.FloatRange):
    """click's own lets "nan" through, since that is neither below nor above anything."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def _in_a_folder(_context: click.Context, _parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"The folder {path.parent} does not exist.")
    return path


class _UnnamedLanguage(str):
    """The value of a `--language` that was not given. It is English until a table shows another language."""

    __slots__ = ()


def _known_language(_context: click.Context, _parameter: click.Parameter, written: str | None) -> str:
    if written is None:
        return _UnnamedLanguage(DEFAULT_LANGUAGE)
    if tag := language_tag(written):
        return tag
    raise click.BadParameter(f'"{written}" is no language. Use a code such as en or fr-CA.')


def _codes(_context: click.Context, _parameter: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    codes = {}
    for pair in pairs:
        code, _, codes[code] = pair.rpartition("=")
        if not code.strip():
            raise click.BadParameter(f'"{pair}" is not CODE=MEANING, as 2A=2 is.')
        parse_meaning(code, codes[code])
    return codes


def output_option(
    help_text: str = "Write here instead of to standard output: CSV, or by its ending .tsv, .xlsx or .jsonl.",
    *,
    required: bool = False,
) -> Callable[[Command], Command]:
    file = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("-o", "--output", type=file, callback=_in_a_folder, required=required, help=help_text)


def column_option(role: str) -> Callable[[Command], Command]:
    return click.option(f"--{role.replace('_', '-')}-column", default=role, metavar="NAME", help=f"Instead of {role}.")


def jobs_option(command: Command) -> Command:
    help_text = "Use at most N cores, instead of all."
    return click.option("--jobs", type=click.IntRange(min=1), metavar="N", help=help_text)(command)


def encoding_option(command: Command) -> Command:
    return click.option("--encoding", help="For a file that is not UTF-8, UTF-16 or Windows-1252.")(command)


def sheet_option(command: Command) -> Command:
    return click.option("--sheet", metavar="NAME", help="For a workbook with the table on several sheets.")(command)


def code_option(command: Command) -> Command:
    help_text = "What a code in a score column stands for, such as 2A=2 or blank=none. Repeatable."
    option = click.option("--code", "codes", multiple=True, metavar="CODE=MEANING", callback=_codes, help=help_text)
    return option(command)


def table_options(command: Command) -> Command:
    for column in reversed(fields(Columns)):
        command = column_option(column.name)(command)
    language = click.option(
        "--language",
        callback=_known_language,
        help="For rows that name none.  [default: found from the file]",
    )
    return language(encoding_option(sheet_option(code_option(command))))


def named_language(options: dict[str, Any]) -> str:
    """The language that was given, or that an earlier table of this command has shown. It is empty if there is none."""
    return "" if isinstance(options["language"], _UnnamedLanguage) else str(options["language"])


def keep_language(path: Path, found: FoundLanguage, options: dict[str, Any]) -> None:
    """Has the command's other table read in the language that this one has shown, and says which that is."""
    if found.reason and found.tag != DEFAULT_LANGUAGE:
        options["language"] = found.tag
        click.echo(f"Note: {path.name}: {found.note} If that is wrong, give --language.", err=True)


@contextmanager
def open_table(path: Path) -> Iterator[IO[bytes]]:
    """A pipe is copied first, because the reader has to go back to its start."""
    with naming(path), click.open_file(path, "rb") as stream, TemporaryFile() as copy:
        if not stream.seekable():
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
        yield stream if stream.seekable() else copy


@contextmanager
def open_responses(path: Path, options: dict[str, Any], *, scores: bool = True) -> Iterator[ResponseTable]:
    """`options` are the values of `table_options`."""
    columns = _columns(options)
    with open_table(path) as stream:
        source = Source(stream, encoding=options["encoding"], sheet=options.get("sheet"))
        table = ResponseTable(
            source, columns, language=named_language(options), scores=scores, codes=options.get("codes")
        )
        keep_language(path, table.language, options)
        yield table
    for warning in table.suspicions.warnings():
        click.echo(f"Warning: {path.name}: {warning}", err=True)


def _columns(options: dict[str, Any]) -> Columns:
    return Columns(**{column.name: options[f"{column.name}_column"] for column in fields(Columns)})


def rows_of_item(table: ResponseTable, item: str | None, seen: dict[str, None]) -> Iterator[ResponseRow]:
    """All rows, or one item's. `seen` gathers the file's items."""
    if item is not None:
        table.table.require(table.columns.item)
    for row in table:
        seen[row.item] = None
        if item is None or row.item == item.strip():
            yield row
    if item is not None and item.strip() not in seen:
        raise InputError(f'No row has the item "{item}". The items are: {listed(seen)}')


def listed(names: Iterable[str]) -> str:
    return shortened(", ".join(name or "(none)" for name in names), 200)


def write_table(
    output: Path | None, header: Sequence[str], added: Sequence[str], rows: Iterable[tuple[list[str], Sequence[Cell]]]
) -> None:
    """The input's columns and then ours. Those of an earlier run are replaced, and the user's own renamed."""
    replaced = _from_an_earlier_run(header, added)
    kept = [at for at, name in enumerate(header) if column_key(name) not in replaced]
    names = named_apart((header[at] for at in kept), added)

    def lines() -> Iterator[Sequence[Cell]]:
        yield [*names, *added]
        width = len(header)
        for cells, results in rows:
            yield [*(cells[:width] if len(kept) == width else map(cells.__getitem__, kept)), *results]

    ending = output.suffix.lower().removeprefix(".") if output else ""
    if ending in ("xls", "ods"):
        raise InputError(f"{output} cannot be written in that format. End its name in .xlsx, .csv, .tsv or .jsonl.")
    if ending == Format.XLSX:
        _write_workbook(output, lines())
    elif ending == Format.JSONL:
        write_whole(output, table_chunks(lines(), Format.JSONL))
    else:
        write_whole(output, csv_chunks(lines(), "\t" if ending == "tsv" else ","))
    for at, name in zip(kept, names, strict=True):
        if name != header[at]:
            click.echo(f'Note: the column "{header[at]}" is kept as "{name}".', err=True)


def _write_workbook(output: Path | None, lines: Iterator[Sequence[Cell]]) -> None:
    import xlsxwriter  # Most commands need not wait for it.

    try:
        write_whole(output, table_chunks(lines, Format.XLSX))
    except xlsxwriter.exceptions.FileCreateError as error:
        cause = getattr(error.args[0], "strerror", error)
        raise click.ClickException(
            f"Could not write a temporary file in {gettempdir()} for {output}: {cause}."
        ) from error


def _from_an_earlier_run(header: Sequence[str], added: Sequence[str]) -> set[str]:
    """A run leaves all of its columns, with whatever traits. A lone "feedback" or "rank" is someone's own."""
    ours = set(map(column_key, added))
    is_rerun = all(key.startswith("trait:") for key in ours - set(map(column_key, header)))
    return ours if is_rerun else ours & {"machine_score"}


def write_whole(output: Path | None, chunks: Iterable[str | bytes]) -> None:
    """Writes nothing until all is ready, so that a bad last row leaves no half result and spoils no older file."""
    target = output or "standard output"
    encoded = _encoded(chunks, target)
    if output and is_replaceable(output):
        with _writing(output), whole_file(output) as file:
            file.writelines(encoded)
        return
    with _writing(f"a temporary file in {gettempdir()} for {target}"), TemporaryFile() as spool:
        spool.writelines(encoded)
        spool.seek(0)
        with _writing(target), output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
            shutil.copyfileobj(spool, stream)
            stream.flush()


def _encoded(chunks: Iterable[str | bytes], target: Path | str) -> Iterator[bytes]:
    """Making the chunks may take temporary files, as a workbook does, which can be on another disk than the target."""
    with _writing(f"a temporary file in {gettempdir()} for {target}"):
        yield from (chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)


@contextmanager
def _writing(target: Path | str) -> Iterator[None]:
    """Names what was being written when the system refused."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"Could not write {target}: {error.strerror or error}.") from error


def protect_inputs(output: Path | None, *inputs: Path | None) -> None:
    """Refuses an output that is one of these files, under whatever name."""
    if any(_is_same_file(output, path) for path in inputs):
        raise InputError(f"{output} is also an input, and what it holds would be lost. Give -o another name.")


def protect_table(output: Path | None, table: Path, options: dict[str, Any], *, item: str | None = None) -> None:
    """Lets a command add its columns to the table that it reads only if all the rest of the table will stay."""
    if output and _is_same_file(output, table) and (item is not None or not _is_plain_table(output, options)):
        protect_inputs(output, table)


def _is_plain_table(path: Path, options: dict[str, Any]) -> bool:
    """Only the text of a table's cells is read: not a title above it, other sheets, formulas, or the types of JSON."""
    with open_table(path) as stream:
        if is_workbook(stream):
            return False
        source = Source(stream, encoding=options["encoding"])
        header_row, _ = next(source.response_records(Sought([options["response_column"]], ()), Problems()))
        if not source.delimiter or header_row != 1:
            return False
        table = ResponseTable(source, _columns(options), scores=False, problems=Problems(10**9))
        deque(table.rows(), maxlen=0)
        return not table.labelled_rows.notes()  # An answer key or a row of totals is not written again.


def _is_same_file(output: Path | None, source: Path | None) -> bool:
    if not (output and source and output.is_file()):
        return False
    try:
        status = os.fstat(sys.stdin.fileno()) if source == Path("-") else source.stat()
    except OSError:  # Standard input is no file.
        return False
    return os.path.samestat(status, output.stat())


def read_items(path: Path, stream: IO[bytes], options: dict[str, Any]) -> dict[str, ItemRows]:
    """All items of an open items file, by id."""
    table = ItemTable(Source(stream, encoding=options["encoding"]), language=named_language(options))
    items = table.read()
    table.problems.raise_any()
    keep_language(path, table.language, options)
    return items


def read_item(path: Path, item: str, options: dict[str, Any]) -> ItemRows:
    """One item of an items file, with its prompts and guides as plain text.

    Responses that name no item take the file's only one."""
    with open_table(path) as stream:
        items = read_items(path, stream, options)
        if not item and len(items) == 1:
            [item] = items
        if item not in items:
            raise InputError(f'It has no item "{item}". Its items are: {listed(items)}')
    rows = items[item]
    for texts in (rows.prompts, rows.guides):
        texts.update({language: prompt_words(text, language) for language, text in texts.items()})
    return rows
