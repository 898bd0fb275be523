"""What is linked, and how."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from clustering.engine.kinds import LinkReason
from clustering.engine.lcs import distance_blocks
from clustering.engine.symbols import GrowingAlphabet, UniformForm

_NEIGHBOURLY = 0.3
_MOST_WITH_NEIGHBOURS = 300


class Unit(NamedTuple):
    """A cluster, by its representative."""

    text: str
    language: str
    size: int
    form: UniformForm
    """With its spans, if it is a highlight whose place is known."""
    came_with_spans: bool = False
    """If so it is no blank, even where no stimulus tells its words."""


class Attachment(NamedTuple):
    """What holds one unit in its link."""

    unit: int
    ground: LinkReason
    strength: float


Link = list[Attachment]


def largest_first(units: Sequence[Unit], places: Sequence[int]) -> list[int]:
    return sorted(places, key=lambda place: -units[place].size)


def by_language(units: Sequence[Unit], places: Sequence[int]) -> dict[str, list[int]]:
    grouped = defaultdict(list)
    for place in largest_first(units, places):
        grouped[units[place].language].append(place)
    return grouped


def neighbours(units: Sequence[Unit], places: Sequence[int]) -> dict[int, list[tuple[int, float]]]:
    """For each unit, the larger ones of its language that it might have shared a cluster with, the nearest first."""
    found = {}
    for own in by_language(units, places).values():
        alphabet = GrowingAlphabet()
        spellings = [alphabet.spell(units[place].form) for place in own]
        rows = (
            row
            for block in distance_blocks(spellings, spellings[:_MOST_WITH_NEIGHBOURS], _NEIGHBOURLY)
            for row in block
        )
        for at, (place, row) in enumerate(zip(own, rows, strict=True)):
            near = sorted((float(row[other]), own[other]) for other in np.flatnonzero(row[:at] < 1))
            form = units[place].form
            near = [(distance, other) for distance, other in near if units[other].form.variant == form.variant]
            found[place] = [(other, distance) for distance, other in near if form.shares_place_with(units[other].form)]
    return found


@dataclass
class LinkedCluster:
    id: int
    language: str
    size: int
    ground: str
    strength: float
    neighbours: list[int]
    """The ids of larger clusters of its language that are near it."""


AnyPart = TypeVar("AnyPart", bound=LinkedCluster)


def leading(parts: Sequence[AnyPart]) -> dict[str, AnyPart]:
    """Of parts with the largest first: the largest of each language, English first because the pages are."""
    largest = {part.language: part for part in reversed(parts)}
    return dict(sorted(largest.items(), key=lambda entry: (not entry[0].startswith("en"), -entry[1].size)))
