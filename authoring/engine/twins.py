"""Keeps one idea from standing in two groups of one evidence.

Annealing does that to make a strong sign count double towards "at least k", which reads as a mistake.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from authoring.engine._loop import objective_of
from authoring.engine.terrain import Layout, Terrain, Truths

_ALIKE = 0.9
"""Two rules are one idea, such as `1.5` and the value 1.5, if this share of the responses with either has both."""

Place = tuple[int, int, int, int]
"""Trait, evidence, group and slot."""


def without_twins(layout: Layout, terrain: Terrain, strictness: float, present: Truths) -> Layout:
    """Mends each pair in the way that costs the objective least. `present` is on real responses. Locked rules stay."""
    while options := [each for pair in twins(layout, terrain, present) for each in _mended(layout, terrain, *pair)]:
        layout = max(options, key=lambda option: objective_of(terrain, option, strictness))
    return layout


def twins(layout: Layout, terrain: Terrain, present: Truths) -> Iterator[tuple[Place, Place]]:
    """Where evidence needs all its groups nothing counts double, and only the very same rule is a twin."""
    for trait, evidence in np.argwhere(layout.sizes.any(axis=2) & terrain.is_open.any(axis=2)).tolist():
        sizes = layout.sizes[trait, evidence]
        counts = 0 < layout.needed[trait, evidence] < np.count_nonzero(sizes)
        places = [(trait, evidence, group, slot) for group, size in enumerate(sizes) for slot in range(size)]
        for one, other in combinations(places, 2):
            if one[2] != other[2]:
                first, second = layout.members[one], layout.members[other]
                both, either = present[first] & present[second], present[first] | present[second]
                if first == second or (counts and both.sum() > _ALIKE * either.sum()):
                    yield one, other


def _mended(layout: Layout, terrain: Terrain, one: Place, other: Place) -> Iterator[Layout]:
    """Each has a rule fewer, so mending ends."""
    free = [place for place in (one, other) if place[3] >= terrain.locked[place[:3]]]
    for place in free:
        yield from _without(layout, terrain, [place])
    # Of two groups needed, the twin is enough alone. So as evidence of its own it gives the same scores.
    if len(free) == 2:
        for smaller in _without(layout, terrain, free):
            yield from _with_alternative(smaller, terrain, one[:2], int(layout.members[one]))


def _without(layout: Layout, terrain: Terrain, places: list[Place]) -> Iterator[Layout]:
    """With the evidence needing as many groups as before, and one fewer."""
    smaller, at = layout.copy(), places[0][:2]
    for place in places:
        group = place[:3]
        smaller.sizes[group] -= 1
        smaller.members[place] = smaller.members[group][smaller.sizes[group]]
    yield smaller
    if terrain.may_count[at] and layout.needed[at] > 1:
        easier = smaller.copy()
        easier.needed[at] -= 1
        yield easier


def _with_alternative(layout: Layout, terrain: Terrain, at: tuple[int, int], rule: int) -> Iterator[Layout]:
    """With the rule enough by itself, on the same side: in empty evidence, or in one that has a single group."""
    trait, evidence = at
    is_negative = evidence >= terrain.positives
    for home in range(terrain.positives, layout.sizes.shape[1]) if is_negative else range(terrain.positives):
        sizes = layout.sizes[trait, home]
        group = int(sizes.argmax())
        if np.count_nonzero(sizes) <= 1 and sizes[group] < layout.members.shape[3]:
            wider = layout.copy()
            wider.members[trait, home, group, sizes[group]] = rule
            wider.sizes[trait, home, group] += 1
            yield wider
