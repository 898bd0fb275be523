"""A statistical model of an item's scores. It never scores: it only says where a rubric may be wrong."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from scoring.engine.reading.reader import Reading

_SHRINKAGE = 20.0
"""The regression's C."""
_MOST_FEATURES = 12_000
_PIECE = 4


class Opinion(NamedTuple):
    chances: dict[int, float]
    """Of each score that the model has seen."""

    @property
    def score(self) -> int:
        return max(self.chances, key=self.chances.__getitem__)

    def doubt(self, rubric_score: int | None) -> float:
        """The chance that a person would give another score than the rubric's."""
        return 1.0 if rubric_score is None else 1 - self.chances.get(rubric_score, 0.0)


class SecondOpinion(BaseModel):
    """A logistic regression on words, pairs, math and pieces of words. It is stored as plain JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    scores: tuple[int, ...]
    languages: tuple[str, ...]
    """Those that it was fitted on. It has nothing to say of any other."""
    intercepts: tuple[float, ...]
    features: dict[str, tuple[float, ...]]
    """Each feature's rarity, then its weight for each score."""

    @model_validator(mode="after")
    def _has_a_weight_for_each_score(self) -> Self:
        lengths = {len(self.intercepts), *(len(row) - 1 for row in self.features.values())}
        if not self.scores or lengths != {len(self.scores)}:
            raise ValueError("it must have a weight for each score")
        return self

    def on(self, reading: Reading) -> Opinion:
        rows = np.array([self.features[name] for name in _features(reading) if name in self.features])
        sums = np.array(self.intercepts)
        if len(rows):
            sums += rows[:, 0] @ rows[:, 1:] / (np.linalg.norm(rows[:, 0]) or 1)
        odds = np.exp(sums - sums.max())
        return Opinion(dict(zip(self.scores, (odds / odds.sum()).round(4).tolist(), strict=True)))

    def without(self, readings: Iterable[Reading], *, others: Iterable[Reading]) -> Self:
        """Drops the features that those readings have and none of the others has. It reads no more than it must."""
        dropped = {name for reading in readings for name in _all_features(reading) if name in self.features}
        for reading in takewhile(lambda _: dropped, others):
            dropped.difference_update(_all_features(reading))
        kept = {name: row for name, row in self.features.items() if name not in dropped}
        return self.model_copy(update={"features": kept})

    def speaks(self, language: str) -> bool:
        return language.partition("-")[0] in self.languages


def fit_second_opinion(readings: Sequence[Reading], scores: Sequence[int], languages: Sequence[str]) -> SecondOpinion:
    """Needs at least two different scores."""
    from scipy.sparse import csr_array  # Only fitting needs these, and they are slow to load.
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize
    from threadpoolctl import threadpool_limits

    counts = Counter(name for reading in readings for name in _features(reading))
    common = [(name, count) for name, count in counts.most_common(_MOST_FEATURES) if count > 1] or [("", 1)]
    numbers = {name: number for number, (name, _) in enumerate(common)}
    rarities = np.array([round(1 + math.log(len(readings) / count), 3) for _, count in common])
    rows = [np.array([numbers[name] for name in _features(each) if name in numbers], np.int32) for each in readings]
    places, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)], dtype=np.int32)
    table = normalize(csr_array((rarities[places], places, starts), shape=(len(rows), len(common))))
    with threadpool_limits(1):  # More threads would only spin.
        model = LogisticRegression(C=_SHRINKAGE, tol=1e-4, max_iter=1000).fit(table, scores)
    weights, intercepts = model.coef_, model.intercept_
    if len(model.classes_) == 2:  # Then scikit-learn gives the second score's odds against the first alone.
        weights, intercepts = np.vstack([0 * weights, weights]), np.hstack([0, intercepts])
    return SecondOpinion(
        scores=model.classes_.tolist(),
        languages=tuple(sorted({language.partition("-")[0] for language in languages})),
        intercepts=intercepts.round(3).tolist(),
        features=dict(zip(numbers, np.column_stack([rarities, weights.T.round(3)]).tolist(), strict=True)),
    )


def _features(reading: Reading) -> dict[str, None]:
    """Each once, in a fixed order."""
    return dict.fromkeys(_all_features(reading))


def _all_features(reading: Reading) -> Iterator[str]:
    terms = ["^", *(lexeme.term for lexeme in reading.lexemes if lexeme.term), "$"]
    yield from terms
    yield from map(" ".join, pairwise(terms))
    yield from map(" ".join, zip(terms, terms[1:], terms[2:], strict=False))
    for word in (f"<{lexeme.word}>" for lexeme in reading.lexemes if lexeme.is_word):
        yield from (f"~{word[at : at + _PIECE]}" for at in range(len(word) - _PIECE + 1))
    yield from (f"={node.key}" for _, stretch in reading.stretches for node in stretch.nodes)
    yield from (f"#{step}" for step in range(int(2 * math.log2(len(terms)))))
