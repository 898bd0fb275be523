"""The explanation of a score, by any kind of rubric, as plain data, for the API and for notebooks."""

from typing import Literal, TypedDict

from scoring.engine.explanation import Explanation
from scoring.engine.explanation_tree import ExplanationData
from scoring.engine.points import Score


class Mark(TypedDict):
    """A stretch that counted, in code points, with its end exclusive."""

    start: int
    end: int
    of: Literal["response", "stimulus"]
    trait: str | None
    rule: str | None
    negative: bool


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


def marks_in(explanation: Explanation) -> list[Mark]:
    """Every match of a rule in the response."""
    return [
        {
            "start": start,
            "end": end,
            "of": "response",
            "trait": trait.trait.name,
            "rule": rule,
            "negative": evidence.is_negative,
        }
        for trait, evidence, rule, (start, end) in explanation.places()
    ]


def text_alone(text: str) -> ExplanationPayload:
    return ExplanationPayload(text=text, spans=[], tree=None, comparison=None)
