"""Nearness by LCS: the vote of the rated clusters around a cluster, and an order that covers the uncertain ones."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.engine.lcs import distance_blocks, distances_among
from scoring.engine.points import Score, as_score

REACH = 0.4
"""The NDissimilarity past which a rated cluster says little about another."""
_VOTERS = 7
_SHARPNESS = 12.0
_OTHER_GUARD = 0.1
"""What is added to the distance of a neighbour with other math or negations."""
_MOST_RATED = 5000
_MOST_RANKED = 1000


class Representative(NamedTuple):
    """A cluster's representative."""

    spelling: str
    guard: str
    size: int


class Vote(NamedTuple):
    score: Score
    share: float
    """Of the neighbours' weight that is for this score."""
    distance: float
    """To the nearest neighbour with this score."""


def votes(
    points: Sequence[Representative], rated: Sequence[tuple[Representative, Score]], cores: int = 1
) -> list[Vote]:
    """For each point, the score of its nearest rated neighbours, the nearer weighing far more."""
    rated = sorted(rated, key=lambda entry: -entry[0].size)[:_MOST_RATED]
    scores = np.array([score for _, score in rated])
    guards = {guard: code for code, guard in enumerate({point.guard for point, _ in rated})}
    rated_guards = np.array([guards[point.guard] for point, _ in rated])
    blocks = distance_blocks([point.spelling for point in points], [point.spelling for point, _ in rated], 1, cores)
    own_guards = np.array([guards.get(point.guard, -1) for point in points])
    result: list[Vote] = []
    for block in blocks:
        has_other_guard = own_guards[len(result) : len(result) + len(block), None] != rated_guards
        voters, distances = lowest_of_rows(block + _OTHER_GUARD * has_other_guard, _VOTERS)
        given, weights = scores[voters], np.exp(-_SHARPNESS * distances)
        support = (weights[:, None, :] * (given[:, :, None] == given[:, None, :])).sum(axis=2)
        winners = np.arange(len(block)), support.argmax(axis=1)  # Of the voters for a score, the nearest is first.
        shares = support[winners] / weights.sum(axis=1)
        result += map(Vote, map(as_score, given[winners].tolist()), shares.tolist(), distances[winners].tolist())
    return result


def lowest_of_rows(matrix: NDArray[np.float64], count: int) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The columns and the values of each row's few lowest, as a stable sort would order them. It spoils the matrix."""
    rows, columns, values = np.arange(len(matrix)), [], []
    for _ in range(min(count, matrix.shape[1])):
        lowest = matrix.argmin(axis=1)
        columns.append(lowest)
        values.append(matrix[rows, lowest])
        matrix[rows, lowest] = np.inf
    return np.column_stack(columns), np.column_stack(values)


def rank(points: Sequence[Representative], doubts: Sequence[float]) -> list[int]:
    """The points' places, in the order in which rating them settles the most doubt.

    A rating settles its own cluster and, in part, those near it; each next pick counts only what is still open.
    Beyond the weightiest 1,000 the order is by weight alone.
    """
    weights = np.array([point.size * doubt for point, doubt in zip(points, doubts, strict=True)])
    order = [int(place) for place in np.argsort(-weights, kind="stable")]
    head, weights = order[:_MOST_RANKED], weights[order[:_MOST_RANKED]]
    if not head:
        return []
    spellings = [points[place].spelling for place in head]
    cover = np.clip(1 - distances_among(spellings, REACH * 1.5) / (REACH * 1.5), 0, 1)
    covered = np.zeros(len(head))
    queue = [(-float(gain), at) for at, gain in enumerate(cover @ weights)]
    heapq.heapify(queue)
    ranked = []
    while queue:
        _, at = heapq.heappop(queue)
        entry = (-float(np.maximum(cover[at] - covered, 0) @ weights), at)
        # Gains only shrink, so a pick that still leads once brought up to date is the best.
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            ranked.append(head[at])
            covered = np.maximum(covered, cover[at])
    return ranked + order[_MOST_RANKED:]
