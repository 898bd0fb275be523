"""Takes out of a rubric the rules that earn nothing, and those that repeat an idea within one evidence."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from authoring.engine.learning._loop import objective_of
from authoring.engine.learning.search_space import Booleans, EncodedRubric, SearchSpace

_ROUNDING = 1e-12

_ALIKE = 0.9
"""Two rules are one idea, such as `1.5` and the value 1.5, if this share of the responses with either has both."""

Place = tuple[int, int, int, int]
"""Trait, evidence, group and slot."""


def pruned(encoded: EncodedRubric, space: SearchSpace, strictness: float) -> EncodedRubric:
    """Makes the best removal, again and again, until any other would lower the objective. Locked rules stay."""
    objective = objective_of(space, encoded, strictness)
    while options := [(objective_of(space, each, strictness), each) for each in _smaller(encoded, space)]:
        best, smaller = max(options, key=lambda option: option[0])
        if best < objective - _ROUNDING:
            break
        objective, encoded = best, smaller
    return encoded


def _smaller(encoded: EncodedRubric, space: SearchSpace) -> Iterator[EncodedRubric]:
    """The encoded rubrics with one rule fewer, or one whole group or evidence."""
    for trait, evidence in np.argwhere(encoded.sizes.any(axis=2)):
        sizes, locked = encoded.sizes[trait, evidence], space.locked[trait, evidence]
        if not locked.any():
            yield _emptied(encoded, (trait, evidence))
        for group in np.flatnonzero(sizes).tolist():
            at = (trait, evidence, group)
            if not locked[group]:
                yield _emptied(encoded, at)
                if space.may_count[trait, evidence] and encoded.needed[trait, evidence] > 1:
                    easier = _emptied(encoded, at)
                    easier.needed[trait, evidence] -= 1
                    yield easier
            for slot in range(locked[group], sizes[group] if sizes[group] > 1 else 0):
                smaller = encoded.copy()
                smaller.sizes[at] -= 1
                smaller.members[at][slot] = smaller.members[at][smaller.sizes[at]]
                yield smaller


def _emptied(encoded: EncodedRubric, at: tuple[int, ...]) -> EncodedRubric:
    emptied = encoded.copy()
    emptied.sizes[at] = 0
    return emptied


def without_duplicates(
    encoded: EncodedRubric, space: SearchSpace, strictness: float, present: Booleans
) -> EncodedRubric:
    """Mends each pair in the way that costs the objective least. `present` is on real responses. Locked rules stay."""
    while options := [
        each for pair in duplicate_rules(encoded, space, present) for each in _mended(encoded, space, *pair)
    ]:
        encoded = max(options, key=lambda option: objective_of(space, option, strictness))
    return encoded


def duplicate_rules(encoded: EncodedRubric, space: SearchSpace, present: Booleans) -> Iterator[tuple[Place, Place]]:
    """Where evidence needs all its groups nothing counts double, and only the very same rule is a duplicate."""
    for trait, evidence in np.argwhere(encoded.sizes.any(axis=2) & space.is_open.any(axis=2)).tolist():
        sizes = encoded.sizes[trait, evidence]
        counts = 0 < encoded.needed[trait, evidence] < np.count_nonzero(sizes)
        places = [(trait, evidence, group, slot) for group, size in enumerate(sizes) for slot in range(size)]
        for one, other in combinations(places, 2):
            if one[2] != other[2]:
                first, second = encoded.members[one], encoded.members[other]
                both, either = present[first] & present[second], present[first] | present[second]
                if first == second or (counts and both.sum() > _ALIKE * either.sum()):
                    yield one, other


def _mended(encoded: EncodedRubric, space: SearchSpace, one: Place, other: Place) -> Iterator[EncodedRubric]:
    """Each has a rule fewer, so mending ends."""
    free = [place for place in (one, other) if place[3] >= space.locked[place[:3]]]
    for place in free:
        yield from _without(encoded, space, [place])
    # Of two groups needed, the duplicate is enough alone. So as evidence of its own it gives the same scores.
    if len(free) == 2:
        for smaller in _without(encoded, space, free):
            yield from _with_alternative(smaller, space, one[:2], int(encoded.members[one]))


def _without(encoded: EncodedRubric, space: SearchSpace, places: list[Place]) -> Iterator[EncodedRubric]:
    """With the evidence needing as many groups as before, and one fewer."""
    smaller, at = encoded.copy(), places[0][:2]
    for place in places:
        group = place[:3]
        smaller.sizes[group] -= 1
        smaller.members[place] = smaller.members[group][smaller.sizes[group]]
    yield smaller
    if space.may_count[at] and encoded.needed[at] > 1:
        easier = smaller.copy()
        easier.needed[at] -= 1
        yield easier


def _with_alternative(
    encoded: EncodedRubric, space: SearchSpace, at: tuple[int, int], rule: int
) -> Iterator[EncodedRubric]:
    """With the rule enough by itself, on the same side: in empty evidence, or in one that has a single group."""
    trait, evidence = at
    is_negative = evidence >= space.positives
    for home in range(space.positives, encoded.sizes.shape[1]) if is_negative else range(space.positives):
        sizes = encoded.sizes[trait, home]
        group = int(sizes.argmax())
        if np.count_nonzero(sizes) <= 1 and sizes[group] < encoded.members.shape[3]:
            wider = encoded.copy()
            wider.members[trait, home, group, sizes[group]] = rule
            wider.sizes[trait, home, group] += 1
            yield wider
