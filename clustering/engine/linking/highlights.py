"""Links highlights through their aligned stimuli."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit

from clustering.engine.kinds import Ground
from clustering.engine.linking.landmarks import Floats
from clustering.engine.linking.places import Marks, log_odds
from clustering.engine.linking.stimuli import stimulus_of
from clustering.engine.linking.units import Link, Tie, Unit, by_language, neighbours

MOST_PAIRED = 200
"""The largest clusters of each language."""
_LEAST_ODDS = -4.5
"""Low, because a highlight that no other wants, at about the right place, is seldom there by chance."""
_ROUNDS = 3
_SMALLER_BY = 5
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
        language: Marks(stimulus_of(stimuli[language], language), [units[place].form.spans for place in own])
        for language, own in paired.items()
    }
    odds: dict[tuple[str, str], Floats] = {}
    for one, other in combinations(marks, 2):
        tick()
        odds[one, other] = log_odds(marks[one], marks[other])
        odds[other, one] = odds[one, other].T
    links = [
        [_tie(paired[language][at], language, group, odds) for language, at in group.items()]
        for group in _groups({language: len(own) for language, own in paired.items()}, odds)
    ]
    links += [[Tie(place, Ground.PLACE, 1)] for own in grouped.values() for place in own[MOST_PAIRED:]]
    homes = {tie.unit: link for link in links for tie in link}
    for place, (host, distance) in hosts.items():
        homes[host].append(Tie(place, Ground.VARIANT, 1 - distance))
    return links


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


def _groups(counts: dict[str, int], odds: dict[tuple[str, str], Floats]) -> list[_Group]:
    """Each language in turn is taken out, and paired afresh with what all the others agree on."""
    groups: list[_Group] = []
    for language in sorted(counts, key=lambda each: -counts[each]) * _ROUNDS:
        groups = [rest for group in groups if (rest := {own: at for own, at in group.items() if own != language})]
        left = set(range(counts[language]))
        if groups:
            means = [np.mean([odds[other, language][at] for other, at in group.items()], axis=0) for group in groups]
            gains = (np.array(means) - _LEAST_ODDS).clip(0) * np.sqrt([len(group) for group in groups])[:, None]
            for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
                if gains[row, column]:
                    groups[row][language] = int(column)
                    left.remove(column)
        groups += [{language: at} for at in sorted(left)]
    return groups


def _tie(unit: int, language: str, group: _Group, odds: dict[tuple[str, str], Floats]) -> Tie:
    others = [odds[other, language][at, group[language]] for other, at in group.items() if other != language]
    return Tie(unit, Ground.PLACE, float(expit(np.mean(others))) if others else 1)
