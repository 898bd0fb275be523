"""Two rubrics side by side: what differs, and whose score changes."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator

from authoring.editor.sequence_trial import SequenceTrial
from authoring.editor.trial import Trial, Tried
from authoring.engine.editor.diff import Reasons, differences
from authoring.engine.editor.sequence_diff import sequence_differences
from scoring.display.responses import Shown, show_scored
from scoring.display.sequences import show_answer
from scoring.engine.sequences.study import StudyRow

PAGE_SIZE = 20


class ScoreChange(NamedTuple):
    tried: Tried
    before: Shown
    after: Shown
    reasons: list[str]

    @property
    def verdict(self) -> str:
        human, scores = self.tried.human, [shown.result and shown.result.score for shown in (self.before, self.after)]
        return "" if human is None or human not in scores else "mended" if human == scores[1] else "broken"


def rubric_diff(old: Trial, new: Trial, view: Mapping[str, Any]) -> dict[str, Any]:
    """For `_comparison.html`. `view` may have a "page", and "show": "mended", "broken" or a move such as "0:1"."""
    before, after, show = old.outcome, new.outcome, view.get("show", "")
    changed = after.is_scored & (before.scores != after.scores)
    masks = {"mended": changed & after.is_right, "broken": changed & before.is_right}
    moves = [(f"{first}:{then}", first, then, size) for first, then, size in before.moves_to(after)]
    masks |= {name: before.given(first) & after.given(then) for name, first, then, _ in moves}
    chosen = masks.get(show, changed)
    shown = Paginator(new.among(chosen), PAGE_SIZE).get_page(view.get("page"))
    earlier = old.among(chosen)[max(shown.start_index() - 1, 0) : shown.end_index()]
    reasons = Reasons(old.scorer.rubric, new.scorer.rubric)
    return {
        "differences": differences(before.rubric, after.rubric),
        "agreements": [old.agreement, new.agreement],
        "moves": moves,
        "counts": {"changed": int(changed.sum()), **{name: int(masks[name].sum()) for name in ("mended", "broken")}},
        "show": show if show in masks else "",
        "page": shown,
        "changes": [_change(first, then, reasons) for first, then in zip(earlier, shown, strict=True)],
    }


def _change(old: Tried, new: Tried, reasons: Reasons) -> ScoreChange:
    before, after = (show_scored(each.text, each.language, each.result) for each in (old, new))
    why = reasons.between(before.explanation, after.explanation) if before.explanation and after.explanation else []
    return ScoreChange(new, before, after, why)


def sequence_diff(old: SequenceTrial, new: SequenceTrial, view: Mapping[str, Any]) -> dict[str, Any]:
    """For `_comparison.html`, as `comparisons.comparison` is for math."""
    changed = [pair for pair in zip(old.tried, new.tried, strict=True) if pair[0].result.score != pair[1].result.score]
    moves = Counter(_move(*pair) for pair in changed)
    verdicts = Counter(_verdict(*pair) for pair in changed)
    show = view.get("show", "")
    show = show if show in ("mended", "broken", *map(":".join, moves)) else ""
    chosen = [pair for pair in changed if show in ("", _verdict(*pair), ":".join(_move(*pair)))]
    page = Paginator(chosen, PAGE_SIZE).get_page(view.get("page"))
    return {
        "differences": sequence_differences(old.rubric, new.rubric),
        "agreements": [old.agreement, new.agreement],
        "moves": [(":".join(move), *move, count) for move, count in sorted(moves.items())],
        "counts": {"changed": len(changed), "mended": verdicts["mended"], "broken": verdicts["broken"]},
        "show": show,
        "page": page,
        "changes": [
            {
                "tried": after.observed,
                "before": show_answer(before.observed.answer, old.study.rubric, before.result),
                "after": show_answer(after.observed.answer, new.study.rubric, after.result),
                "reasons": after.result.summary,
                "verdict": _verdict(before, after),
            }
            for before, after in page
        ],
    }


def _move(before: StudyRow, after: StudyRow) -> tuple[str, ...]:
    return tuple("no score" if row.result.score is None else str(row.result.score) for row in (before, after))


def _verdict(before: StudyRow, after: StudyRow) -> str:
    human = after.observed.human
    return "" if human is None else {before.result.score: "broken", after.result.score: "mended"}.get(human, "")
