"""How fast learned rubrics score math and prose from raw text, with explanations, beside the forest."""

import csv
import gc
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

import click

import mpt_studio
from authoring.engine.comparison.forest import Forest, normalised
from authoring.engine.learning.examples import Example
from benchmarks.support.data import data_option, load_items, split
from mptsite.cli.score import score
from scoring.engine.cache import rare_garbage_collection
from scoring.engine.compiled.finder import is_in_use
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.word_lists import is_word


class PreparedItem(NamedTuple):
    responses: list[str]
    normalised: list[str]
    rubric: Path
    table: Path
    forest: Forest


def through_python(item: PreparedItem) -> None:
    mpt_studio.score(item.rubric, item.responses)


def through_command(item: PreparedItem) -> None:
    arguments = [item.rubric, item.table, "-o", item.table.with_suffix(".out"), "--jobs", 1]
    with redirect_stderr(StringIO()):
        score(list(map(str, arguments)), standalone_mode=False)


INTERFACES = {"mpt_studio.score": through_python, "mpt score": through_command}


def time_both(items: list[PreparedItem], interface: str) -> list[tuple[float, float]]:
    """Each item's seconds for the rubric and for the forest. In a new process, so the reader has seen no response."""
    lexicon_for("en")
    gc.freeze()  # The data and the forests are no garbage of either side's.
    times = []
    for item in items:
        start = process_time()
        INTERFACES[interface](item)
        middle = process_time()
        with rare_garbage_collection():  # As scoring has it.
            item.forest.predict(item.normalised)
        times.append((middle - start, process_time() - middle))
    return times


def prepare(examples: list[Example], rubric: Path, table: Path) -> PreparedItem:
    """Learns the rubric, unless its file is there."""
    from authoring.engine.learner import learn  # The timed processes have no use for numba.

    training, _ = split(examples, seed=0)
    if not rubric.exists():
        rubric.write_text(learn(training).rubric.to_json(), encoding="utf-8")
    responses = [example.response for example in examples]
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("response_id", "response"), *enumerate(responses)])
    forest = Forest(normalised(training), [example.score for example in training], seed=0)
    return PreparedItem(responses, normalised(examples), rubric, table, forest)


def report(items: list[PreparedItem], interface: str, runs: int) -> str:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        times = list(pool.map(time_both, [items] * runs, [interface] * runs))
    totals = [[sum(side) for side in zip(*run, strict=True)] for run in times]
    count = sum(len(item.responses) for item in items)
    rubric, forest = (median(side) / count * 1e6 for side in zip(*totals, strict=True))
    ratio = median(theirs / ours for ours, theirs in totals)
    by_item = [median(theirs / ours for ours, theirs in item) for item in zip(*times, strict=True)]
    listed = ", ".join(f"{item.table.stem}: {ratio:.2f}" for item, ratio in zip(items, by_item, strict=True))
    return (
        f"{interface:<17} rubric {rubric:.0f} µs, forest {forest:.0f} µs for each of {count:,} responses; "
        f"ratio {ratio:.2f} ({listed})"
    )


@click.command(help=__doc__)
@data_option
@click.option("--set", "data_sets", multiple=True, default=("map", "asap-sas"), show_default=True)
@click.option("--item", "chosen", multiple=True, help="Time these items only.")
@click.option(
    "--rubrics", type=click.Path(exists=True, path_type=Path), help="Keep the learned rubrics in this folder."
)
@click.option("--runs", default=7, show_default=True)
def main(data: Path, data_sets: tuple[str, ...], chosen: tuple[str, ...], rubrics: Path | None, runs: int) -> None:
    is_word("word", "en")  # As on any run but a computer's first, the word list is in the cache folder.
    click.echo(f"The engine is {'compiled' if is_in_use() else 'plain Python'}.")
    with TemporaryDirectory() as scratch:
        for name in data_sets:
            items = [
                prepare(examples, Path(rubrics or scratch, f"{name}-{item}.json"), Path(scratch, f"{item}.csv"))
                for item, examples in load_items(data, name).items()
                if item in chosen or not chosen
            ]
            for interface in INTERFACES if items else ():
                click.echo(f"{name:<9} {report(items, interface, runs)}")


if __name__ == "__main__":
    main()
