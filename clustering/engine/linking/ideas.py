"""Groups prose by its ideas: two answers belong together if each has a sentence for all that the other says.

One vector for a whole long answer would mostly tell its topic, which all the answers to an item share.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii
from numpy.typing import NDArray

from scoring.engine.sentence_model.model import Embed, Vectors, in_batches, sentences

LEAST_MATCH = 0.62
MOST_CHARACTERS = 600_000
"""They take a minute or two. The texts that come later stay on their own."""
_MOST_TEXTS = 5000
_FEW_SENTENCES = 20
"""The mean of an item's sentences is its topic, and is taken off each. That of so few counts only by half."""
_MANY_TEXTS = 200
_LONG = 80
"""Characters on average. Among many answers so long, one that is vague matches others by chance."""
_NEIGHBOURS = 10
_CROWDING = 0.5
"""The share of a pair's usual match with their nearest neighbours that is taken off, beyond what all texts have."""
_UNEQUAL_LENGTH = 0.15
_LEAST_LENGTH = 10
_REFUND = 0.073
"""It is given back to all pairs, so that about as many pass `LEAST_MATCH` as without the deductions."""
_LABEL = regex.compile(r"(?<![\p{Latin}\d°º'’])(?:[B-DF-H]|(?<=[\p{L},] ?)A)(?![\p{Latin}\d'’])")
"""The B of "shape B". Other capitals, and an A that starts a sentence, are words in some language."""


class Match(NamedTuple):
    leader: int
    """The place of the first text of its group."""
    strength: float
    """How well it matches the earlier text of its group that it is least like."""


def group_by_ideas(
    texts: Sequence[str], keys: Sequence[Hashable], embed: Embed, tick: Callable[[], None]
) -> list[Match] | None:
    """Each text joins a group with its key if it matches every text in it, so that meaning cannot drift along a chain.

    None without a sentence model.
    """
    affordable = sum(total <= MOST_CHARACTERS for total in accumulate(map(len, texts[:_MOST_TEXTS])))
    ideas = [sentences(text) or [text] for text in texts[:affordable]]
    vectors = in_batches(embed, list(chain.from_iterable(ideas)), tick)
    if vectors is None:
        return None
    vectors = vectors - vectors.sum(axis=0) / (len(vectors) + _FEW_SENTENCES)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    by_text = np.split(vectors, np.cumsum([len(of_text) for of_text in ideas])[:-1])
    by_key = defaultdict(list)
    for place in range(affordable):
        by_key[keys[place]].append(place)
    matches = [Match(place, 1) for place in range(len(texts))]
    is_wary = affordable >= _MANY_TEXTS and sum(map(len, texts[:affordable])) >= _LONG * affordable
    for places in by_key.values():
        alike = _Ideas([ideas[place] for place in places], np.vstack([by_text[place] for place in places]))
        if is_wary:
            alike.discount_chance(tick)
        for place, (leader, strength) in zip(places, _grouped(alike, len(places), tick), strict=True):
            matches[place] = Match(places[leader], strength)
    return matches


class _Ideas:
    """The sentences of some texts, with a vector for each."""

    def __init__(self, ideas: Sequence[Sequence[str]], vectors: Vectors) -> None:
        self._vectors = vectors
        self._starts = np.cumsum([0, *map(len, ideas)])
        lengths = [np.array([len(sentence) + 1 for sentence in of_text]) for of_text in ideas]
        self._shares = np.concatenate([of_text / of_text.sum() for of_text in lengths])
        self._labels = [set(_LABEL.findall("\n".join(of_text))) for of_text in ideas]
        # In Latin letters, a text has much the same length in every script.
        self._lengths = np.log([sum(len(anyascii(text)) for text in of_text) + _LEAST_LENGTH for of_text in ideas])
        self._crowding: NDArray[np.float64] | None = None

    def discount_chance(self, tick: Callable[[], None]) -> None:
        """From now on, a match counts for less if the texts differ in length, or match many others nearly as well."""
        count = len(self._lengths)
        if count <= _NEIGHBOURS:
            return
        nearest = np.zeros((count, _NEIGHBOURS))
        for place in range(1, count):
            tick()
            matches = self.matches_before(place)
            nearest[place, : min(place, _NEIGHBOURS)] = np.sort(matches)[-_NEIGHBOURS:]
            weakest = (np.arange(place), nearest[:place].argmin(axis=1))
            nearest[weakest] = np.maximum(nearest[weakest], matches)
        self._crowding = nearest.mean(axis=1) - nearest.mean()

    def matches_before(self, place: int) -> NDArray[np.float64]:
        """For each earlier text, how much of it this one says or how much of this one it says, whichever is less."""
        start, end = self._starts[place : place + 2]
        earlier = self._starts[:place]
        cosines = self._vectors[start:end] @ self._vectors[:start].T
        said_there = self._shares[start:end] @ np.maximum.reduceat(cosines, earlier, axis=1)
        said_here = np.add.reduceat(cosines.max(axis=0) * self._shares[:start], earlier)
        matches: NDArray[np.float64] = np.minimum(said_here, said_there)
        if self._crowding is not None:
            matches -= _CROWDING * (self._crowding[:place] + self._crowding[place]) / 2
            matches -= _UNEQUAL_LENGTH * np.abs(self._lengths[:place] - self._lengths[place])
            matches = np.minimum(matches + _REFUND, 1)
        if labels := self._labels[place]:  # To the model, "shape A" is much like "shape B".
            matches[[bool(others) and others != labels for others in self._labels[:place]]] = 0
        return matches


def _grouped(ideas: _Ideas, count: int, tick: Callable[[], None]) -> list[Match]:
    grouped = [Match(0, 1)]
    leaders = np.zeros(count, np.intp)
    for place in range(1, count):
        tick()
        weakest = np.where(leaders[:place] == np.arange(place), 1.0, 0.0)
        np.minimum.at(weakest, leaders[:place], ideas.matches_before(place))
        best = int(weakest.argmax())
        grouped.append(Match(best, float(weakest[best])) if weakest[best] >= LEAST_MATCH else Match(place, 1))
        leaders[place] = grouped[-1].leader
    return grouped
