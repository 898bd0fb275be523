"""What a highlight or reference rubric made of a response, and its explanation."""

from typing import NamedTuple

from scoring.engine.explanation_data import (
    ComparisonData,
    ExplanationPayload,
    FactData,
    NearestData,
    SegmentData,
    text_alone,
)
from scoring.engine.explanation_tree import Mark
from scoring.engine.flags import Flag
from scoring.engine.points import Score
from scoring.engine.sequences.slips import Alignment, Slip, as_text, slips
from scoring.engine.sequences.strict_result import Near, Objection, StrictResult
from scoring.engine.text import shortened

_MOST_SLIPS = 8
_UNRELATED = 0.6
"""Past this Δ, an alignment shows only the letters that any two texts share."""
_SOURCES = {"rule": "follows from the rule", "reference": "is a reference answer", "seen": "was seen before"}


class SequenceResult(NamedTuple):
    """A response that could not be scored has a `failure` and no score."""

    score: Score | None
    flags: tuple[Flag, ...] = ()
    strict_result: StrictResult | None = None
    near: Near | None = None
    """The true response that rescued it, or else the nearest that would have raised its score."""
    is_rescued: bool = False
    tolerance: float | None = None
    notes: tuple[Objection, ...] = ()
    failure: str = ""

    @property
    def flag(self) -> str:
        return " ".join(self.flags)

    @property
    def traits(self) -> dict[str, int]:
        return {}

    @property
    def feedback(self) -> str:
        return ""

    @property
    def delta(self) -> float | None:
        return self.near.delta if self.near else None

    @property
    def alignment(self) -> Alignment:
        is_telling = self.near and (self.is_rescued or self.notes or self.near.delta <= _UNRELATED)
        return self.near.align() if self.near and is_telling else ()

    @property
    def slips(self) -> list[Slip]:
        return slips(self.alignment)

    @property
    def slip_lines(self) -> list[str]:
        found = [slip.sentence for slip in self.slips]
        if self.near and not self.near.delta and not found:
            return ["It differs only in what the rubric ignores, such as case or spaces."]
        more = len(found) - _MOST_SLIPS
        return [*found[:_MOST_SLIPS], f"There are {more} more differences."] if more > 1 else found

    @property
    def nearest_heading(self) -> str:
        if not self.near:
            return ""
        return f"The closest right answer {_SOURCES[self.near.source]}, and scores {self.near.score}"

    @property
    def rescue_outcome(self) -> str:
        """On the rescue."""
        if not self.near:
            return ""
        difference = f"It differs by {round(self.near.delta * 100, 1):g}% from the closest right answer"
        if self.tolerance is None:
            return f"{difference}. The rubric has no tolerance, so it forgives no slips."
        allowed = f"{self.tolerance * 100:g}% is allowed"
        if self.is_rescued:
            return f"{difference}, and {allowed}. It is rescued, and gets the same score."
        if self.near.delta > self.tolerance:
            return f"{difference}, and only {allowed}. Its score is not raised."
        return f"{difference}, and {allowed}. Even so, its score is not raised."

    @property
    def note_lines(self) -> list[str]:
        reasons = [note.reason for note in self.notes]
        return [*reasons, "A rater should decide."] if any(note.flag for note in self.notes) else reasons

    @property
    def summary(self) -> list[str]:
        """The few sentences that account for the score."""
        if not self.strict_result:
            return [self.explanation_text]
        broken = [fact.text for fact in self.strict_result.facts if not fact.is_good]
        lines = (
            [*self.slip_lines, self.rescue_outcome]
            if self.is_rescued or self.notes
            else [self.strict_result.reason, *broken, self.rescue_outcome]
        )
        return [*filter(None, lines), *self.note_lines]

    @property
    def explanation_text(self) -> str:
        if not self.strict_result:
            return f"Not scored. {self.failure}."
        lines = [f"Score {self.score}. {self.strict_result.reason}".strip()]
        lines += [
            f"  {fact.predicate} is {str(fact.is_true).lower()}: {fact.text}" for fact in self.strict_result.facts
        ]
        if self.near:
            lines.append(f"{self.nearest_heading}: “{shortened(self.near.text, 300)}”")
            lines += [f"  {line}" for line in filter(None, [as_text(self.alignment), *self.slip_lines])]
            lines.append(self.rescue_outcome)
        return "\n".join([*lines, *self.note_lines])

    def as_data(self) -> ExplanationPayload:
        """The explanation with its `comparison`. After a failure there is only the text."""
        payload = text_alone(self.explanation_text)
        if self.strict_result:
            payload["spans"] = [
                Mark(start=start, end=end, of="stimulus", trait=None, rule=None, negative=False)
                for start, end in self.strict_result.spans
            ]
            facts = [FactData(predicate=f.predicate, holds=f.is_true, text=f.text) for f in self.strict_result.facts]
            payload["comparison"] = ComparisonData(
                facts=facts, nearest=self._nearest_data(), rescued=self.is_rescued, tolerance=self.tolerance
            )
        return payload

    def _nearest_data(self) -> NearestData | None:
        if not (near := self.near):
            return None
        alignment = [SegmentData(step=segment.step.value, text=segment.text) for segment in self.alignment]
        return NearestData(text=near.text, score=near.score, source=near.source, delta=near.delta, alignment=alignment)
