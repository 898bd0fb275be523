"""The grounds for a score, by any kind of rubric, as plain data, for the API and for notebooks."""

from typing import Literal, TypedDict

from scoring.engine.explanation import ExplanationData
from scoring.engine.scorer import Result
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.spans import Span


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
    score: int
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


def explanation_of(result: Result | SequenceResult) -> ExplanationPayload:
    """A math rubric gives a `tree`, and the others a `comparison`. After a failure there is only the text."""
    payload = text_alone(result.explanation_text)
    if isinstance(result, Result) and result.explanation:
        payload["tree"] = tree = result.explanation.as_data()
        payload["spans"] = [
            Mark(start=start, end=end, of="response", trait=trait["name"], rule=match["rule"], negative=own["negative"])
            for trait in tree["traits"]
            for own in trait["evidence"]
            for group in own["groups"]
            for match in group["matches"]
            for start, end in match["spans"]
        ]
    elif isinstance(result, SequenceResult) and result.finding:
        payload["spans"] = [_highlight(span) for span in result.finding.spans]
        facts = [
            FactData(predicate=each.predicate, holds=each.is_true, text=each.text) for each in result.finding.facts
        ]
        payload["comparison"] = ComparisonData(
            facts=facts, nearest=_nearest(result), rescued=result.is_rescued, tolerance=result.tolerance
        )
    return payload


def text_alone(text: str) -> ExplanationPayload:
    return ExplanationPayload(text=text, spans=[], tree=None, comparison=None)


def _highlight(span: Span) -> Mark:
    return Mark(start=span[0], end=span[1], of="stimulus", trait=None, rule=None, negative=False)


def _nearest(result: SequenceResult) -> NearestData | None:
    if not (near := result.near):
        return None
    alignment = [SegmentData(step=each.step.value, text=each.text) for each in result.alignment]
    return NearestData(text=near.text, score=near.score, source=near.source, delta=near.delta, alignment=alignment)
