"""Time and peak memory of importing a wide table, beside a long table of the same responses. For Linux."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.files import measured
from benchmarks.support.data import data_option, plain_rows
from scoring.engine.tables.writing import Cell, Format, table_chunks

_QUESTIONS = [f"Q{number}" for number in range(1, 41)]
_Student = tuple[list[Cell], list[tuple[str, int]]]
"""A student's id and school, and their response to each question with its score."""


@click.command(help=__doc__)
@data_option
@click.option("--students", "sizes", multiple=True, type=int, default=[2_500, 10_000], show_default=True)
def main(data: Path, sizes: list[int]) -> None:
    """Each student answers 40 questions. Each import is a process of its own."""
    source = plain_rows(data, "map/responses.csv")
    click.echo("students   table  processor s  microseconds for a response  peak MB")
    for size in sizes:
        for shape, rows_of in (("wide", _wide_rows), ("long", _long_rows)):
            with TemporaryDirectory() as folder:
                with Path(folder, "responses").open("wb") as file:
                    file.writelines(table_chunks(rows_of(_students(source, size)), Format.CSV))
                [(_, (processor, _, peak, _))] = measured(["import"], folder)
            for_one = 1e6 * processor / (size * len(_QUESTIONS))
            click.echo(f"{size:<10,} {shape:6} {processor:11.1f} {for_one:28.0f} {peak:8.0f}")


def _students(source: list[dict[str, str]], size: int) -> Iterator[_Student]:
    answers = cycle((row["response"], int(row["score"])) for row in source)
    for number in range(size):
        yield [f"{number:07}", f"S{number % 97}"], list(islice(answers, len(_QUESTIONS)))


def _wide_rows(students: Iterator[_Student]) -> Iterator[list[Cell]]:
    yield ["student_id", "school", *(name for question in _QUESTIONS for name in (question, f"{question} score"))]
    for student, answers in students:
        yield [*student, *(cell for text, score in answers for cell in (text, str(score)))]


def _long_rows(students: Iterator[_Student]) -> Iterator[list[Cell]]:
    yield ["student_id", "school", "item", "response", "score"]
    for student, answers in students:
        for question, (text, score) in zip(_QUESTIONS, answers, strict=True):
            yield [*student, question, text, str(score)]


if __name__ == "__main__":
    main()
