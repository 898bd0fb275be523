"""Applies the strict rule to a response, and finds its nearest true responses. No tolerance plays a part."""

from collections.abc import Iterable
from functools import lru_cache

from scoring.engine.answer import Answer
from scoring.engine.flags import MAX_CHARACTERS, Flag, UnscorableError
from scoring.engine.points import Score
from scoring.engine.sequences.highlights import Highlights
from scoring.engine.sequences.locating import MOST_PLACES, likest_place, locate
from scoring.engine.sequences.references import ReferenceForm, References
from scoring.engine.sequences.rubric import Reference, SequenceRubric
from scoring.engine.sequences.stimulus import Mask, stimulus_of
from scoring.engine.sequences.strict_result import Near, Objection, StrictResult
from scoring.engine.sequences.symbols import SequenceForm, Symbols, uniform
from scoring.engine.spreadsheet_damage import forms_sought, is_damaged
from scoring.engine.text import shortened

StrictResults = list[StrictResult] | UnscorableError
_CACHED = 20_000


class StrictRule:
    """Equal responses are worked out once."""

    def __init__(self, rubric: SequenceRubric) -> None:
        self.rubric = rubric
        answers = [reference.response for reference in rubric.references if not reference.is_seen]
        self._forms = forms_sought(" ".join([*answers, *(settings.stimulus for settings in rubric.languages.values())]))
        self.apply = lru_cache(maxsize=_CACHED)(self._apply)
        self.references = lru_cache(maxsize=256)(self._references)
        self._highlights: dict[str, Highlights] = {}

    def highlights(self, language: str) -> Highlights | None:
        tag = self.rubric.settings_language(language)
        if not tag or not self.rubric.languages[tag].stimulus:
            return None
        if tag not in self._highlights:
            self._highlights[tag] = Highlights(self.rubric, tag)
        return self._highlights[tag]

    def form(self, text: str) -> SequenceForm:
        return uniform(text, self.rubric.symbols, self.rubric.keep)

    def _apply(self, answer: Answer, leave_out: bool = False) -> StrictResults:
        """With `leave_out`, a response is not measured against the reference that was taken from it alone."""
        try:
            if len(answer.text) > MAX_CHARACTERS:
                raise UnscorableError(Flag.TOO_LONG)
            if not answer.spans and is_damaged(answer.text, self._forms):
                raise UnscorableError(Flag.SPREADSHEET)
            if answer.bad_earlier:
                raise UnscorableError(Flag.BAD_EARLIER, answer.bad_earlier)
            if not answer.spans and not answer.text.strip():
                return [self._blank(answer.text)]
            highlights = self.highlights(answer.language)
            if highlights and (answer.spans or self.rubric.is_highlight):
                return self._in_passage(answer, highlights, leave_out)
            if self.rubric.is_highlight or not answer.text.strip():
                raise UnscorableError(Flag.NO_STIMULUS, answer.language)
            return [self._as_text(answer, leave_out)]
        except UnscorableError as error:
            return error.with_traceback(None)

    def _blank(self, text: str) -> StrictResult:
        return StrictResult(text, (), self.rubric.min_score, "The response is blank.", is_blank=True)

    def _as_text(self, answer: Answer, leave_out: bool) -> StrictResult:
        references, form = self.references(answer.language), self.form(answer.text)
        if not references.entries and answer.earlier is None:
            raise UnscorableError(Flag.NO_REFERENCE, answer.language)
        strict_result = self._with_earlier(StrictResult(answer.text, answer.spans, self.rubric.min_score, ""), answer)
        return _with_nears(
            strict_result, references.nearest(form, answer.spans, self._floor(strict_result), leave_out=leave_out)
        )

    def _in_passage(self, answer: Answer, highlights: Highlights, leave_out: bool) -> list[StrictResult]:
        passage = highlights.passage
        if answer.spans:
            strict_result = self._at(answer, highlights, passage.mask(answer.spans), passage.all, leave_out)
            return [strict_result._replace(remarks=(*strict_result.remarks, *_disagreement(answer, passage.text)))]
        masks, known = locate(answer.text, passage)
        if len(masks) > MOST_PLACES:
            raise UnscorableError(Flag.AMBIGUOUS, f"it fits more than {MOST_PLACES} places")
        if masks:
            return [self._at(answer, highlights, mask, known, leave_out) for mask in masks]
        form, lowest = self.form(answer.text), self.rubric.min_score
        strict_result = StrictResult(answer.text, (), None, "This exact text is not in the stimulus.")
        nears = [
            near
            for mask in (likest_place(answer.text, passage), 0)
            for near in highlights.nearest(mask, known, lowest, form)
        ]
        nears = [*self.references(answer.language).nearest(form, (), lowest, leave_out=leave_out, implied=nears)]
        return [_with_nears(self._with_earlier(strict_result, answer), nears)]

    def _at(self, answer: Answer, highlights: Highlights, mask: Mask, known: Mask, leave_out: bool) -> StrictResult:
        passage, rubric = highlights.passage, self.rubric
        if not mask & passage.visible:
            return self._blank("")
        rule = highlights.rule_that_holds(mask, known)
        reason = (
            f"It meets the rule for score {rule.score}: {rule.when}."
            if rule
            else "It meets none of the rules." * rubric.is_highlight
        )
        facts = tuple(highlights.facts(mask, known))
        strict_result = StrictResult(
            passage.quote(mask), passage.spans(mask), rule.score if rule else rubric.min_score, reason, facts
        )
        strict_result = self._with_earlier(strict_result, answer)
        above = self._floor(strict_result)
        nears = [*highlights.nearest(mask, known, above)]
        if (references := self.references(answer.language)).entries:
            nears = [
                *references.nearest(
                    highlights.form(mask), strict_result.spans, above, leave_out=leave_out, implied=nears
                )
            ]
        elif not rubric.is_highlight and answer.earlier is None:
            raise UnscorableError(Flag.NO_REFERENCE, answer.language)
        if rubric.guards(Flag.WHOLE_PASSAGE) and highlights.is_whole_passage(mask):
            whole = Objection(Flag.WHOLE_PASSAGE, "The whole passage is highlighted.")
            nears = [near._replace(objections=(whole,)) if near.delta else near for near in nears]
            strict_result = strict_result._replace(remarks=(whole,))
        return _with_nears(strict_result, nears)

    def _floor(self, strict_result: StrictResult) -> Score:
        return self.rubric.min_score if strict_result.strict is None else strict_result.strict

    def _with_earlier(self, strict_result: StrictResult, answer: Answer) -> StrictResult:
        if answer.earlier is None or answer.earlier <= self._floor(strict_result):
            return strict_result
        return strict_result._replace(strict=answer.earlier, reason=f"Its earlier automatic score is {answer.earlier}.")

    def _references(self, language: str) -> References:
        rubric, tag = self.rubric, self.rubric.settings_language(language)
        entries = []
        for reference in rubric.references:
            own = reference.language
            is_same_stimulus = not own or own == language or bool(tag and rubric.settings_language(own) == tag)
            is_same_language = own.partition("-")[0] == language.partition("-")[0]
            if is_same_stimulus or rubric.symbols is Symbols.ACTIONS or (is_same_language and not rubric.is_highlight):
                spans = reference.spans if own and is_same_stimulus else ()
                entries.append(ReferenceForm(reference, self.form(text_of(reference, rubric)), spans))
        return References(rubric, entries, rubric.guard_words(language))


