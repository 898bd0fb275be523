"""Two highlight or reference rubrics side by side: what differs, and whose score changes."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator

from authoring.comparisons import PAGE_SIZE
from authoring.engine.sequence_differences import sequence_differences
from authoring.sequences.trials import SequenceTrial
from scoring.engine.sequences.study import Row
from scoring.showing_sequences import show_answer


def sequence_comparison(old: SequenceTrial, new: SequenceTrial, view: Mapping[str, Any]) -> dict[str, Any]:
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


def _move(before: Row, after: Row) -> tuple[str, ...]:
    return tuple("no score" if row.result.score is None else str(row.result.score) for row in (before, after))


def _verdict(before: Row, after: Row) -> str:
    human = after.observed.human
    return "" if human is None else {before.result.score: "broken", after.result.score: "mended"}.get(human, "")
