"""Fits each method on a split of an item, and keeps what it makes of the held-out responses."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np

from authoring.engine.comparison.forest import Forest, normalised
from authoring.engine.learner import anneal
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example, Guidance
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.settings import PRESETS
from benchmarks.support.data import split
from benchmarks.support.distilbert import DistilBert
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import Scorer, try_reading
from scoring.engine.tables.items import ItemRows

Examples = Sequence[Example]


class FitResult(NamedTuple):
    scores: list[Score | None]
    seconds: float
    """Of fitting. The reader's caches may be warm: `learning_speed` has the fair times."""
    rules: int | None = None
    doubts: list[float] | None = None
    """The second opinion's chance that each score is wrong."""
    disputed: list[bool] | None = None


def _baseline(
    model: Callable[[list[str], list[Score], int], Forest | DistilBert],
    training: Examples,
    held_out: Examples,
    _: ItemRows,
    seed: int,
) -> FitResult:
    texts, start = normalised(training), process_time()
    fitted, seconds = model(texts, [example.score for example in training], seed), process_time() - start
    return FitResult(list(fitted.predict(normalised(held_out))), seconds)


def _rubric(
    training: Examples, held_out: Examples, texts: ItemRows, seed: int, *, preset: str, size: int | None = None
) -> FitResult:
    """Total scores only. The held-out responses go through the real scorer. A split's order is already random."""
    start = process_time()
    prepared = PreparedSearch(
        TrainingData(training[:size], guidance=Guidance(texts.prompts, texts.model_answers, texts.guides)),
        PRESETS[preset],
        seed=seed,
    )
    rubric, seconds = anneal(prepared, PRESETS[preset], seed=seed).rubric, process_time() - start
    scorer, readings = Scorer(rubric), [try_reading(example.response, example.language) for example in held_out]
    outcome = FitResult([scorer.score_reading(each).score for each in readings], seconds, len(list(rubric.rules())))
    if size or preset != "best":
        return outcome
    model = prepared.second_opinion()
    opinions = [model.on(reading) if isinstance(reading, Reading) else None for reading in readings]
    pairs = list(zip(opinions, outcome.scores, strict=True))
    return outcome._replace(
        doubts=[opinion.doubt(score) if opinion else 1 for opinion, score in pairs],
        disputed=[not opinion or opinion.score != score for opinion, score in pairs],
    )


METHODS: dict[str, Callable[[Examples, Examples, ItemRows, int], FitResult]] = {
    "char-forest": partial(_baseline, Forest),
    "word-forest": partial(_baseline, partial(Forest, grams="word")),
    "distilbert": partial(_baseline, DistilBert),
    "paper": partial(_rubric, preset="paper"),
    "best": partial(_rubric, preset="best"),
    **{f"best-{size}": partial(_rubric, preset="best", size=size) for size in (100, 300, 1000)},
}


def fit_method(
    name: str, examples: list[Example], texts: ItemRows, seed: int, method: str, cache: Path | None
) -> tuple[list[Score], FitResult]:
    """The held-out human scores, and the method's outcome. `name` tells the item's files in the cache from others."""
    training, held_out = split(examples, seed)
    file = cache / f"{name}-{seed}-{method}.json" if cache else None
    if file and file.exists():
        outcome = FitResult(**json.loads(file.read_text()))
    else:
        outcome = METHODS[method](training, held_out, texts, seed)
        if file:
            file.write_text(json.dumps(outcome._asdict()))
    return [example.score for example in held_out], outcome


def after_review(human: Sequence[Score], outcome: FitResult, share: float) -> float:
    """Accuracy once the least certain responses have their human score."""
    is_right = np.array([ours == theirs for ours, theirs in zip(outcome.scores, human, strict=True)])
    is_right[np.argsort(-np.array(outcome.doubts), kind="stable")[: int(share * len(human))]] = True
    return float(is_right.mean())
