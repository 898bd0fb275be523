"""Why a response got its score: as text, as data, and as marks on the response itself."""

from functools import lru_cache
from typing import TypedDict

from scoring.engine.markup.drawing import ColouredSpan
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.remarks import Remark, Remarks
from scoring.engine.rules.matcher import Found
from scoring.engine.spans import Span
from scoring.engine.trait_results import EvidenceResult, GroupResult, RubricResult, TraitResult

_LONGEST_QUOTE = 80
_MOST_FALSE_STATEMENTS = 5
_MOST_SPANS = 20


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


class ExplanationData(TypedDict):
    """Spans count code points of the response as it was received."""

    score: Score
    traits: list[TraitData]
    false_statements: list[RemarkData]


class Explanation:
    __slots__ = ("_denied", "_remarks", "matches", "reading", "rubric_result")

    def __init__(self, reading: Reading, found: Found, rubric_result: RubricResult, remarks: Remarks) -> None:
        self.reading = reading
        self.rubric_result = rubric_result
        self.matches = found.matches
        self._denied = found.denied
        self._remarks = remarks

    def as_text(self) -> str:
        """The tree of the paper's Figure 1."""
        lines, matches = [], self.matches
        for fixed, group, was_needed in _outline(self.rubric_result):
            lines.append(fixed)
            if group is None:
                continue
            if group.found:
                for number in group.numbers:
                    if number in matches:
                        wording, quote = group.wordings[group.numbers.index(number)], self._quote(number)
                        lines.append(f"      • {wording} matched “{quote}”" if quote else f"      • {wording}")
                        break
            elif self._denied and (denial := self._denial(group)):
                lines.append(f"      • {denial['text']}")
            elif was_needed and (miss := self._remarks.near_miss(self.reading, group.numbers)):
                lines.append(f"      • Near miss: {miss.text}")
        for remark in self._false_statements():
            lines.append(f"• False statement: {remark.text}")
        if self.reading.plain.has_struck_work:
            lines.append("• Struck-out work was left out")
        return "\n".join(lines)

    def as_data(self) -> ExplanationData:
        traits = [
            TraitData(
                name=trait.trait.name,
                earned=trait.earned,
                points=trait.points,
                evidence=[self._evidence_data(trait, evidence) for evidence in trait.evidence],
            )
            for trait in self.rubric_result.traits
        ]
        false = [self._remark_data(remark) for remark in self._false_statements()]
        return ExplanationData(score=self.rubric_result.score, traits=traits, false_statements=false)

    def marks(self) -> list[ColouredSpan]:
        """Each match in its trait's colour. `rule` is the rule's path in the rubric, joined by dots."""
        marks = []
        for colour, trait in enumerate(self.as_data()["traits"]):
            for evidence in trait["evidence"]:
                side = "negative_evidence" if evidence["negative"] else "positive_evidence"
                for group in evidence["groups"]:
                    for match in group["matches"]:
                        path = f"traits.{colour}.{side}.{evidence['place']}.equations.{group['place']}.{match['place']}"
                        title = f"{trait['name']}{' (against)' if evidence['negative'] else ''}: {match['rule']}"
                        marks += [
                            ColouredSpan(*span, colour, evidence["negative"], path, title) for span in match["spans"]
                        ]
        return marks

    def _false_statements(self) -> list[Remark]:
        return self._remarks.false_statements(self.reading)[:_MOST_FALSE_STATEMENTS]

    def _denial(self, group: GroupResult) -> RemarkData | None:
        for number, wording in zip(group.numbers, group.wordings, strict=True):
            if span := self._denied.get(number):
                text = f"{wording} was found, but denied: “{self._text_at(span)}”"
                return RemarkData(text=text, span=self.reading.plain.in_original(*span))
        return None

    def _quote(self, rule: int) -> str:
        return self._text_at(self.matches[rule][0]) if self.matches[rule] else ""

    def _text_at(self, span: Span) -> str:
        quote = self.reading.plain.text[span[0] : span[1]].replace("\n", " ")
        return quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 1] + "…"

    def _evidence_data(self, trait: TraitResult, evidence: EvidenceResult) -> EvidenceData:
        groups = []
        for group in evidence.groups:
            matches = [
                RuleData(rule=group.wordings[place], place=place, quote=self._quote(number), spans=self._spans(number))
                for place, number in enumerate(group.numbers)
                if number in self.matches
            ]
            denied = None if group.found else self._denial(group)
            was_needed = _was_needed(trait, evidence, group) and not denied
            miss = self._remarks.near_miss(self.reading, group.numbers) if was_needed else None
            near_miss = self._remark_data(miss) if miss else None
            groups.append(
                GroupData(
                    label=group.label,
                    place=group.place,
                    found=group.found,
                    matches=matches,
                    near_miss=near_miss,
                    denied=denied,
                )
            )
        return EvidenceData(
            name=evidence.name,
            place=evidence.place,
            negative=evidence.is_negative,
            found=evidence.found,
            needed=evidence.needed,
            groups=groups,
        )

    def _spans(self, rule: int) -> list[Span]:
        return sorted({self.reading.plain.in_original(*span) for span in self.matches[rule][:_MOST_SPANS]})

    def _remark_data(self, remark: Remark) -> RemarkData:
        span = self.reading.plain.in_original(*self.reading.span(remark.first, remark.last))
        return RemarkData(text=remark.text, span=span)


def _was_needed(trait: TraitResult, evidence: EvidenceResult, group: GroupResult) -> bool:
    """A near miss is worth naming only where the group's absence cost the trait."""
    return not group.found and not evidence.is_negative and trait.lacks_evidence


@lru_cache(maxsize=4096)
def _outline(rubric_result: RubricResult) -> list[tuple[str, GroupResult | None, bool]]:
    """The lines that do not depend on the response, cut after each group, with whether its lack cost the trait."""
    return [part for trait in rubric_result.traits for part in _trait_outline(trait)]


@lru_cache(maxsize=4096)
def _trait_outline(trait: TraitResult) -> list[tuple[str, GroupResult | None, bool]]:
    outline: list[tuple[str, GroupResult | None, bool]] = []
    lines = [f'• Scorable Trait "{trait.trait.name}" scored {trait.points}']
    for evidence in trait.evidence:
        kind = "Negative evidence" if evidence.is_negative else "Evidence"
        quorum = f" (needs {evidence.needed} of {len(evidence.groups)} groups)" if evidence.evidence.at_least else ""
        lines.append(f'  • {kind} "{evidence.name}" {_found(evidence.found)}{quorum}')
        for group in evidence.groups:
            lines.append(f"    • Group {group.label} {_found(group.found)}")
            outline.append(("\n".join(lines), group, _was_needed(trait, evidence, group)))
            lines = []
    return [*outline, ("\n".join(lines), None, False)] if lines else outline


def _found(found: bool) -> str:
    return "found" if found else "not found"
