"""Gathers what students' reports say. Everything in one supports the score that the gradebook has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q, prefetch_related_objects
from django.utils.safestring import mark_safe

from gradebook.engine.totals import Repeats
from gradebook.sheet import Sheet, SheetCell, SheetEntry, SheetRow, points_of
from gradebook.student_reports.privacy import CommentScreen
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
from scoring.models import Code, Item, ItemText, Rating, Response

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
    held_back: list[str] = field(default_factory=list)
    """Comments that name or quote another student."""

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
    stored = Response.objects.filter(pk__in=id_list(ids)).select_related("final__rating__response")
    responses = {response.pk: response for response in stored}
    screen = CommentScreen(sheet.items)
    reports = []
    for row in rows:
        cells = [cell for cell in row.cells if cell.column.factor or cell.score is not None]
        reports.append(StudentReport(row, [_answer(cell, sheet.repeats, responses, screen) for cell in cells]))
    return reports


def _answer(cell: SheetCell, repeats: Repeats, responses: dict[int, Response], screen: CommentScreen) -> ReportedAnswer:
    item, entry = cell.column.item, cell.shown
    language = responses[entry.response_id].language if entry else ""
    answer = ReportedAnswer(cell, min(item.texts.all(), key=lambda text: text.language != language, default=None))
    # Until an owner says that several responses are attempts, they may be those of two students with one name.
    if not entry or (len(cell.entries) > 1 and repeats is Repeats.AGREED):
        return answer
    response = responses[entry.response_id]
    answer.shown = show_responses(item, [response], scored=False)[0]
    if cell.score is None:
        return answer
    rating = _rating_behind(entry, response, item)
    for comment in rating.comments if rating else ():
        is_fit = rating and screen.is_fit(comment, rating, response)
        (answer.comments if is_fit else answer.held_back).append(comment)
    if rating and rating.code:
        answer.condition = _CONDITIONS[rating.code]
    elif rubric := rubric_with_traits(item):
        _explain(answer, response, rubric, cell.score, rating.traits if rating else None)
    return answer


def _rating_behind(entry: SheetEntry, response: Response, item: Item) -> Rating | None:
    """While a change is pending, it is the latest that gave the released score."""
    if response.is_current and not entry.is_changed:
        return response.final.rating
    ratings = Rating.objects.active().filter(is_second=False).order_by("-pk")
    covering = response.coverage.filter(withdrawn_at=None).values("rating")
    its_ratings = ratings.filter(Q(response=response) & ~Q(source=Rating.Source.CLUSTER) | Q(pk__in=covering))
    return next((rating for rating in its_ratings if points_of(item, rating.score, rating.code) == entry.score), None)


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
    if explanation and (marks := _credited_words(explanation, rubric, earned)):
        answer.shown = Shown(mark_safe(draw(explanation.reading.plain, marks)), response.language)  # `draw` escapes.
        answer.has_marks = True


def _credited_words(explanation: Explanation, rubric: Rubric, earned: list[str]) -> list[ColouredSpan]:
    """The marks carry no rule and no name, since those would be in the page."""
    return [
        ColouredSpan(*span)
        for trait, evidence, _, span in explanation.places()
        if trait.earned and trait.trait.name in earned and gives_credit(trait.trait, rubric) and evidence.found
    ]
