"""A scoring season: growth to a million responses, a second worker, and many raters at once. For Linux."""

import csv
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles

import click

from authoring.engine.learner import learn
from authoring.engine.learning.settings import PRESETS
from benchmarks.review_speed import many_responses
from benchmarks.support.data import data_option, load_items
from benchmarks.support.installs import install, mpt
from scoring.engine.rubric import Rubric

_ITEMS = 10
"""Beside the large one."""


@click.group(help=__doc__)
def main() -> None:
    pass


def _learned(data: Path) -> object:
    return learn(max(load_items(data, "map").values(), key=len), PRESETS["best"], seed=0).rubric.to_data()


def _write_table(data: Path, path: Path, large: int, others: int) -> Path:
    """The large item's texts are mostly distinct. Each of the others repeats one real item's. 1% have a score."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["item", "response_id", "response", "score"])
        rows = csv.reader(many_responses(data, "map", large).splitlines(keepends=True))
        writer.writerows(["large", at, *row] for at, row in enumerate(islice(rows, 1, None)))
        for key, examples in islice(load_items(data, "map").items(), _ITEMS):
            own = enumerate(islice(cycle(examples), others // _ITEMS))
            writer.writerows([key, at, each.response, "" if at % 100 else each.score] for at, each in own)
    return path


@main.command()
@data_option
@click.option("--rows", "sizes", multiple=True, type=int, default=[10_000, 100_000, 1_000_000], show_default=True)
def growth(data: Path, sizes: list[int]) -> None:
    """A project of each size, with a tenth of it in one item."""
    with install() as folder:
        from benchmarks.season_pages import time_pages
        from benchmarks.support.season_steps import time_steps

        with get_context("spawn").Pool(1) as pool:  # Or their memory would count in every step.
            rubric = Rubric.model_validate(pool.apply(_learned, [data]))
            tables = pool.starmap(_write_table, [(data, folder / str(n), n // 10, n - n // 10) for n in sizes])
        for size, table in zip(sizes, tables, strict=True):
            click.echo(f"{size:,} responses")
            time_steps(table, rubric)
        time_pages(tables[0], tables[-1])


@main.command()
@data_option
@click.option("--rows", default=100_000, show_default=True)
@click.option("--runs", default=3, show_default=True)
def workers(data: Path, rows: int, runs: int) -> None:
    """From publishing to the version's being in use, with one new worker process and with two, in turn."""
    rubric = Rubric.model_validate(_learned(data))
    with install() as folder:
        from benchmarks.support.season_steps import seconds_to_score

        table = _write_table(data, folder / "table", rows, 0)
        for _ in range(runs):
            one, two = (seconds_to_score(table, rubric, count) for count in (1, 2))
            click.echo(f"One: {one:.1f} s. Two: {two:.1f} s, {one / two:.2f} times as fast.")


@main.command()
@data_option
@click.option("--raters", default=20, show_default=True)
@click.option("--turns", default=25, show_default=True)
@click.option("--reading-seconds", default=2.0, show_default=True)
@click.option("--in-step/--staggered", default=True, help="All start at once and read equally long, or do neither.")
def raters(data: Path, raters: int, turns: int, reading_seconds: float, in_step: bool) -> None:
    """On one item of 5,000 responses, through `mpt serve`, while its worker recolours."""
    with install() as folder:
        from benchmarks.support.many_raters import rate_at_once
        from benchmarks.support.season_steps import clustered

        item = clustered(_write_table(data, folder / "table", 5000, 0))
        with mpt("serve", "--port", "0") as server:
            address = next(iter(server.stdout or ())).split()[-1].rstrip("/")
            outcome = rate_at_once(
                [address], item, raters=raters, turns=turns, reading_seconds=reading_seconds, in_step=in_step
            )
        times = [each * 1000 for each in outcome.seconds]
        click.echo(
            f"{len(times)} turns: median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms. "
            f"{len(outcome.refusals)} refused, {outcome.lost} lost, {outcome.doubled} doubled."
        )
        for refusal in outcome.refusals:
            click.echo(f"Refused: {refusal}")


if __name__ == "__main__":
    main()
