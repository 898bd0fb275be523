"""The explanation of a score, by any kind of rubric, as plain data, for the API and for notebooks."""

from typing import Literal, TypedDict

from scoring.engine.explanation_tree import ExplanationData, Mark
from scoring.engine.points import Score


class FactData(TypedDict):
    predicate: str
    holds: bool
    text: str


class SegmentData(TypedDict):
    step: str
    text: str


class NearestData(TypedDict):
    text: str
    score: Score
    source: Literal["rule", "reference", "seen"]
    delta: float
    alignment: list[SegmentData]


class ComparisonData(TypedDict):
    facts: list[FactData]
    nearest: NearestData | None
    rescued: bool
    tolerance: float | None


class ExplanationPayload(TypedDict):
    text: str
    spans: list[Mark]
    tree: ExplanationData | None
    comparison: ComparisonData | None


def text_alone(text: str) -> ExplanationPayload:
    return ExplanationPayload(text=text, spans=[], tree=None, comparison=None)
