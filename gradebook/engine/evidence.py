"""Takes the rest of a test as evidence on one item, as Sukkarieh, von Davier and Yamamoto (2012) propose.

Students who give a right answer tend to do well on the other items. So an answer without credit whose students are as
strong as those with credit may be right, and one with credit whose students are as weak as those without may be wrong.
Some wrong answers do draw stronger students than others. An answer is therefore not tested against the others with its
score, but against the point halfway between the two kinds of student.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import scipy  # It loads `scipy.stats`, which is slow, on first use.
from numpy.typing import NDArray

from gradebook.engine.item_statistics import Numbers

FALSE_DISCOVERY_RATE = 0.1
FEWEST_OTHER_ITEMS = 3
FEWEST_IN_A_GROUP = 5
NO_CLUSTER = -1
_TOLERANCE_LEVEL = 0.05
_LARGEST_TOLERANCE = 0.5
Mask = NDArray[np.bool_]


class OddCluster(NamedTuple):
    """The responses of one cluster that have one score, with how their students did on the other items."""

    item: int
    """Its column in the matrix."""
    cluster: int
    share: float
    """Their score, on a scale from 0 to 1."""
    students: int
    strength: float
    opposite_strength: float
    """Of the students with credit if these have none, and else of those without."""
    chance: float


class ToleranceProposal(NamedTuple):
    """A rescue tolerance, with how the students whom it would rescue did on the other items."""

    tolerance: float
    rescued: int
    strength: float
    credited_strength: float


class _Sums(NamedTuple):
    """All that a t-test needs of a sample, so that testing a cluster need not go through the other students."""

    size: int
    total: float
    squares: float

    @staticmethod
    def of(values: Numbers) -> "_Sums":
        return _Sums(len(values), float(values.sum()), float(values @ values))

    @property
    def mean(self) -> float:
        return self.total / self.size

    def without(self, part: "_Sums") -> "_Sums":
        return _Sums(self.size - part.size, self.total - part.total, self.squares - part.squares)


def strengths_beside(shares: Numbers, item: int) -> Numbers:
    """Gives each student's mean share of the points on the other items, or NaN if they have too few scores there.

    Each score is measured from its item's mean, so that lacking a hard item makes nobody look strong.
    """
    others = np.delete(shares, item, axis=1)
    others = others[:, ~np.isnan(others).all(axis=0)]
    if others.shape[1] < FEWEST_OTHER_ITEMS:
        return np.full(len(shares), np.nan)
    means = np.nanmean(others, axis=0)
    counts = (~np.isnan(others)).sum(axis=1)
    strengths = means.mean() + np.nansum(others - means, axis=1) / np.maximum(counts, 1)
    # Rounded, so that students with equal totals tie.
    return np.where(counts >= FEWEST_OTHER_ITEMS, strengths.clip(0, 1).round(9), np.nan)


def odd_clusters(shares: Numbers, clusters: NDArray[np.int64]) -> list[OddCluster]:
    """Finds the clusters whose students belie their score, the surest first. Both matrices are students by items.

    Benjamini and Hochberg's procedure holds the expected share of false findings, over the whole test, to the rate.
    Most clusters lie far on their own side of the midpoint. They are set aside first, and the other chances doubled
    to make up for it, which keeps each test valid and spares the procedure many hopeless ones.
    """
    tested = [found for item in range(shares.shape[1]) for found in _tested_clusters(shares, clusters, item)]
    past = sorted((found for found in tested if found.chance < 0.5), key=lambda found: found.chance)
    if not past:
        return []
    rates = np.atleast_1d(scipy.stats.false_discovery_control([2 * found.chance for found in past]))
    return [found for found, rate in zip(past, rates, strict=True) if rate <= FALSE_DISCOVERY_RATE]


def _tested_clusters(all_shares: Numbers, all_clusters: NDArray[np.int64], item: int) -> Iterator[OddCluster]:
    strengths = strengths_beside(all_shares, item)
    is_known = ~np.isnan(strengths) & ~np.isnan(all_shares[:, item])
    strengths = strengths[is_known]
    shares = all_shares[is_known, item]
    clusters = all_clusters[is_known, item]
    ranks = _normal_ranks(strengths)
    for share in np.unique(shares):
        has_share = shares == share
        opposite = shares > 0 if share == 0 else shares == 0
        if opposite.sum() < FEWEST_IN_A_GROUP:
            continue
        towards_opposite = ranks if share == 0 else -ranks
        alike = _Sums.of(towards_opposite[has_share])
        unlike = _Sums.of(towards_opposite[opposite])
        opposite_strength = float(strengths[opposite].mean())
        in_order = np.flatnonzero(has_share)[np.argsort(clusters[has_share])]
        numbers, starts = np.unique(clusters[in_order], return_index=True)
        for number, members in zip(numbers.tolist(), np.split(in_order, starts[1:]), strict=True):
            if len(members) >= FEWEST_IN_A_GROUP and number != NO_CLUSTER:
                group = _Sums.of(towards_opposite[members])
                chance = _chance_of_passing(group, alike.without(group), unlike)
                strength = float(strengths[members].mean())
                yield OddCluster(item, number, float(share), group.size, strength, opposite_strength, chance)


def _normal_ranks(strengths: Numbers) -> Numbers:
    """Totals on an easy test are skewed, and a t-test of a few of them would find too much."""
    return np.asarray(
        scipy.stats.norm.ppf((scipy.stats.rankdata(strengths) - 0.5) / max(len(strengths), 1)), dtype=np.float64
    )


def _chance_of_passing(group: _Sums, peers: _Sums, opposite: _Sums) -> float:
    """A one-sided t-test that the group is above the midpoint of its peers and the opposite kind, and above its peers.

    With too few peers to go by, it must be above the opposite kind.
    """
    samples = [sums for sums in (group, peers, opposite) if sums.size]
    freedom = sum(sums.size - 1 for sums in samples)
    variance = sum(sums.squares - sums.total * sums.mean for sums in samples) / freedom
    if variance < 1e-9:
        return 1.0

    def chance_above(*references: _Sums) -> float:
        gap = group.mean - fmean(sums.mean for sums in references)
        spread = 1 / group.size + sum(1 / sums.size for sums in references) / len(references) ** 2
        return float(scipy.special.stdtr(freedom, -gap / math.sqrt(variance * spread)))

    if peers.size < FEWEST_IN_A_GROUP:
        return chance_above(opposite)
    return max(chance_above(peers, opposite), chance_above(peers))


def propose_tolerance(
    deltas: Sequence[float], failing: Sequence[float], credited: Sequence[float]
) -> ToleranceProposal | None:
    """Gives the tolerance that best parts strong students from weak, if those whom it rescues are surely strong.

    `deltas` and `failing` are the least tolerance that would rescue each failing response, and its student's strength.
    `credited` are the strengths of the students who have credit without any rescue.
    """
    strengths = np.array([*failing, *credited])
    distances = np.array([*deltas, *[-1.0] * len(credited)])
    has_credit = distances < 0
    ranks = _normal_ranks(strengths)
    cuts = [
        cut
        for cut in sorted({math.ceil(round(100 * delta, 6)) / 100 for delta in deltas if delta <= _LARGEST_TOLERANCE})
        if min((distances > cut).sum(), (~has_credit & (distances <= cut)).sum(), len(credited)) >= FEWEST_IN_A_GROUP
    ]
    if not cuts:
        return None
    best = max(cuts, key=lambda cut: _separation(ranks, distances <= cut))
    rescued = ~has_credit & (distances <= best)
    if (
        _chance_of_passing(*(_Sums.of(ranks[mask]) for mask in (rescued, distances > best, has_credit)))
        > _TOLERANCE_LEVEL
    ):
        return None
    means = (float(strengths[rescued].mean()), float(strengths[has_credit].mean()))
    return ToleranceProposal(best, int(rescued.sum()), *means)


def _separation(ranks: Numbers, is_right: Mask) -> float:
    """It rises with the correlation between being marked right and being strong."""
    return float((ranks[is_right].mean() - ranks[~is_right].mean()) * is_right.std())
