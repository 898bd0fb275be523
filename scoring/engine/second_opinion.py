"""A statistical model of an item's scores. It never scores: it only says where a rubric may be wrong."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, takewhile
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, model_validator

from scoring.engine.points import Points, Score
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.denials import find_denials
from scoring.engine.sentence_model.model import Embed, Vectors, no_model, suits_the_model

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SHRINKAGE = 12.0
"""The regression's C."""
_MOST_FEATURES = 20_000
_LEAST_BEARING = 0.5
_NEAR = 4
_PIECE = 4
_SHRINKAGE_OF_MEANING = 8.0
_SHARE_OF_MEANING = 0.4
_PROBE = "The ice melts because the room is warm."
_SAME_MODEL = 0.95
"""The least cosine between two vectors of the probe. Two files of one model differ a little."""
_SYMBOL = regex.compile(r"[\p{L}\p{N}\p{Sm}]")


class Opinion(NamedTuple):
    chances: dict[Score, float]
    """Of each score that the model has seen."""

    @property
    def score(self) -> Score:
        return max(self.chances, key=self.chances.__getitem__)

    def doubt(self, rubric_score: Score | None) -> float:
        """The chance that a person would give another score than the rubric's."""
        return 1.0 if rubric_score is None else 1 - self.chances.get(rubric_score, 0.0)


class MeaningRegression(BaseModel):
    """A logistic regression on the sentence model's vectors. It holds no response's text or vector."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    probe: tuple[float, ...]
    """The vector of a fixed sentence, by which the sentence model is known again."""
    intercepts: tuple[float, ...]
    weights: tuple[tuple[float, ...], ...]
    """A row for each score."""

    @model_validator(mode="after")
    def _has_whole_rows(self) -> Self:
        if [len(row) for row in self.weights] != [len(self.probe)] * len(self.intercepts):
            raise ValueError("it must have a weight for each score")
        return self


class SecondOpinion(BaseModel):
    """A logistic regression on words, pairs, denials, math and pieces of words. It is stored as plain JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    scores: tuple[Points, ...]
    languages: tuple[str, ...]
    """Those that it was fitted on. It has nothing to say of any other."""
    intercepts: tuple[float, ...]
    features: dict[str, tuple[float, ...]]
    """Each feature's size, which is greater if it is rare or bears on the score, and then its weight for each score."""
    meaning: MeaningRegression | None = None
    """It has a say only where the sentence model that it was fitted with is at hand."""

    @model_validator(mode="after")
    def _has_a_weight_for_each_score(self) -> Self:
        lengths = {len(self.intercepts), *(len(row) - 1 for row in self.features.values())}
        if self.meaning:
            lengths.add(len(self.meaning.intercepts))
        if not self.scores or lengths != {len(self.scores)}:
            raise ValueError("it must have a weight for each score")
        return self

    def can_use(self, embed: Embed) -> bool:
        """Whether it was fitted with this sentence model."""
        if not self.meaning or (vectors := embed([_PROBE])) is None or vectors.shape[1] != len(self.meaning.probe):
            return False
        return bool(vectors[0] @ self.meaning.probe >= _SAME_MODEL)

    def on(self, reading: Reading, embed: Embed = no_model) -> Opinion:
        """With no sentence model, or another than it was fitted with, it goes by the wording alone."""
        rows = np.array([self.features[name] for name in _features(reading) if name in self.features])
        sums = np.array(self.intercepts)
        if len(rows):
            sums += rows[:, 0] @ rows[:, 1:] / (np.linalg.norm(rows[:, 0]) or 1)
        if self.meaning and self.can_use(embed) and (vectors := embed([reading.plain.text])) is not None:
            by_meaning = np.array(self.meaning.weights) @ vectors[0] + self.meaning.intercepts
            sums += _SHARE_OF_MEANING * (by_meaning - sums)
        odds = np.exp(sums - sums.max())
        return Opinion(dict(zip(self.scores, (odds / odds.sum()).round(4).tolist(), strict=True)))

    def without(self, readings: Iterable[Reading], *, others: Iterable[Reading]) -> Self:
        """Drops the features that those readings have and none of the others has. It reads no more than it must.

        Their part in the weights of meaning cannot be told from the rest, so those go too, until it is fitted again.
        """
        dropped = {name for reading in readings for name in _all_features(reading) if name in self.features}
        for reading in takewhile(lambda _: dropped, others):
            dropped.difference_update(_all_features(reading))
        kept = {name: row for name, row in self.features.items() if name not in dropped}
        return self.model_copy(update={"features": kept, "meaning": None})

    def speaks(self, language: str) -> bool:
        return language.partition("-")[0] in self.languages


