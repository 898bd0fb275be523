"""Two rubrics side by side: what differs, and whose score changes."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator

from authoring.editor.trial import Trial
from scoring.display.responses import Shown
from scoring.display.sequences import ShownSequence

PAGE_SIZE = 20


class _Move(NamedTuple):
    row: int
    before: int | None
    after: int | None
    human: int | None

    @property
    def name(self) -> str:
        return f"{_written(self.before)}:{_written(self.after)}"

    @property
    def effect(self) -> str:
        """A response is mended if it comes to have its human score, and broken if it had it."""
        return "" if self.human is None else {self.before: "broken", self.after: "mended"}.get(self.human, "")


class ScoreChange(NamedTuple):
    tried: Any
    before: Shown | ShownSequence
    after: Shown | ShownSequence
    reasons: list[str]
    effect: str


def rubric_diff(old: Trial, new: Trial, view: Mapping[str, Any]) -> dict[str, Any]:
    """For `_diff.html`. `view` may have a "page", and "show": "mended", "broken" or a move such as "0:1"."""
    rows = enumerate(zip(old.scores, new.scores, new.human_scores, strict=True))
    moves = [_Move(row, before, after, human) for row, (before, after, human) in rows if before != after]
    sizes = Counter(move.name for move in moves)
    effects = Counter(move.effect for move in moves)
    show = view.get("show") if view.get("show") in ("mended", "broken", *sizes) else ""
    chosen = [move for move in moves if not show or show in (move.effect, move.name)]
    page = Paginator(chosen, PAGE_SIZE).get_page(view.get("page"))
    return {
        "differences": new.differences_from(old),
        "agreements": [old.agreement, new.agreement],
        "moves": [(name, *name.split(":"), size) for name, size in sizes.most_common()],
        "counts": {"changed": len(moves), "mended": effects["mended"], "broken": effects["broken"]},
        "show": show,
        "page": page,
        "changes": [_change(old, new, move) for move in page],
    }


def _change(old: Trial, new: Trial, move: _Move) -> ScoreChange:
    row = move.row
    return ScoreChange(new.response(row), old.show(row), new.show(row), new.reasons_for_change(old, row), move.effect)


def _written(score: int | None) -> str:
    return "no score" if score is None else str(score)
