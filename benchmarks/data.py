"""Loads a data set for a benchmark."""

from collections import defaultdict
from pathlib import Path

import click

from authoring.engine.examples import Example
from scoring.engine.tables.responses import ResponseTable

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="../shared/data",
    show_default=True,
    help="The folder that holds one folder for each data set.",
)


def data_file(data: Path, name: str) -> Path:
    if not (data / name).exists():
        raise click.ClickException(f"{data / name} is missing. The data is not part of the project: see --data.")
    return data / name


def load_items(data: Path, name: str) -> dict[str, list[Example]]:
    """The scored responses of each item."""
    items = defaultdict(list)
    with data_file(data, f"{name}/responses.csv").open("rb") as stream:
        for row in ResponseTable(stream):
            if row.score is not None:
                items[row.item].append(Example(row.response, row.score, row.language))
    return items


def split(examples: list[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The paper's protocol: stratified, with a quarter held out."""
    from sklearn.model_selection import train_test_split  # Its size would count in the memory benchmark.

    scores = [example.score for example in examples]
    training, held_out = train_test_split(examples, test_size=0.25, stratify=scores, random_state=seed)
    return training, held_out
