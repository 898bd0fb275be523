"""How fast a learned rubric scores `map` from raw text, with explanations, beside the forest."""

import gc
from concurrent.futures import ProcessPoolExecutor
from itertools import starmap
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import process_time
from typing import NamedTuple

import click

from authoring.engine.comparison.forest import Forest, normalised
from authoring.engine.learning.examples import Example
from benchmarks.support.data import data_option, load_items, split
from scoring.engine.cache import collect_garbage_rarely
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Scorer


class PreparedItem(NamedTuple):
    examples: list[Example]
    normalised: list[str]
    rubric: str
    forest: Forest


def time_both(items: list[PreparedItem], in_bulk: bool = True) -> tuple[float, float]:
    """Seconds for the rubrics and for the forests. In a new process, so that the reader has seen no response."""
    lexicon_for("en")
    collect_garbage_rarely()  # As `mpt score` and the worker do. It holds for the forest too.
    gc.freeze()  # The data and the forests are no garbage of either side's.
    ours = theirs = 0.0
    for examples, texts, rubric, forest in items:
        start = process_time()
        scorer = Scorer(Rubric.model_validate_json(rubric))
        responses = ((example.response, example.language) for example in examples)
        results = scorer.score_many(responses) if in_bulk else starmap(scorer.score, responses)
        scored = [(result.score, result.explanation_text) for result in results]
        middle = process_time()
        predicted = forest.predict(texts)
        ours, theirs = ours + middle - start, theirs + process_time() - middle
        assert len(scored) == len(predicted)
    return ours, theirs


def prepare(data: Path) -> list[PreparedItem]:
    from authoring.engine.learner import learn  # The timed processes have no use for numba.

    items = []
    for examples in load_items(data, "map").values():
        training, _ = split(examples, seed=0)
        forest = Forest(normalised(training), [example.score for example in training], seed=0)
        items.append(PreparedItem(examples, normalised(examples), learn(training).rubric.to_json(), forest))
    return items


@click.command(help=__doc__)
@data_option
@click.option("--runs", default=7, show_default=True)
def main(data: Path, runs: int) -> None:
    items = prepare(data)
    count = sum(len(item.examples) for item in items)
    click.echo(f"{count:,} responses, median of {runs} runs")
    for name, in_bulk in (("score_many", True), ("score", False)):
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            times = list(pool.map(time_both, [items] * runs, [in_bulk] * runs))
        ratios = [theirs / ours for ours, theirs in times]
        rubric, forest = (median(side) / count * 1e6 for side in zip(*times, strict=True))
        click.echo(
            f"{name:<10}  rubric {rubric:.0f} µs, forest {forest:.0f} µs a response; "
            f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
