"""Spreads a model answer's ideas over the item's scale."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from scoring.engine.points import Scale, Score
from scoring.engine.rubric import Level

_MOST_WAYS = 6
"""If there are more ways than this to choose enough steps, the highest score takes them all."""


class Alternative(NamedTuple):
    """One model answer, as the names of its traits."""

    ideas: tuple[str, ...]
    final: str
    """Its final answer, if the highest score needs that."""
    unless: tuple[str, ...]


def levels_for(alternatives: Sequence[Alternative], scale: Scale, descriptors: Mapping[Score, str]) -> list[Level]:
    """The highest come first. Levels that any one trait reaches are joined."""
    joined: dict[object, Level] = {}
    for alternative in alternatives:
        for score, traits, needed in _ways(alternative, scale):
            key = (score, alternative.unless, None if needed == 1 else (frozenset(traits), needed))
            names = tuple(dict.fromkeys((*joined[key].traits, *traits))) if key in joined else traits
            joined[key] = Level(
                score=score,
                descriptor=descriptors.get(score) or _descriptor(score, scale),
                traits=names,
                at_least=needed if needed < len(names) else None,
                unless=alternative.unless,
            )
    return sorted(joined.values(), key=lambda level: -level.score)


def _ways(alternative: Alternative, scale: Scale) -> Iterator[tuple[Score, tuple[str, ...], int]]:
    """Each score that it can give, with some traits and how many of them that takes."""
    traits = (*alternative.ideas, *filter(None, [alternative.final]))
    steps = len(scale) - 1
    if len(traits) <= steps:
        for needed in range(len(traits), 0, -1):
            yield scale[needed * steps // len(traits)], traits, needed
    elif alternative.final:
        is_few = math.comb(len(alternative.ideas), steps - 1) <= _MOST_WAYS
        for ideas in combinations(alternative.ideas, steps - 1) if is_few else [alternative.ideas]:
            yield scale[-1], (*ideas, alternative.final), len(ideas) + 1
        for step in range(steps - 1, 0, -1):
            yield scale[step], traits, step
    elif steps == 1:
        yield scale[-1], traits, len(traits) // 2
    else:
        # A model answer says more than a right answer must, so each score has an equal band of its ideas.
        for step in range(steps, 0, -1):
            yield scale[step], traits, math.ceil(step * len(traits) / (steps + 1))


def _descriptor(score: Score, scale: Scale) -> str:
    return "Says what a model answer says" if score == scale[-1] else "Says part of what a model answer says"
