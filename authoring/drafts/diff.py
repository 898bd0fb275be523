"""Two rubrics side by side: what differs, and whose score changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from django.core.paginator import Paginator

from authoring.drafts.drafts import pins_of
from authoring.editor.trial import Trial, try_stored
from authoring.engine.editor.diff import Difference, pin_differences, reasons_since
from authoring.engine.pins import Pin
from authoring.models import Draft
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence
from scoring.engine.evaluation.metrics import agreement
from scoring.engine.points import Score
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import ENGINE_VERSION, Result
from scoring.engine.word_order.stored import WordOrder
from scoring.models import MachineScore, Response, RubricVersion
from scoring.scores.publish import earlier_engine

PAGE_SIZE = 20


class _Move(NamedTuple):
    row: int
    before: Score | None
    after: Score | None
    human: Score | None

    @property
    def name(self) -> str:
        return f"{_written(self.before)}:{_written(self.after)}"

    @property
    def effect(self) -> str:
        """A response is mended if it comes to have its human score, and broken if it had it."""
        return "" if self.human is None else {self.before: "broken", self.after: "mended"}.get(self.human, "")


class ComparedRubric(NamedTuple):
    """One of the two rubrics that are compared."""

    trial: Trial
    pins: Sequence[Pin] = ()
    version: RubricVersion | None = None
    """If it is given, the scores that count are those that were stored for it."""

    @property
    def engine(self) -> int:
        return (self.version and earlier_engine(self.version)) or ENGINE_VERSION

    @property
    def prompts(self) -> Mapping[str, str]:
        """Those that it knows a copied prompt by."""
        rubric = self.version.any_rubric if self.version else self.trial.scorer.rubric
        return rubric.prompts if isinstance(rubric, Rubric) else {}

    @property
    def word_order(self) -> WordOrder | None:
        rubric = self.trial.scorer.rubric
        return rubric.word_order if isinstance(rubric, Rubric) else None


class ComparedScore(NamedTuple):
    """What one side makes of a response."""

    score: Score | None
    shown: Shown | ShownSequence
    stored: MachineScore | None
    """If that has another score than the same rubric would give now."""


class ScoreChange(NamedTuple):
    tried: Any
    before: ComparedScore
    after: ComparedScore
    reasons: list[str]
    effect: str


def side_of(source: Draft | RubricVersion) -> ComparedRubric:
    """A version as it scored, or a draft as it would."""
    if isinstance(source, Draft):
        return ComparedRubric(try_stored(source), source.pins)
    return ComparedRubric(try_stored(source), pins_of(source), source)


def rubric_diff(old: ComparedRubric, new: ComparedRubric, view: Mapping[str, Any]) -> dict[str, Any]:
    """For `_diff.html`. `view` may have a "page", and "show": "mended", "broken" or a move such as "0:1"."""
    if old.engine == new.engine == ENGINE_VERSION and old.prompts == new.prompts:
        old_scores, new_scores = old.trial.scores, new.trial.scores
    else:
        old, new = (side._replace(trial=side.trial.as_scored()) for side in (old, new))
        old_scores, new_scores = _stored_scores(old), _stored_scores(new)
    human_scores = new.trial.human_scores
    rows = enumerate(zip(old_scores, new_scores, human_scores, strict=True))
    moves = [_Move(row, before, after, human) for row, (before, after, human) in rows if before != after]
    sizes = Counter(move.name for move in moves)
    effects = Counter(move.effect for move in moves)
    show = view.get("show") if view.get("show") in ("mended", "broken", *sizes) else ""
    chosen = [move for move in moves if not show or show in (move.effect, move.name)]
    page = Paginator(chosen, PAGE_SIZE).get_page(view.get("page"))
    return {
        "trial": new.trial,
        "differences": _differences(old, new),
        "agreements": [agreement(human_scores, scores) for scores in (old_scores, new_scores)],
        "moves": [(name, *name.split(":"), size) for name, size in sizes.most_common()],
        "counts": {"changed": len(moves), "mended": effects["mended"], "broken": effects["broken"]},
        "show": show,
        "page": page,
        "changes": [_change(old, new, move) for move in page],
    }


def _differences(old: ComparedRubric, new: ComparedRubric) -> list[Difference]:
    if type(old.trial) is not type(new.trial):
        return [Difference("changed", "", "The kind of rubric, and so all of its rules")]
    found = [*new.trial.differences_from(old.trial), *pin_differences(old.pins, new.pins)]
    if old.word_order != new.word_order and not any(side.word_order and side.word_order.off for side in (old, new)):
        kind: Literal["added", "changed"] = "changed" if old.word_order else "added"
        found.insert(0, Difference(kind, "", "The test of word order, which is fitted on the development responses"))
    if old.prompts != new.prompts:
        found.insert(0, Difference("changed", "", "The item's prompt, which a response may not simply copy"))
    if old.engine != new.engine:
        found.insert(0, Difference("changed", "", f"The scoring engine, from {old.engine} to {new.engine}"))
    return found


def _stored_scores(side: ComparedRubric) -> Sequence[Score | None]:
    """A response that has no stored score takes the one that it would be given."""
    if not side.version:
        return side.trial.scores
    development = side.version.machine_scores.filter(response__partition=Response.Partition.DEVELOPMENT)
    stored = dict(development.values_list("response", "score"))
    return [stored.get(side.trial.response(row).response_id, score) for row, score in enumerate(side.trial.scores)]


def _change(old: ComparedRubric, new: ComparedRubric, move: _Move) -> ScoreChange:
    before, after = _scored(old, move.row, move.before), _scored(new, move.row, move.after)
    reasons = new.trial.reasons_for_change(old.trial, move.row) if type(old.trial) is type(new.trial) else []
    if before.stored or after.stored:
        cause = "engine" if old.engine != new.engine or old.prompts == new.prompts else "prompt"
        reasons = [f"The change of {cause} gives it another score.", *_since_stored(before, after), *reasons]
    return ScoreChange(new.trial.response(move.row), before, after, reasons, move.effect)


def _scored(side: ComparedRubric, row: int, score: Score | None) -> ComparedScore:
    shown = side.trial.show(row)
    if not side.version or (shown.result and shown.result.score == score):
        return ComparedScore(score, shown, None)
    stored = side.version.machine_scores.filter(response=side.trial.response(row).response_id).first()
    return ComparedScore(score, shown, stored)


def _since_stored(before: ComparedScore, after: ComparedScore) -> list[str]:
    """Why the earlier rubric would no longer give the score that was stored for it."""
    result = before.shown.result
    if not before.stored or not isinstance(result, Result) or (result.failure and after.score is None):
        return []
    return reasons_since(before.stored.traits, result)


def _written(score: Score | None) -> str:
    return "no score" if score is None else str(score)
