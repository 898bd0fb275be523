"""Two rubrics side by side: what differs, and whose score changes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.paginator import Paginator

from authoring.engine.differences import differences
from authoring.engine.reasons import Reasons
from authoring.trials import Trial, Tried
from scoring.showing import Shown, show_scored

PAGE_SIZE = 20


class Change(NamedTuple):
    tried: Tried
    before: Shown
    after: Shown
    reasons: list[str]

    @property
    def verdict(self) -> str:
        human, scores = self.tried.human, [shown.result and shown.result.score for shown in (self.before, self.after)]
        return "" if human is None or human not in scores else "mended" if human == scores[1] else "broken"


def comparison(old: Trial, new: Trial, view: Mapping[str, Any]) -> dict[str, Any]:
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


def _change(old: Tried, new: Tried, reasons: Reasons) -> Change:
    before, after = (show_scored(each.text, each.language, each.result) for each in (old, new))
    why = reasons.between(before.explanation, after.explanation) if before.explanation and after.explanation else []
    return Change(new, before, after, why)
