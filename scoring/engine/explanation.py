"""Why a response got its score: as text, as data, and as marks on the response itself."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from scoring.engine.explanation_tree import (
    EvidenceData,
    ExplanationData,
    GroupData,
    LevelData,
    NextLevelData,
    RemarkData,
    RuleData,
    TraitData,
)
from scoring.engine.markup.drawing import ColouredSpan
from scoring.engine.parts.division import Passage
from scoring.engine.parts.names import in_order
from scoring.engine.reading.reader import Reading
from scoring.engine.remarks import Remark, Remarks, remarks_for
from scoring.engine.rubric import Level
from scoring.engine.rule_kinds import MathRule, Rule, ValueRule
from scoring.engine.rules.found import Found, Note
from scoring.engine.spans import Span
from scoring.engine.trait_results import EvidenceResult, GroupResult, RubricResult, TraitResult

_LONGEST_QUOTE = 80
_MOST_FALSE_STATEMENTS = 5
_MOST_SPANS = 20


class Explanation:
    __slots__ = ("_denied", "_details", "_final", "_remarks", "matches", "reading", "rubric_result")

    def __init__(self, reading: Reading, found: Found, rubric_result: RubricResult, remarks: Remarks) -> None:
        self.reading = reading
        self.rubric_result = rubric_result
        self.matches = found.matches
        self._denied = found.denied
        self._details = found.details
        self._final = found.final
        self._remarks = remarks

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
        lines, matches = [], self.matches
        if self.rubric_result.has_levels:
            lines.append(_level_lines(self.rubric_result))
        has_notes = bool(self._denied or self._details)
        outlines = [_outline(trait, has_notes) for trait in self.rubric_result.traits]
        for fixed, group, was_needed in chain.from_iterable(outlines):
            lines.append(fixed)
            if group is None:
                continue
            if self._details:
                lines += [f"      • {note}" for note in (*self._fillings(group), *self._lacks(group))]
            if group.found:
                for number in group.numbers:
                    if number in matches:
                        wording, quote = self._wordings(group)[group.numbers.index(number)], self._quote(number)
                        lines.append(f"      • {wording} matched “{quote}”" if quote else f"      • {wording}")
                        break
            elif self._denied and (denial := self._denial(group)):
                lines.append(f"      • {denial['text']}")
            elif self._details and (fault := self._wrong_form(group)):
                lines.append(f"      • Wrong form: {fault.text}")
            elif was_needed and (miss := self._near_miss(group)):
                lines.append(f"      • Near miss: {miss.text}")
        for remark in self._false_statements():
            lines.append(f"• False statement: {remark.text}")
        if self.reading.plain.has_struck_work:
            lines.append("• Struck-out work was left out")
        if self.rubric_result.is_raised:
            lines.append(f"• The score cannot fall below {self.rubric_result.score}")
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

    def places(self) -> Iterator[tuple[TraitResult, EvidenceResult, str, Span]]:
        """Every match, with its rule's wording. It is quicker than `as_data`, which also seeks near misses."""
        spans = {number: self._spans(number) for number in self.matches}
        for trait in self.rubric_result.traits:
            for evidence, group in trait.found_groups:
                wordings = self._wordings(group)
                for place, number in enumerate(group.numbers):
                    for span in spans.get(number, ()):
                        yield trait, evidence, wordings[place], span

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
        if not self._details:
            remark = self._remarks.near_miss(self.reading, group.numbers, self._final)
            return self._note(remark, None) if remark else None
        for number, rule in zip(group.numbers, group.rules, strict=True):
            passage = None if number in self._remarks.skipped else self._details.division.passage(rule.part)
            if passage and (
                remark := remarks_for(self._details.filled.get(number, rule)).near_miss(passage.reading, [0])
            ):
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
        for number, wording in zip(group.numbers, self._wordings(group), strict=True):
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
        in_original, spans = self.reading.plain.in_original, self.matches[rule]
        if len(spans) == 1:
            return [in_original(*spans[0])]
        return sorted({in_original(*span) for span in spans[:_MOST_SPANS]})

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


@lru_cache(maxsize=4096)
def _outline(trait: TraitResult, has_notes: bool) -> list[tuple[str, GroupResult | None, bool]]:
    """The lines that do not depend on the response, cut after each group of which there may be more to say.

    With each is whether the group's lack cost the trait. With `has_notes`, there may be more to say of any group.
    """
    outline: list[tuple[str, GroupResult | None, bool]] = []
    outcome = f"scored {trait.points}" if trait.adds_points else "earned" if trait.earned else "not earned"
    lines = [f'• Scorable Trait "{trait.trait.name}" {outcome}']
    for evidence in trait.evidence:
        kind = "Negative evidence" if evidence.is_negative else "Evidence"
        quorum = f" (needs {evidence.needed} of {len(evidence.groups)} groups)" if evidence.evidence.at_least else ""
        lines.append(f'  • {kind} "{evidence.name}" {_found(evidence.found)}{quorum}')
        for group in evidence.groups:
            lines.append(f"    • Group {group.label} {_found(group.found)}")
            was_needed = _was_needed(trait, evidence, group)
            may_be_near = was_needed and any(isinstance(rule, MathRule | ValueRule) for rule in group.rules)
            if has_notes or group.found or may_be_near:
                outline.append(("\n".join(lines), group, was_needed))
                lines = []
    return [*outline, ("\n".join(lines), None, False)] if lines else outline


def _found(found: bool) -> str:
    return "found" if found else "not found"