def fit_second_opinion(
    readings: Sequence[Reading], scores: Sequence[Score], languages: Sequence[str], embed: Embed = no_model
) -> SecondOpinion:
    """Needs at least two different scores. The sentence model is used for prose."""
    from scipy.sparse import csr_array  # Only fitting needs these, and they are slow to load.
    from sklearn.preprocessing import normalize

    features = [_features(reading) for reading in readings]
    counts = Counter(chain.from_iterable(features))
    common = [(name, count) for name, count in counts.most_common(_MOST_FEATURES) if count > 1] or [("", 1)]
    numbers = {name: number for number, (name, _) in enumerate(common)}
    rows = [np.array([numbers[name] for name in names if name in numbers], np.int32) for names in features]
    places, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)], dtype=np.int32)
    table = csr_array((np.ones(len(places)), places, starts), shape=(len(rows), len(common)))
    scale = sorted(set(scores))
    steps = [np.array(scores) >= score for score in scale[1:]]
    rarities = np.array([1 + math.log(len(readings) / count) for _, count in common])
    sizes = (rarities * (_LEAST_BEARING + np.max([_bearing(table, step) for step in steps], axis=0))).round(3)
    table.data = sizes[places]
    weights, intercepts = _regression(normalize(table), steps, _SHRINKAGE)
    return SecondOpinion(
        scores=tuple(scale),
        languages=tuple(sorted({language.partition("-")[0] for language in languages})),
        intercepts=intercepts.round(3).tolist(),
        features=dict(zip(numbers, np.column_stack([sizes, weights.T.round(3)]).tolist(), strict=True)),
        meaning=_fit_meaning([reading.plain.text for reading in readings], steps, embed),
    )


def _fit_meaning(texts: Sequence[str], steps: Sequence[NDArray[np.bool_]], embed: Embed) -> MeaningRegression | None:
    is_suited = embed is not no_model and suits_the_model(_SYMBOL.findall("".join(dict.fromkeys(texts))))
    if not is_suited or (vectors := embed([_PROBE, *texts])) is None:
        return None
    # The answers to one item lie close together, so they are spread out around their mean.
    mean = vectors[1:].mean(axis=0)
    spread = float(np.linalg.norm(vectors[1:] - mean, axis=1).mean()) or 1
    weights, intercepts = _regression((vectors[1:] - mean) / spread, steps, _SHRINKAGE_OF_MEANING)
    weights /= spread
    return MeaningRegression(
        probe=vectors[0].astype(np.float64).round(3).tolist(),
        intercepts=(intercepts - weights @ mean).round(3).tolist(),
        weights=weights.round(3).tolist(),
    )


def _regression(
    table: "csr_array | Vectors", steps: Sequence[NDArray[np.bool_]], shrinkage: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The weights and the intercept of each score."""
    from sklearn.linear_model import LogisticRegression

    from scoring.engine.threads import one_thread

    # Each step of the scale has a regression, so a rare score learns from those beyond it too.
    with one_thread():  # More threads would only spin.
        models = [LogisticRegression(C=shrinkage, max_iter=1000).fit(table, step) for step in steps]
    weights = np.cumsum([np.zeros(table.shape[1]), *(model.coef_[0] for model in models)], axis=0)
    return weights, np.cumsum([0, *(model.intercept_[0] for model in models)])


def _bearing(table: "csr_array", reaches: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How much commoner each feature is on one side of a step than on the other, as a logarithm."""
    above, below = ((table.T @ side.astype(np.float64) + 1) / (side.sum() + 2) for side in (reaches, ~reaches))
    return np.asarray(np.abs(np.log(above / below)))


def _features(reading: Reading) -> dict[str, None]:
    """Each once, in a fixed order."""
    return dict.fromkeys(_all_features(reading))


def _all_features(reading: Reading) -> Iterator[str]:
    terms = ["^", *(lexeme.term for lexeme in reading.lexemes if lexeme.term), "$"]
    yield from terms
    yield from map(" ".join, pairwise(terms))
    yield from map(" ".join, zip(terms, terms[1:], terms[2:], strict=False))
    for gap in range(1, _NEAR + 1):
        yield from (f"+{min(pair)} {max(pair)}" for pair in zip(terms[1:], terms[1 + gap : -1], strict=False))
    yield from (f"!{reading.lexemes[at].term}" for at in find_denials(reading))
    for word in (f"<{lexeme.word}>" for lexeme in reading.lexemes if lexeme.is_word):
        yield from (f"~{word[at : at + _PIECE]}" for at in range(len(word) - _PIECE + 1))
    yield from (f"={node.key}" for _, stretch in reading.stretches for node in stretch.nodes)
    yield from (f"#{step}" for step in range(int(2 * math.log2(len(terms)))))
