"""Why a response got its score: as text, as data, and as marks on the response itself."""

from collections.abc import Sequence
from typing import Final

from scoring.engine.explanation_tree import (
    EvidenceData,
    ExplanationData,
    GroupData,
    LevelData,
    Mark,
    NextLevelData,
    RemarkData,
    RuleData,
    TraitData,
)
from scoring.engine.markup.drawing import ColouredSpan
from scoring.engine.parts.division import Passage
from scoring.engine.parts.names import in_order
from scoring.engine.reading.reader import Reading
from scoring.engine.remarks import NearMiss, Remark, Remarks, remarks_for
from scoring.engine.rubric import Level
from scoring.engine.rule_kinds import Rule
from scoring.engine.rules.found import Found, Note
from scoring.engine.spans import Span
from scoring.engine.trait_results import EvidenceResult, GroupResult, RubricResult, TraitResult

_LONGEST_QUOTE: Final = 80
_MOST_FALSE_STATEMENTS: Final = 5
_MOST_SPANS: Final = 20
_BLANK_MARK: Final = Mark(start=0, end=0, of="response", trait=None, rule=None, negative=False)


class Explanation:
    def __init__(self, reading: Reading, found: Found, rubric_result: RubricResult, remarks: Remarks) -> None:
        self.reading = reading
        self.rubric_result = rubric_result
        self.matches = found.matches
        self._denied = found.denied
        self._details = found.details
        self._final = found.final
        self._remarks = remarks
        self._near_misses: list[NearMiss] | None = None
        self.is_pinned = False
        """Whether the test of word order let it pass because of a pin."""

    @property
    def unlabelled_reading(self) -> Reading:
        """Of the response without the labels of its parts, which are no math."""
        return self._details.division.whole.reading if self._details else self.reading

    @property
    def part_texts(self) -> dict[str, str]:
        """What was taken for each part, by its name."""
        parts = self._details.division.parts if self._details else {}
        return {name: " ".join(parts[name].reading.plain.text.split()) for name in in_order(parts)}

    @property
    def filled_rules(self) -> list[str]:
        """The wording of each rule that has placeholders, filled in for this response."""
        return [str(rule) for rule in self._details.shown.values()] if self._details else []

    def rules_of(self, group: GroupResult) -> Sequence[Rule]:
        """A group's rules for people to read, each filled in for this response if it could be."""
        shown = self._details.shown if self._details else {}
        return [shown.get(number, rule) for number, rule in zip(group.numbers, group.rules, strict=True)]

    def as_text(self) -> str:
        """The tree of the paper's Figure 1."""
        lines = [_level_lines(self.rubric_result)] if self.rubric_result.has_levels else []
        for trait in self.rubric_result.traits:
            lines.append(trait.line)
            for evidence in trait.evidence:
                lines.append(evidence.line)
                for group in evidence.groups:
                    lines.append(group.line)
                    if self._details is not None:
                        lines += [f"      • {note}" for note in (*self._fillings(group), *self._lacks(group))]
                    if note := self._note_on(group, _was_needed(trait, evidence, group)):
                        lines.append(note)
        for remark in self._false_statements():
            lines.append(f"• False statement: {remark.text}")
        if self.reading.plain.has_struck_work:
            lines.append("• Struck-out work was left out")
        if self.is_pinned:
            lines.append("• An author pinned this response, so the test of word order does not withhold its credit")
        if self.rubric_result.is_raised:
            lines.append(f"• The score cannot fall below {self.rubric_result.score}")
        return "\n".join(lines)

    def _note_on(self, group: GroupResult, was_needed: bool) -> str:
        """The line under a group, if any: what met it, or how it was missed."""
        if group.found:
            for place, number in enumerate(group.numbers):
                if number in self.matches:
                    wording, quote = self._wordings(group)[place], self._quote(number)
                    return f"      • {wording} matched “{quote}”" if quote else f"      • {wording}"
        elif self._denied and (denial := self._denial(group)):
            return f"      • {denial['text']}"
        elif self._details is not None and (fault := self._wrong_form(group)):
            return f"      • Wrong form: {fault.text}"
        elif was_needed and (miss := self._near_miss(group)):
            return f"      • Near miss: {miss.text}"
        return ""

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
        data = ExplanationData(score=self.rubric_result.score, traits=traits, false_statements=false)
        if self.rubric_result.has_levels:
            level, above = self.rubric_result.level, self.rubric_result.next_level
            data["level"] = LevelData(score=level.score, descriptor=level.descriptor) if level else None
            data["next_level"] = None
            if above:
                data["next_level"] = NextLevelData(
                    score=above.level.score, descriptor=above.level.descriptor, lack=above.lack
                )
        return data

    def places(self) -> list[tuple[TraitResult, EvidenceResult, str, Span]]:
        """Every match, with its rule's wording. It is quicker than `as_data`, which also seeks near misses."""
        spans = {number: self._spans(number) for number in self.matches}
        places = []
        for trait in self.rubric_result.traits:
            for evidence in trait.evidence:
                for group in evidence.groups:
                    if group.found:
                        wordings = self._wordings(group)
                        for place, number in enumerate(group.numbers):
                            if number in spans:
                                places += [(trait, evidence, wordings[place], span) for span in spans[number]]
        return places

    def places_as_data(self) -> list[Mark]:
        """The same, as the API and notebooks give it."""
        marks = []
        for trait, evidence, wording, span in self.places():
            mark = _BLANK_MARK.copy()  # Twice as quick as making one.
            mark["start"], mark["end"] = span
            mark["trait"] = trait.name
            mark["rule"] = wording
            if evidence.is_negative:
                mark["negative"] = True
            marks.append(mark)
        return marks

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

    def _false_statements(self) -> list[Note]:
        passage = self._details.division.whole if self._details else None
        remarks = self._remarks.false_statements(passage.reading if passage else self.reading)
        return [self._note(remark, passage) for remark in remarks[:_MOST_FALSE_STATEMENTS]] if remarks else []

    def _near_miss(self, group: GroupResult) -> Note | None:
        if self._details is None:
            if not group.can_be_nearly_met:
                return None
            if self._near_misses is None:
                self._near_misses = self._remarks.near_misses(self.reading)
            remark = self._remarks.first_of(self._near_misses, group.numbers, self.reading, self._final)
            return self._note(remark, None) if remark else None
        for number, rule in zip(group.numbers, group.rules, strict=True):
            passage = None if number in self._remarks.skipped else self._details.division.passage(rule.part)
            if passage:
                remarks = remarks_for(self._details.filled.get(number, rule))
                if remark := remarks.first_of(remarks.near_misses(passage.reading), [0], passage.reading, None):
                    return self._note(remark, passage)
        return None

    def _note(self, remark: Remark, passage: Passage | None) -> Note:
        span = (passage.reading if passage else self.reading).span(remark.first, remark.last)
        return Note(remark.text, passage.in_response(span) if passage else span)

    def _wordings(self, group: GroupResult) -> list[str]:
        filled = self._details.filled if self._details else None
        if not filled:
            return group.wordings
        return [str(filled.get(number, rule)) for number, rule in zip(group.numbers, group.rules, strict=True)]

    def _fillings(self, group: GroupResult) -> list[str]:
        shown = self._details.shown if self._details else {}
        return [f"Filled in: {shown[number]}" for number in group.numbers if number in shown]

    def _lacks(self, group: GroupResult) -> list[str]:
        """Why the rules of a group that is not found had nothing to look in, or could not be filled in."""
        details = self._details
        if group.found or not details:
            return []
        notes = []
        for number, rule in zip(group.numbers, group.rules, strict=True):
            if number in details.possible:
                notes.append("It may be met, but the parts cannot be told apart")
            elif rule.part and rule.part not in details.division.parts:
                notes.append(f"Nothing is labelled as part {rule.part}")
            elif number in details.lacks:
                notes.append(details.lacks[number])
        return list(dict.fromkeys(notes))

    def _wrong_form(self, group: GroupResult) -> Note | None:
        faults = self._details.wrong_forms if self._details and not group.found else {}
        return next((faults[number] for number in group.numbers if number in faults), None)

    def _denial(self, group: GroupResult) -> RemarkData | None:
        for place, number in enumerate(group.numbers):
            if span := self._denied.get(number):
                text = f"{self._wordings(group)[place]} was found, but denied: “{self._text_at(span)}”"
                return RemarkData(text=text, span=self.reading.plain.in_original(*span))
        return None

    def _quote(self, rule: int) -> str:
        spans = self.matches[rule]
        return self._text_at(spans[0]) if spans else ""

    def _text_at(self, span: Span) -> str:
        quote = self.reading.plain.text[span[0] : span[1]].replace("\n", " ")
        return quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 1] + "…"

    def _evidence_data(self, trait: TraitResult, evidence: EvidenceResult) -> EvidenceData:
        groups = []
        for group in evidence.groups:
            wordings = self._wordings(group)
            matches = [
                RuleData(rule=wordings[place], place=place, quote=self._quote(number), spans=self._spans(number))
                for place, number in enumerate(group.numbers)
                if number in self.matches
            ]
            denied = None if group.found else self._denial(group)
            was_needed = _was_needed(trait, evidence, group) and not denied
            fault = self._wrong_form(group)
            miss = self._near_miss(group) if was_needed and not fault else None
            near_miss = self._remark_data(miss) if miss else None
            groups.append(
                GroupData(
                    label=f"[{', '.join(map(str, self.rules_of(group)))}]" if self._details else group.label,
                    place=group.place,
                    found=group.found,
                    matches=matches,
                    near_miss=near_miss,
                    denied=denied,
                )
            )
            if fault:
                groups[-1]["wrong_form"] = self._remark_data(fault)
            if notes := self._lacks(group):
                groups[-1]["notes"] = notes
        return EvidenceData(
            name=evidence.name,
            place=evidence.place,
            negative=evidence.is_negative,
            found=evidence.found,
            needed=evidence.needed,
            groups=groups,
        )

    def _spans(self, rule: int) -> list[Span]:
        plain = self.reading.plain
        spans = [plain.in_original(start, end) for start, end in self.matches[rule][:_MOST_SPANS]]
        return sorted(set(spans)) if len(spans) > 1 else spans

    def _remark_data(self, note: Note) -> RemarkData:
        return RemarkData(text=note.text, span=self.reading.plain.in_original(*note.span))


def _was_needed(trait: TraitResult, evidence: EvidenceResult, group: GroupResult) -> bool:
    """A near miss is worth naming only where the group's absence cost the trait."""
    return not group.found and not evidence.is_negative and trait.lacks_evidence


def _level_lines(rubric_result: RubricResult) -> str:
    level, above = rubric_result.level, rubric_result.next_level
    lines = [f"• Level {level.score} is reached{_described(level)}" if level else "• No level is reached"]
    if above:
        lines.append(f"  • Level {above.level.score}{_described(above.level)} {above.lack}")
    return "\n".join(lines)


def _described(level: Level) -> str:
    descriptor = " ".join(level.descriptor.split())
    return f" (“{descriptor}”)" if descriptor else ""
