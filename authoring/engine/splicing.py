"""Makes up responses, as bits alone, by joining the start of one real response to the end of another."""

from collections.abc import Sequence

import numpy as np

from authoring.engine.candidates import Pool, Sighting
from authoring.engine.terrain import Truths
from scoring.engine.rubric import MinWordsRule

_SLIP = 0.12
"""How far the second cut may lie from the first, as a share of the length, so that splices vary in length."""


def splice(pool: Pool, sightings: Sequence[Sighting], scores: Sequence[int], count: int, seed: int) -> Truths:
    """At [candidate, splice]. Both halves have the same score, which keeps a splice like something a student wrote."""
    random, by_score = np.random.default_rng(seed), np.array(scores)
    firsts = np.resize(random.permutation(len(sightings)), count)
    seconds = np.zeros(count, np.intp)
    for score in np.unique(by_score):
        alike = by_score[firsts] == score
        seconds[alike] = random.choice(np.flatnonzero(by_score == score), np.count_nonzero(alike))
    ends = random.uniform(0.1, 0.9, count)
    starts = np.clip(ends + random.uniform(-_SLIP, _SLIP, count), 0, 1)
    present = np.zeros((count, len(pool.rules)), np.bool_)
    for row, first, second, end, start in zip(present, firsts.tolist(), seconds.tolist(), ends, starts, strict=True):
        head, tail = sightings[first], sightings[second]
        row[head.rules[head.first_ends <= end]] = row[tail.rules[tail.last_starts >= start]] = True
    words = np.array([sighting.words for sighting in sightings])
    lengths = words[firsts] * ends + words[seconds] * (1 - starts)
    for number, rule in enumerate(pool.rules):
        if isinstance(rule, MinWordsRule):
            present[:, number] = lengths.round() >= rule.min_words
    return np.ascontiguousarray(present.T)
