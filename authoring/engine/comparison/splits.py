"""The paper's protocol: stratified splits, on each of which every method learns afresh."""

from collections.abc import Sequence

import numpy as np

from authoring.engine.learning.examples import Example, Guidance
from authoring.engine.learning.settings import PRESETS
from scoring.engine.points import Score
from scoring.engine.scorer import Scorer

TESTED_SHARE = 0.25
METHODS = {
    "best": "Learned (best)",
    "paper": "Learned (paper)",
    "char": "Character forest",
    "word": "Word forest",
}


def stratified_split(scores: Sequence[Score], seed: int, number: int) -> tuple[list[int], list[int]]:
    """The places to train on, and those to test on. A score that only one response has stays in training."""
    random, by_place = np.random.default_rng([seed, number]), np.array(scores)
    tested: set[int] = set()
    for score in np.unique(by_place):
        alike = random.permutation(np.flatnonzero(by_place == score))
        tested.update(alike[: int(len(alike) * TESTED_SHARE + 0.5)].tolist())
    return [at for at in range(len(scores)) if at not in tested], sorted(tested)


def learn_and_score(
    method: str,
    training: Sequence[Example],
    tested: Sequence[Example],
    *,
    min_score: Score,
    seed: int,
    guidance: Guidance | None = None,
) -> list[Score | None]:
    """On one thread, from total scores alone."""
    # These load numba and scikit-learn, which the web server never needs.
    from authoring.engine.comparison.forest import Forest, normalised
    from authoring.engine.learner import learn

    if method in PRESETS:
        rubric = learn(training, PRESETS[method], seed=seed, min_score=min_score, guidance=guidance, threads=1).rubric
        return [result.score for result in Scorer(rubric).score_many((own.response, own.language) for own in tested)]
    try:
        forest = Forest(normalised(training), [example.score for example in training], seed, grams=method)
    except ValueError:  # No n-gram is in 5 to 95% of the responses, so there is nothing to score by.
        return [None] * len(tested)
    return list(forest.predict(normalised(tested)))
