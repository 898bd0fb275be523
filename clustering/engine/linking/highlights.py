"""Links highlights through their aligned stimuli."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
import scipy  # It loads `scipy.optimize`, which is large, on first use.
from numpy.typing import NDArray

from clustering.engine.kinds import LinkReason
from clustering.engine.linking.landmarks import Floats
from clustering.engine.linking.places import Marks, log_odds
from clustering.engine.linking.stimuli import landmarked_stimulus
from clustering.engine.linking.units import Attachment, Link, Unit, by_language, neighbours

MOST_PAIRED = 200
"""The largest clusters of each language."""
_LEAST_ODDS = -4.5
"""Low, because a highlight that no other wants, at about the right place, is seldom there by chance."""
_ROUNDS = 3
_COMMON, _MOST_BONUS = 3, 2
_SMALLER_BY = 5
_Pairwise = dict[tuple[str, str], Floats]
_Group = dict[str, int]
"""For each language in it, a place among that language's highlights."""


def link_highlights(
    units: Sequence[Unit], places: Sequence[int], stimuli: Mapping[str, str], tick: Callable[[], None]
) -> list[Link]:
    """A link has one cluster of each language at most, and then that cluster's small variants."""
    hosts = _hosts(units, places)
    grouped = by_language(units, [place for place in places if place not in hosts])
    paired = {language: own[:MOST_PAIRED] for language, own in sorted(grouped.items())}
    marks = {
        language: Marks(landmarked_stimulus(stimuli[language], language), [units[place].form.spans for place in own])
        for language, own in paired.items()
    }
    odds: _Pairwise = {}
    for one, other in combinations(marks, 2):
        tick()
        odds[one, other] = log_odds(marks[one], marks[other])
        odds[other, one] = odds[one, other].T
    sizes = {language: np.array([units[place].size for place in own]) for language, own in paired.items()}
    gains = {(one, other): own + _prior(sizes[one], sizes[other]) - _LEAST_ODDS for (one, other), own in odds.items()}
    # The common highlights are paired first, so that stray ones cannot lead them apart.
    common = {language: int((own >= _COMMON).sum()) for language, own in sizes.items()}
    groups = _paired(_paired([], common, gains), {language: len(own) for language, own in sizes.items()}, gains)
    links = [[_tie(paired[language][at], language, group, odds) for language, at in group.items()] for group in groups]
    links += [[Attachment(place, LinkReason.PLACE, 1)] for own in grouped.values() for place in own[MOST_PAIRED:]]
    homes = {tie.unit: link for link in links for tie in link}
    for place, (host, distance) in hosts.items():
        homes[host].append(Attachment(place, LinkReason.VARIANT, 1 - distance))
    return links


def _prior(sizes: NDArray[np.int64], others: NDArray[np.int64]) -> Floats:
    """A common highlight mostly has a partner, and seldom a stray one, however well their places fit."""
    mismatch = np.abs(np.log(sizes / sizes[0])[:, None] - np.log(others / others[0]))
    return np.asarray(np.minimum(np.log(np.minimum.outer(sizes, others)), _MOST_BONUS) - mismatch)


def _hosts(units: Sequence[Unit], places: Sequence[int]) -> dict[int, tuple[int, float]]:
    """For the clusters that are a few slips of a much larger one. Left alone, they would compete with it."""
    hosts: dict[int, tuple[int, float]] = {}
    for place, near in neighbours(units, places).items():
        own = units[place]
        for other, distance in near:
            is_larger = units[other].size >= _SMALLER_BY * own.size
            if is_larger and other not in hosts and units[other].form.guard == own.form.guard:
                hosts[place] = (other, distance)
                break
    return hosts


def _paired(groups: list[_Group], counts: dict[str, int], gains: _Pairwise) -> list[_Group]:
    """Each language in turn is taken out, and its first `counts` highlights are paired afresh with the rest."""
    for language in sorted(counts, key=lambda each: -counts[each]) * _ROUNDS:
        groups = [rest for group in groups if (rest := {own: at for own, at in group.items() if own != language})]
        left = set(range(counts[language]))
        if groups and left:
            means = [np.mean([gains[other, language][at] for other, at in group.items()], axis=0) for group in groups]
            worth = np.array(means)[:, : len(left)].clip(0) * np.sqrt([len(group) for group in groups])[:, None]
            for row, column in zip(*scipy.optimize.linear_sum_assignment(worth, maximize=True), strict=True):
                if worth[row, column]:
                    groups[row][language] = int(column)
                    left.remove(column)
        groups += [{language: at} for at in sorted(left)]
    return groups


def _tie(unit: int, language: str, group: _Group, odds: _Pairwise) -> Attachment:
    others = [odds[other, language][at, group[language]] for other, at in group.items() if other != language]
    return Attachment(unit, LinkReason.PLACE, float(scipy.special.expit(np.mean(others))) if others else 1)
