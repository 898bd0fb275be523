"""Gathers what students' reports say. Everything in one supports the score that the gradebook has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.utils.safestring import mark_safe

from gradebook.sheet import Sheet, SheetCell, SheetRow
from gradebook.student_reports.given_comments import rating_of_released_score
from gradebook.student_reports.wording import Advice, advice_on, evident_traits, gives_credit
from scoring.db.bulk import id_list
from scoring.display.responses import Shown, show_responses
from scoring.display.sequences import ShownSequence
from scoring.engine.explanation import Explanation
from scoring.engine.markup.drawing import ColouredSpan, draw
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.feedback.given import rubric_with_traits
from scoring.feedback.reasons import RubricOpinion, reasons_for
from scoring.feedback.vetted import Wordings, passed, vetted_wordings
from scoring.models import Code, ItemText, Response

_CONDITIONS: dict[str, str] = {
    Code.BLANK: "You did not give an answer.",
    Code.OFF_TOPIC: "Your answer was not about this question.",
    Code.UNREADABLE: "Your answer could not be read.",
}


@dataclass
class ReportedAnswer:
    """One item of one report."""

    cell: SheetCell
    text: ItemText | None
    shown: Shown | ShownSequence | None = None
    has_marks: bool = False
    condition: str = ""
    advice: Advice = field(default_factory=lambda: Advice([], []))
    comments: list[str] = field(default_factory=list)
    """Those that an owner has passed for this student, in the owner's wording."""

    @property
    def credit(self) -> list[str]:
        """What earned the marks. It is empty only if there are none."""
        score, column = self.cell.score, self.cell.column
        if self.advice.credit or not self.shown or score is None or score <= column.item.min_score:
            return self.advice.credit
        if self.has_marks:
            return ["The underlined part of your answer."]
        if score >= column.max_score:
            return ["Your answer does all that the question asks."]
        return ["Your answer does part of what the question asks."]

    @property
    def model_answer(self) -> str:
        """It stands in where marks were lost and the rubric has nothing to say of them."""
        score = self.cell.score
        is_wanted = score is not None and score < self.cell.column.max_score and not self.advice.to_work_on
        return self.text.model_answers[0] if is_wanted and self.text and self.text.model_answers else ""


class StudentReport(NamedTuple):
    row: SheetRow
    answers: list[ReportedAnswer]


def student_reports(sheet: Sheet, student_ids: Sequence[str]) -> list[StudentReport]:
    """Gives these students' reports, in the same order."""
    prefetch_related_objects(sheet.items, "texts")
    rows = sheet.rows(student_ids)
    ids = [cell.shown.response_id for row in rows for cell in row.cells if cell.shown]
    stored = Response.objects.filter(pk__in=id_list(ids)).select_related("final__rating")
    responses = {response.pk: response for response in stored}
    vetted = vetted_wordings(ids)
    reports = []
    for row in rows:
        cells = [cell for cell in row.cells if cell.column.factor or cell.score is not None]
        reports.append(StudentReport(row, [_answer(cell, sheet, responses, vetted) for cell in cells]))
    return reports


def _answer(cell: SheetCell, sheet: Sheet, responses: dict[int, Response], vetted: Wordings) -> ReportedAnswer:
    item, entry = cell.column.item, cell.shown
    language = responses[entry.response_id].language if entry else ""
    answer = ReportedAnswer(cell, min(item.texts.all(), key=lambda text: text.language != language, default=None))
    if not (entry and sheet.students_entry(cell)):
        return answer
    response = responses[entry.response_id]
    answer.shown = show_responses(item, [response], scored=False)[0]
    if cell.score is None:
        return answer
    has_final_score = response.is_current and not entry.is_changed
    rating = response.final.rating if has_final_score else rating_of_released_score(response.pk, item, cell.score)
    answer.comments = passed(rating.comments if rating else (), response.pk, vetted)
    if rating and rating.code:
        answer.condition = _CONDITIONS[rating.code]
    elif rubric := rubric_with_traits(item):
        _explain(answer, response, rubric, cell.score, rating.traits if rating else None)
    return answer


def _explain(
    answer: ReportedAnswer, response: Response, rubric: Rubric, score: Score, ticked: list[str] | None
) -> None:
    item = answer.cell.column.item
    [scored] = show_responses(item, [response])
    if not (isinstance(scored, Shown) and (result := scored.result)):
        return
    if ticked and not set(ticked) <= {trait.name for trait in rubric.traits}:
        return  # They were ticked under a rubric with other traits.
    reasons = reasons_for(item, RubricOpinion(result.score, result.traits, ""), rated=(score, ticked, ()))
    earned = evident_traits(rubric, score) if reasons.earned is None else reasons.earned
    if earned is None:
        return
    explanation = result.explanation
    found = explanation.rubric_result if explanation and not reasons.is_overruled else None
    answer.advice = advice_on(rubric, earned, found)
    if score <= item.min_score:  # A trait may be there, and reach no level or be cancelled by a penalty.
        answer.advice = answer.advice._replace(credit=[])
    elif explanation and (marks := _credited_words(explanation, rubric, earned)):
        answer.shown = Shown(mark_safe(draw(explanation.reading.plain, marks)), response.language)  # `draw` escapes.
        answer.has_marks = True


def _credited_words(explanation: Explanation, rubric: Rubric, earned: list[str]) -> list[ColouredSpan]:
    """The marks carry no rule and no name, since those would be in the page."""
    return [
        ColouredSpan(*span)
        for trait, evidence, _, span in explanation.places()
        if trait.earned and trait.trait.name in earned and gives_credit(trait.trait, rubric) and evidence.found
    ]
