"""Loads a data set for a benchmark."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

from authoring.engine.learning.columns import Attributes
from authoring.engine.learning.examples import Example
from scoring.engine.tables.items import ItemRows, ItemTable
from scoring.engine.tables.responses import ResponseTable

Row = TypeVar("Row")

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="../shared/data",
    show_default=True,
    help="The folder that holds one folder for each data set.",
)


HALVES = {"reported": slice(1, None, 2), "tuning": slice(0, None, 2), "both": slice(None)}
half_option = click.option("--half", type=click.Choice(list(HALVES)), default="reported", show_default=True)


def data_file(data: Path, name: str) -> Path:
    if not (data / name).exists():
        raise click.ClickException(f"{data / name} is missing. The data is not part of the project: see --data.")
    return data / name


def plain_rows(data: Path, name: str) -> list[dict[str, str]]:
    with data_file(data, name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_items(data: Path, name: str) -> dict[str, list[Example]]:
    """The scored responses of each item."""
    items = defaultdict(list)
    with data_file(data, f"{name}/responses.csv").open("rb") as stream:
        for row in ResponseTable(stream):
            if row.score is not None:
                items[row.item].append(Example(row.response, row.score, row.language))
    return items


def load_attributes(data: Path, name: str) -> dict[str, list[Attributes]]:
    """The other cells of each response that `load_items` gives."""
    items: dict[str, list[Attributes]] = defaultdict(list)
    with data_file(data, f"{name}/responses.csv").open("rb") as stream:
        table = ResponseTable(stream)
        for row in table:
            if row.score is not None:
                items[row.item].append(table.attributes(row))
    return items


def split(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The paper's protocol: stratified, with a quarter held out."""
    return split_alike(examples, examples, seed)


def split_alike(rows: list[Row], examples: list[Example], seed: int) -> tuple[list[Row], list[Row]]:
    """One row for each example, parted as `split` parts the examples."""
    from sklearn.model_selection import train_test_split  # Its size would count in the memory benchmark.

    scores = [example.score for example in examples]
    training, held_out = train_test_split(rows, test_size=0.25, stratify=scores, random_state=seed)
    return training, held_out


def item_texts(data: Path, name: str) -> dict[str, ItemRows]:
    with data_file(data, f"{name}/items.csv").open("rb") as stream:
        return ItemTable(stream).read()


def half_of(ids: Iterable[str], half: str) -> list[str]:
    """Defaults are chosen on the items at even places, when ids are sorted as text. The others are reported."""
    return sorted(ids)[HALVES[half]]
