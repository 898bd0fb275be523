"""The processor time of learning `map` from raw text, beside the forest's, and its growth with the data. For Linux."""

import csv
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

import click

from authoring.engine.comparison.forest import Forest, normalised
from authoring.engine.learner import anneal
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.settings import PRESETS
from benchmarks.support.data import data_option, half_of, half_option, load_items, split
from scoring.engine.cache import collect_garbage_rarely

_WARM_UP = [Example(f"{'warm' if number % 2 else 'cold'} {number % 3}", number % 2) for number in range(20)]
Items = list[list[Example]]


def _learn(examples: list[Example], preset: str) -> PreparedSearch:
    prepared = PreparedSearch(TrainingData(examples), PRESETS[preset])
    anneal(prepared, PRESETS[preset])
    return prepared


def _timed(work: Callable[..., object], *arguments: object) -> float:
    """Of all threads together."""
    start = process_time()
    work(*arguments)
    return process_time() - start


def measure(method: str, items: Items) -> tuple[float, float]:
    """Mean seconds an item, and peak megabytes. In a new process, whose reader has seen none of the responses."""
    collect_garbage_rarely()  # As the command and the worker do. It holds for the forest too.
    if method == "forest":
        seconds = [_timed(Forest, normalised(own), [example.score for example in own], 0) for own in items]
    elif method == "second opinion":
        prepared_searches = (PreparedSearch(TrainingData(own), PRESETS["paper"]) for own in [_WARM_UP, *items])
        seconds = [_timed(prepared.second_opinion) for prepared in prepared_searches][1:]
    else:
        _learn(_WARM_UP, method)  # Loads the libraries and the compiled loops.
        seconds = [_timed(_learn, own, method) for own in items]
    return sum(seconds) / len(items), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def time_command(examples: list[Example], **environment: str) -> float:
    """The seconds of `mpt learn` from its start to its end, with loading its libraries."""
    with TemporaryDirectory() as folder:
        with Path(folder, "responses.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("response", "score"), *((row.response, row.score) for row in examples)])
        command = [sys.executable, "-m", "mptsite", "learn", file.name, "-o", f"{folder}/rubric.json"]
        before = os.times()
        subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def report_command(items: dict[str, list[Example]]) -> None:
    """Prints the command's time on each item beside the forest's, and what its very first run takes."""
    smallest = min(items.values(), key=len)
    with TemporaryDirectory() as empty:
        click.echo(f"first run       {len(smallest):,} responses {time_command(smallest, NUMBA_CACHE_DIR=empty):.1f} s")
    time_command(_WARM_UP)
    for name, examples in items.items():
        forest, _ = measure("forest", [examples])
        seconds = time_command(examples)
        click.echo(f"{name:<16}{len(examples):,} responses {seconds:.1f} s, {seconds / forest:.2f} times the forest's")


def tenfold(examples: list[Example]) -> list[Example]:
    """Each copy has a number of its own and one word in five from another response, so that little repeats."""
    random, words = Random(0), [word for example in examples for word in example.response.split() if word.isalpha()]

    def varied(text: str) -> str:
        own = (random.choice(words) if word.isalpha() and random.random() < 0.2 else word for word in text.split())
        return f"{' '.join(own)} So {random.randrange(10**6)}."

    return [*examples, *(each._replace(response=varied(each.response)) for each in examples * 9)]


@click.command(help=__doc__)
@data_option
@half_option
@click.option("--command", "set_name", metavar="SET", help="Time `mpt learn` on each item of this data set instead.")
def main(data: Path, half: str, set_name: str | None) -> None:
    if set_name:
        loaded = load_items(data, set_name)
        report_command({name: loaded[name] for name in half_of(loaded, half)})
        return
    items = [split(examples, seed=0)[0] for examples in load_items(data, "map").values()]
    largest = max(items, key=len)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        forest, _ = pool.submit(measure, "forest", items).result()
        click.echo(f"{'forest':<16}{forest:.2f} s an item")
        for method in (*PRESETS, "second opinion"):
            seconds, _ = pool.submit(measure, method, items).result()
            click.echo(f"{method:<16}{seconds:.2f} s an item, {seconds / forest:.2f} times the forest's")
        for preset in PRESETS:
            once, _ = pool.submit(measure, preset, [largest]).result()
            more, megabytes = pool.submit(measure, preset, [tenfold(largest)]).result()
            click.echo(
                f"{preset:<16}{len(largest):,} responses {once:.1f} s, ten times as many {more:.1f} s "
                f"({more / once:.1f} times), {megabytes:.0f} MB at most"
            )


if __name__ == "__main__":
    main()
