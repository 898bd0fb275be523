"""Scores responses against a highlight or reference rubric: the strict rule, and then rescue within the tolerance."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from scoring.engine.answer import Answer
from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.sequences.rubric import SequenceRubric
from scoring.engine.sequences.strict_result import Near, Objection, StrictResult
from scoring.engine.sequences.strict_rule import StrictResults, StrictRule
from scoring.engine.spans import Span, written_spans
from scoring.engine.tables.cells import parse_score
from scoring.engine.text import shortened

_LONGEST_SLIP = 2
"""A guard acts on a difference this small even where a short answer puts it beyond the tolerance."""
_ROUNDING = 1e-9


class SequenceScorer:
    """A result depends on the response and the rubric alone. The rubric must be free of `checks.find_problems`."""

    def __init__(self, rubric: SequenceRubric) -> None:
        self.rubric = rubric
        self.strict_rule = _strict_rule_of(rubric.with_tolerances(None).to_json())

    def score(
        self, response: str, language: str = DEFAULT_LANGUAGE, spans: Iterable[Span] = (), earlier: Score | None = None
    ) -> SequenceResult:
        return self.score_answer(Answer(response, language, tuple((start, end) for start, end in spans), earlier))

    def score_answer(self, answer: Answer, *, leave_out: bool = False) -> SequenceResult:
        strict_results = self.strict_rule.apply(answer, leave_out)
        return decide(strict_results, self.rubric, self.rubric.tolerance_for(answer.language))

    def score_answers(self, answers: Iterable[Answer]) -> Iterator[SequenceResult]:
        return map(self.score_answer, answers)


@lru_cache(maxsize=8)
def _strict_rule_of(content: str) -> StrictRule:
    """Shared, so that trying another tolerance compares nothing again."""
    return StrictRule(SequenceRubric.model_validate_json(content))


def parse_earlier(cell: str, rubric: Rubric | SequenceRubric) -> Score | None:
    """A score, or true or false as in the paper. Raises `ValueError` for anything else."""
    truth = {"true": rubric.min_score + 1, "false": rubric.min_score}
    return truth[cell.strip().casefold()] if cell.strip().casefold() in truth else parse_score(cell)


def is_within(delta: float, tolerance: float | None) -> bool:
    return tolerance is not None and delta <= tolerance + _ROUNDING


def decide(strict_results: StrictResults, rubric: SequenceRubric, tolerance: float | None) -> SequenceResult:
    if isinstance(strict_results, UnscorableError):
        return SequenceResult(None, (strict_results.flag,), failure=str(strict_results))
    results = sorted(
        (_decide(strict_result, rubric, tolerance) for strict_result in strict_results), key=_likeliest_first
    )
    if len({result.score for result in results}) == 1:
        return results[0]
    other = next(result for result in results if result.score != results[0].score)
    places = (f"at {_written(each)} it would score {each.score}" for each in (results[0], other))
    return SequenceResult(None, (Flag.AMBIGUOUS,), failure=str(UnscorableError(Flag.AMBIGUOUS, ", and ".join(places))))


def _likeliest_first(result: SequenceResult) -> tuple[Score, bool, float]:
    return -(result.score or 0), result.is_rescued, result.near.delta if result.near else 0


def _written(result: SequenceResult) -> str:
    return written_spans(result.strict_result.spans) if result.strict_result else ""


def _decide(strict_result: StrictResult, rubric: SequenceRubric, tolerance: float | None) -> SequenceResult:
    if strict_result.is_blank:
        return SequenceResult(strict_result.strict, (Flag.BLANK,), strict_result, tolerance=tolerance)
    score = strict_result.strict
    has_credit = score is not None and score > rubric.min_score
    rescuers = [near for near in strict_result.nears if not near.objections and is_within(near.delta, tolerance)]
    rescuer = None
    if rescuers and rubric.raise_partial:
        rescuer = max(rescuers, key=lambda near: near.score)
    elif rescuers and not has_credit:
        rescuer = rescuers[0]
    if rescuer:
        score, has_credit = rescuer.score, True
    higher = (near for near in strict_result.nears if score is None or near.score > score)
    held = ((near, _held_back(near, tolerance, has_credit=has_credit)) for near in higher)
    held_from, reasons = next(((near, reasons) for near, reasons in held if reasons), (None, []))
    notes = [*strict_result.remarks, *reasons]
    flags = tuple(dict.fromkeys(note.flag for note in notes if note.flag))
    if score is None and not flags:
        failure = str(UnscorableError(Flag.NOT_FOUND, f"“{shortened(strict_result.text, 80)}”"))
        return SequenceResult(None, (Flag.NOT_FOUND,), failure=failure)
    # Credit of its own, with more out of reach, needs no comparison.
    shown = rescuer or held_from or (None if has_credit else next(iter(strict_result.nears), None))
    return SequenceResult(
        rubric.min_score if score is None else score,
        flags,
        strict_result,
        shown,
        is_rescued=bool(rescuer),
        tolerance=tolerance,
        notes=tuple(dict.fromkeys(notes)),
    )


def _held_back(near: Near, tolerance: float | None, *, has_credit: bool) -> list[Objection]:
    """Why a response that is near a higher score does not get it."""
    is_near = is_within(near.delta, tolerance)
    if not near.objections:
        reason = f"It is very close to a right answer that scores {near.score}."
        return [Objection(Flag.NEAR_HIGHER, reason)] * is_near
    if tolerance is None or (has_credit and any(each.flag is Flag.PIECE for each in near.objections)):
        return []  # Partial credit is for responses that lack a piece.
    reach = max(_LONGEST_SLIP, *(each.reach for each in near.objections))
    is_near = is_near or (near.comparison.length > 0 and near.comparison.dissimilarity <= reach)
    return list(near.objections) * is_near
