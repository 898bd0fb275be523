"""A cluster as part of a link."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar


@dataclass
class Part:
    id: int
    language: str
    size: int
    ground: str
    strength: float
    neighbours: list[int]
    """The ids of larger clusters of its language that are near it."""


AnyPart = TypeVar("AnyPart", bound=Part)


def leading(parts: Sequence[AnyPart]) -> dict[str, AnyPart]:
    """Of parts with the largest first: the largest of each language, English first because the pages are."""
    largest = {part.language: part for part in reversed(parts)}
    return dict(sorted(largest.items(), key=lambda entry: (not entry[0].startswith("en"), -entry[1].size)))
