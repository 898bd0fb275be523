"""Proportions with their intervals, and tests of each group against the others."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import scipy  # It loads `scipy.stats`, which is slow, on first use.

from scoring.engine.points import Score

ALPHA = 0.05
"""The chance of any false finding, over all of an item's tests."""
FEWEST = 30
"""Responses, for a group to be compared."""


class Proportion(NamedTuple):
    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / self.whole

    def effect_against(self, other: "Proportion") -> float:
        """Cohen's h."""
        return 2 * abs(math.asin(math.sqrt(self.value)) - math.asin(math.sqrt(other.value)))

    def __str__(self) -> str:
        return f"{self.value:.{1 if 0 < self.value < 0.095 else 0}%} ({self.part:,} of {self.whole:,})"


class Contrast(NamedTuple):
    group: str
    others: tuple[str, ...]
    p: float
    effect: float
    stands_out: bool
    """Whether the effect is large enough to matter."""
    test: str
    own: Proportion = Proportion(0, 1)
    rest: Proportion = Proportion(0, 1)

    @property
    def is_above(self) -> bool:
        return self.own.value > self.rest.value

    def on(self, shares: Mapping[str, Proportion]) -> "Contrast":
        """The same groups, on other figures."""
        return _of_shares(self.group, self.others, shares, lambda _own, _rest: True)


def share_contrasts(
    shares: Mapping[str, Proportion], matters: Callable[[Proportion, Proportion], bool]
) -> Iterator[Contrast]:
    return _peeled(list(shares), lambda group, others: _of_shares(group, others, shares, matters))


def _of_shares(
    group: str,
    others: tuple[str, ...],
    shares: Mapping[str, Proportion],
    matters: Callable[[Proportion, Proportion], bool],
) -> Contrast:
    own, rest = shares[group], Proportion(*map(sum, zip(*(shares[other] for other in others), strict=True)))
    urn = (own.whole + rest.whole, own.part + rest.part, own.whole)
    tail = (
        scipy.stats.hypergeom.sf(own.part - 1, *urn)
        if own.value > rest.value
        else scipy.stats.hypergeom.cdf(own.part, *urn)
    )
    p = min(2 * float(tail), 1)
    return Contrast(group, others, p, own.effect_against(rest), matters(own, rest), "Fisher's exact test", own, rest)


def distribution_contrasts(scores: Mapping[str, Counter[Score]], least_distance: float) -> Iterator[Contrast]:
    def contrast(group: str, others: tuple[str, ...]) -> Contrast:
        own, rest = scores[group], sum((scores[other] for other in others), Counter[Score]())
        points = sorted(own | rest)
        distance = sum(abs(own[point] / own.total() - rest[point] / rest.total()) for point in points) / 2
        p = scipy.stats.chi2_contingency([[side[point] for point in points] for side in (own, rest)]).pvalue
        return Contrast(group, others, float(p), distance, distance >= least_distance, "χ² test")

    return _peeled(list(scores), contrast)


def _peeled(groups: list[str], contrast: Callable[[str, tuple[str, ...]], Contrast]) -> Iterator[Contrast]:
    while len(groups) > 1:
        contrasts = [contrast(group, tuple(other for other in groups if other != group)) for group in groups]
        if len(groups) == 2:  # One test, told from the side of the group that has more.
            yield max(contrasts, key=lambda each: each.is_above)
            return
        oddest = min(contrasts, key=lambda each: (not each.stands_out, each.p, -each.effect))
        if not oddest.stands_out or oddest.p > ALPHA / len(groups):
            yield from contrasts
            return
        yield oddest
        groups = list(oddest.others)


def corrected(contrasts: Sequence[Contrast]) -> list[float | None]:
    """Each p by Holm's method, or None where that is above `ALPHA`."""
    adjusted: list[float | None] = [None] * len(contrasts)
    highest = 0.0
    for rank, at in enumerate(sorted(range(len(contrasts)), key=lambda at: contrasts[at].p)):
        highest = max(highest, contrasts[at].p * (len(contrasts) - rank))
        adjusted[at] = highest if highest <= ALPHA else None
    return adjusted


class SampledProportion(NamedTuple):
    hits: int
    tries: int

    @property
    def value(self) -> float | None:
        return self.hits / self.tries if self.tries else None

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's, at 95%. It is exact, so it holds for the few errors that an audit finds."""
        from scipy.special import betaincinv  # Slow to load, and one page needs it.

        misses = self.tries - self.hits
        low = betaincinv(self.hits, misses + 1, 0.025) if self.hits else 0
        high = betaincinv(self.hits + 1, misses, 0.975) if misses else 1
        return float(low), float(high)
