"""How well learned rubrics score held-out responses, beside the paper's other models, on the paper's splits."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from benchmarks.support.data import data_option, half_of, half_option, item_texts, load_items
from benchmarks.support.fits import METHODS, FitResult, after_review, fit_method
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.evaluation.metrics import agreement
from scoring.engine.points import Score

BASELINE = "char-forest"
_USUAL = (BASELINE, "word-forest", "paper", "best")
_REVIEWED = 0.1
_RESAMPLES = 5000

Table = NDArray[np.float64]
"""One figure, at [item, split]."""


def measures(human: Sequence[Score], outcome: FitResult) -> dict[str, float]:
    """A response that was left unscored counts as wrong, by as much as the scale allows."""
    lowest, highest = min(human), max(human)
    machine = [
        (lowest if 2 * given > lowest + highest else highest) if score is None else score
        for given, score in zip(human, outcome.scores, strict=True)
    ]
    figures = agreement(human, machine)
    found = {"UAR": figures.uar, "accuracy": figures.accuracy, "QWK": figures.qwk}
    if outcome.doubts and outcome.disputed:
        sent = float(np.mean(outcome.disputed))
        rows = zip(human, machine, outcome.disputed, strict=True)
        found[f"accuracy, {_REVIEWED:.0%} reviewed"] = after_review(human, outcome, _REVIEWED)
        found["share disputed"] = sent
        found["accuracy, disputed reviewed"] = float(np.mean([h == m or is_sent for h, m, is_sent in rows]))
    return {name: value or 0 for name, value in found.items()}


def interval(table: Table, sign: str = "") -> str:
    """The mean, and its 95% bootstrap interval. The items are fixed, and each one's splits are resampled."""
    items, splits = table.shape
    if splits == 1:
        return f"{table.mean():{sign}.3f}"
    drawn = np.random.default_rng(0).integers(splits, size=(_RESAMPLES, items, splits))
    low, high = np.percentile(table[np.arange(items)[:, None], drawn].mean(axis=(1, 2)), [2.5, 97.5])
    return f"{table.mean():{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def report(results: dict[str, list[list[tuple[list[Score], FitResult]]]]) -> None:
    tables: dict[str, dict[str, Table]] = {}
    for method, by_item in results.items():
        figures = [[measures(*result) for result in by_split] for by_split in by_item]
        tables[method] = {name: np.array([[own[name] for own in row] for row in figures]) for name in figures[0][0]}
    for method, by_item in results.items():
        click.echo(f"  {method}")
        for name, table in tables[method].items():
            base = tables.get(BASELINE, {}).get(name) if method != BASELINE else None
            lead = "" if base is None else f"   lead {interval(table - base, '+')}"
            click.echo(f"    {name:<28}{interval(table)}{lead}")
        outcomes = [outcome for by_split in by_item for _, outcome in by_split]
        if rules := [outcome.rules for outcome in outcomes if outcome.rules is not None]:
            unscored = sum(outcome.scores.count(None) for outcome in outcomes)
            click.echo(f"    {'rules':<28}{np.mean(rules):.1f}, at most {max(rules)}; {unscored} responses unscored")
        click.echo(f"    {'seconds of fitting':<28}{np.mean([outcome.seconds for outcome in outcomes]):.1f}")


@click.command(help=__doc__)
@data_option
@click.option("--set", "sets", multiple=True, default=("map", "asap-sas", "istudio"), show_default=True)
@click.option("--item", "only", multiple=True, help="By default, those of --half.")
@half_option
@click.option("--method", "methods", multiple=True, type=click.Choice(list(METHODS)), default=_USUAL, show_default=True)
@click.option("--splits", type=click.IntRange(min=1), default=5, show_default=True)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keeps each fit's scores, so that a long run can be resumed. Empty it when the code changes.",
)
def main(
    data: Path, sets: list[str], only: list[str], half: str, methods: list[str], splits: int, cache: Path | None
) -> None:
    collect_garbage_rarely()
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
    for name in sets:
        loaded, texts = load_items(data, name), item_texts(data, name)
        items = {item: loaded[item] for item in only or half_of(loaded, half) if item in loaded}
        if not items:
            raise click.ClickException(f"{name} has none of these items.")
        results = {
            method: [
                [fit_method(f"{name}-{item}", examples, texts[item], seed, method, cache) for seed in range(splits)]
                for item, examples in tqdm(items.items(), desc=f"{name}, {method}", disable=None, leave=False)
            ]
            for method in methods
        }
        click.echo(f"{name}: {len(items)} items, {splits} splits")
        report(results)


if __name__ == "__main__":
    main()
