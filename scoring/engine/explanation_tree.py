"""The shape of a math rubric's explanation as data.

This module is never compiled: the API's schema is made from its annotations, which compiling would lose.
"""

from typing import Literal, NotRequired, TypedDict

from scoring.engine.points import Score
from scoring.engine.spans import Span


class Mark(TypedDict):
    """A stretch that counted, in code points, with its end exclusive."""

    start: int
    end: int
    of: Literal["response", "stimulus"]
    trait: str | None
    rule: str | None
    negative: bool


class RuleData(TypedDict):
    rule: str
    place: int
    quote: str
    spans: list[Span]


class RemarkData(TypedDict):
    text: str
    span: Span


class GroupData(TypedDict):
    label: str
    place: int
    found: bool
    matches: list[RuleData]
    near_miss: RemarkData | None
    denied: RemarkData | None
    wrong_form: NotRequired[RemarkData]
    notes: NotRequired[list[str]]


class EvidenceData(TypedDict):
    name: str
    place: int
    negative: bool
    found: bool
    needed: int
    groups: list[GroupData]


class TraitData(TypedDict):
    name: str
    earned: bool
    points: Score
    evidence: list[EvidenceData]


class LevelData(TypedDict):
    score: Score
    descriptor: str


class NextLevelData(TypedDict):
    score: Score
    descriptor: str
    lack: str


class ExplanationData(TypedDict):
    """Spans count code points of the response as it was received."""

    score: Score
    traits: list[TraitData]
    false_statements: list[RemarkData]
    level: NotRequired[LevelData | None]
    next_level: NotRequired[NextLevelData | None]
