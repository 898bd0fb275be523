"""The speed and memory of clustering, and the time from a rater's key to the next cluster."""

import csv
import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import click
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from benchmarks.support.data import data_option, load_items
from clustering.engine.grouping import TOLERANCE, group
from clustering.engine.review import ClusterInput, cluster
from clustering.engine.symbols import GrowingAlphabet, UniformForm
from scoring.engine.sequences.symbols import Symbols


@click.group()
def main() -> None:
    """Each command prints one line for each figure."""


def seconds(work: Callable[[], object]) -> float:
    """Of processor time, which other work on the machine disturbs less."""
    started = time.process_time()
    work()
    return time.process_time() - started


def many_responses(data: Path, name: str, count: int) -> str:
    """A CSV file of one item, drawn from a whole set. Half have a word changed, so most are distinct. 1% are scored."""
    examples, random = [example for own in load_items(data, name).values() for example in own], Random(0)
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["response", "score"])
    for at, example in enumerate(random.choices(examples, k=count)):
        words = example.response.split()
        if at % 2:
            words[random.randrange(len(words) // 2, len(words))] = random.choice(
                random.choice(examples).response.split()
            )
        writer.writerow([" ".join(words), "" if at % 100 else example.score])
    return file.getvalue()


@contextmanager
def empty_site() -> Iterator[None]:
    """Sets Django up on a database of its own."""
    with TemporaryDirectory() as folder:
        os.environ.update(MPT_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="mptsite.settings")
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        import django

        django.setup()
        yield


@main.command()
@data_option
def linkage_ratio(data: Path) -> None:
    """Beside all pairs and average linkage, on the same distinct sequences, each on one core. The best of two."""
    [examples] = load_items(data, "pisa-actions").values()
    sequences = list(dict.fromkeys(example.response for example in examples))
    forms, alphabet = [UniformForm(tuple(sequence.split())) for sequence in sequences], GrowingAlphabet()

    def all_pairs() -> None:
        spellings = [alphabet.spell(form) for form in forms]
        matrix = process.cdist(spellings, spellings, scorer=Indel.normalized_distance, dtype=np.float32)
        fcluster(linkage(squareform(matrix, checks=False), "average"), TOLERANCE, "distance")

    ways = {
        "All pairs and average linkage": all_pairs,
        "Grouping": lambda: group(forms),
        "Grouping, colouring and ranking": lambda: cluster(list(map(ClusterInput, sequences)), Symbols.ACTIONS),
    }
    best = [min(column) for column in zip(*([seconds(way) for way in ways.values()] for _ in range(2)), strict=True)]
    for name, taken in zip(ways, best, strict=True):
        click.echo(f"{name}, {len(sequences):,} sequences: {taken:.2f} s, {best[0] / taken:.1f} times as fast")


@main.command()
@data_option
@click.option("--set", "name", type=click.Choice(["pisa-actions", "map"]), default="pisa-actions", show_default=True)
def memory(data: Path, name: str) -> None:
    """The peak of `mpt cluster` on 100,000 responses."""
    with TemporaryDirectory() as folder:
        source = Path(folder, "in.csv")
        source.write_text(many_responses(data, name, 100_000), encoding="utf-8")
        symbols = "actions" if name == "pisa-actions" else "graphemes"
        command = [
            sys.executable,
            "-m",
            "mptsite",
            "cluster",
            f"{source}",
            "--symbols",
            symbols,
            "-o",
            f"{folder}/out.csv",
        ]
        subprocess.run(command, check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    click.echo(f"{usage.ru_maxrss / 1000:.0f} MB at most, in {usage.ru_utime + usage.ru_stime:.0f} s")


@main.command()
@data_option
@click.option("--turns", default=100, show_default=True)
def turns(data: Path, turns: int) -> None:
    """Through the real view on SQLite, while a worker in another process recolours without a pause."""
    with empty_site():
        from benchmarks.support.review_tasks import clustered_item, prepare, time_tasks

        user = prepare()
        items = {count: clustered_item(user, many_responses(data, "map", count)) for count in (1000, 100_000)}
        for count, times in zip(items, time_tasks(list(items.values()), user, turns), strict=True):
            click.echo(
                f"{count:,} responses: median {median(times) * 1000:.0f} ms, "
                f"95th percentile {quantiles(times, n=20)[-1] * 1000:.0f} ms"
            )


if __name__ == "__main__":
    main()
