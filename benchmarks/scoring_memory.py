"""The peak memory of `mpt score` on a million responses. For Linux."""

import resource
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.support.data import data_option, load_items
from scoring.engine.tables.writing import csv_chunks


@click.command(help=__doc__)
@data_option
@click.option("--responses", default=1_000_000, show_default=True)
def main(data: Path, responses: int) -> None:
    items = load_items(data, "map")
    texts = cycle(example.response for examples in items.values() for example in examples)
    with TemporaryDirectory() as folder:
        table, rubric = Path(folder, "responses.csv"), Path(folder, "rubric.json")
        with table.open("w", encoding="utf-8", newline="") as file:
            # A number of its own makes every response new to the reader, and so fills its caches.
            rows = ([f"{text} So {number}."] for number, text in enumerate(islice(texts, responses)))
            file.writelines(csv_chunks([["response"]]))
            file.writelines(csv_chunks(rows))
        rubric.write_text(
            '{"name": "Any", "positive_evidence": [{"equations": '
            '[["72", {"value": "1/3"}], ["120/5", "24*3", {"phrase": "common denominator"}]]}]}'
        )
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "mptsite", "score", rubric, table, "-o", Path(folder, "out.csv")], check=True
        )
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        click.echo(f"{responses:,} responses: {megabytes:.0f} MB at most, {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
