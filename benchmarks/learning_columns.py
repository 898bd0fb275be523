"""How well `best` does on held-out `map` responses when each trait learns from its own column, as in the browser."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import click

from authoring.engine.learner import learn
from authoring.engine.learning.columns import Attributes, adding_up, possible_columns, read_column
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example
from authoring.engine.learning.figures import figures
from benchmarks.support.data import data_option, load_attributes, load_items, split, split_alike
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.reading.reader import Reading


def measure(examples: list[Example], attributes: list[Attributes], seed: int) -> dict[str, float]:
    (training, held_out), (cells, held_out_cells) = split(examples, seed), split_alike(attributes, examples, seed)
    columns = adding_up(possible_columns(cells), [example.score for example in training])
    rubric = learn(training, seed=seed, columns=columns).rubric
    unseen = TrainingData(held_out, columns=[read_column(column.name, held_out_cells) for column in columns])
    found = figures(rubric, [Reading(example.response, example.language) for example in held_out], unseen)
    by_column = {row["column"]: row["accuracy"] for row in found["by_column"]}
    return {name: found[name] for name in ("uar", "accuracy", "qwk", "rules")} | by_column


@click.command(help=__doc__)
@data_option
@click.option("--splits", type=click.IntRange(min=1), default=1, show_default=True)
def main(data: Path, splits: int) -> None:
    collect_garbage_rarely()
    attributes, everything = load_attributes(data, "map"), defaultdict(list)
    for item, examples in load_items(data, "map").items():
        for seed in range(splits):
            found = measure(examples, attributes[item], seed)
            click.echo(f"{item:<8}" + "  ".join(f"{name} {value:.3f}" for name, value in found.items()))
            for name, value in found.items():
                everything[name].append(value)
    click.echo(f"{'mean':<8}" + "  ".join(f"{name} {fmean(values):.3f}" for name, values in everything.items()))


if __name__ == "__main__":
    main()