def text_of(reference: Reference, rubric: SequenceRubric) -> str:
    tag = rubric.settings_language(reference.language) if reference.spans else None
    if not tag or not rubric.languages[tag].stimulus:
        return reference.response
    passage = stimulus_of(rubric.languages[tag].stimulus)
    return " ".join(passage.parts(passage.mask(reference.spans)))


def _with_nears(strict_result: StrictResult, nears: Iterable[Near]) -> StrictResult:
    """A response that equals a reference has its score with no rescue."""
    ranked = sorted(nears, key=lambda near: near.order)
    equal = [near for near in ranked if near.source != "rule" and not near.delta and not near.objections]
    if equal:
        noun = "a right answer that was seen before" if equal[0].source == "seen" else "the reference answer"
        reason = f"It {'equals' if _is_all_of(equal[0]) else 'contains'} {noun}, “{shortened(equal[0].text, 120)}”."
        strict_result = strict_result._replace(strict=equal[0].score, reason=reason)
    kept: dict[tuple[Score, bool], Near] = {}
    for near in ranked:
        if strict_result.strict is None or near.score > strict_result.strict:
            is_outdone = (near.score, False) in kept
            kept.setdefault((near.score, bool(near.objections) and not is_outdone), near)
    return strict_result._replace(nears=tuple(kept.values()))


def _is_all_of(near: Near) -> bool:
    return len(near.align()) == 1


def _disagreement(answer: Answer, stimulus: str) -> tuple[Objection, ...]:
    """It shows offsets that count something else than code points, or that belong to another stimulus."""
    marked = [stimulus[start:end] for start, end in answer.spans]
    passage = stimulus_of(stimulus)
    readings = (" ".join(marked), " ".join(passage.parts(passage.mask(answer.spans))))
    given = _letters(answer.text)
    if not given or any(given == _letters(reading) for reading in readings):
        return ()
    reason = f"Its highlighted positions were scored, but it came with different text: “{shortened(answer.text, 80)}”."
    return (Objection(Flag.SPANS_DIFFER, reason),)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, "".join(uniform(text).symbols)))
