"""Time and peak memory of imports and exports, at one size and at ten times that. For Linux."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.support.data import data_option, plain_rows
from scoring.engine.tables.writing import Cell, Format, table_chunks

STEPS = ("import", "again", "scores", "csv", "jsonl", "xlsx", "archive", "restore", "undo")
_ITEMS = 10


@click.command(help=__doc__)
@data_option
@click.option("--rows", "sizes", multiple=True, type=int, default=[10_000, 100_000], show_default=True)
@click.option(
    "--format", "ending", type=click.Choice([each.value for each in Format]), default="csv", show_default=True
)
@click.option("--step", "steps", multiple=True, type=click.Choice(STEPS), default=STEPS, help="By default, all.")
def main(data: Path, sizes: list[int], ending: str, steps: list[str]) -> None:
    """Each step is a process of its own. With DATABASE_URL set, it adds its projects to that database."""
    source = plain_rows(data, "map/responses.csv")
    click.echo("rows       step     processor s  elapsed s  peak MB  longest wait for a write, s")
    for size in sizes:
        with TemporaryDirectory() as folder:
            table, scores = Path(folder, "responses"), Path(folder, "scores")
            with table.open("wb") as file:
                file.writelines(table_chunks(_rows(source, size), Format(ending)))
            with scores.open("wb") as file:
                later = (
                    [*row[:2], (row[3] + 1) % 3 if isinstance(row[3], int) else row[3]] for row in _rows(source, size)
                )
                file.writelines(table_chunks(later, Format.CSV))
            for step, (processor, elapsed, peak, wait) in measured(steps, folder):
                click.echo(f"{size:<10,} {step:8} {processor:11.1f} {elapsed:10.1f} {peak:8.0f} {wait:8.2f}")


def measured(steps: list[str], folder: str) -> Iterator[tuple[str, list[float]]]:
    """Runs the steps on a new project, and gives each with its figures. The folder has the files to import."""
    environment = os.environ | {"MPT_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "mptsite.settings"}
    for step in ("prepare", *steps):
        command = [sys.executable, "-m", "benchmarks.support.file_steps", step, folder]
        printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout
        if step != "prepare":
            yield step, json.loads(printed)


def _rows(source: list[dict[str, str]], size: int) -> Iterator[list[Cell]]:
    """The data's rows over and over, dealt out among the items, each with an id of its own."""
    yield ["item", "response_id", "response", "score", "school"]
    for number, row in enumerate(islice(cycle(source), size)):
        yield [f"q{number % _ITEMS}", f"{number:07}", row["response"], int(row["score"]), f"S{number % 97}"]


if __name__ == "__main__":
    main()
