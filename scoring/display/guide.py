"""A rubric of traits in plain words, for scoring guides."""

from typing import NamedTuple

from scoring.display.responses import Shown
from scoring.engine.rubric import Trait


class GuideEvidence(NamedTuple):
    name: str
    needed: int
    groups: list[list[str]]
    example: Shown | None


class GuideTrait(NamedTuple):
    trait: Trait
    positive: list[GuideEvidence]
    negative: list[GuideEvidence]
