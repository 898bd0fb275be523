"""Draws one response for the editor's list. An edit leaves most of them as they were, so drawings are remembered."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from authoring.trials import Tried
from scoring.engine.markup.drawing import Mark
from scoring.engine.rules.matcher import Matcher
from scoring.showing import show_scored


@dataclass(frozen=True)
class _Sample:
    tried: Tried = field(compare=False)
    looks: Hashable
    """All that shows of it while its explanation is folded away."""
    proposed: tuple[Mark, ...]
    is_sent: bool


def sample_html(tried: Tried, proposal: Matcher | None, *, is_sent: bool, is_explained: bool) -> SafeString:
    """`proposal` finds a suggested rule, whose matches are marked too."""
    *response, result = tried
    marks: list[Mark] = []
    proposed: list[Mark] = []
    if explanation := result.explanation:
        marks, plain = explanation.marks(), explanation.reading.plain
        for span in proposal.find(explanation.reading).get(0, ()) if proposal else ():
            proposed.append(Mark(*plain.in_original(*span), rule="proposal", title="The suggested rule"))
    traits = [(each.trait.name, each.earned) for each in explanation.verdict.traits] if explanation else []
    sample = _Sample(tried, (*response, result.score, result.flags, *traits, *marks), tuple(proposed), is_sent)
    return _draw(sample, is_explained=True) if is_explained else _remembered(sample)


def _draw(sample: _Sample, *, is_explained: bool = False) -> SafeString:
    each = sample.tried
    shown = show_scored(each.text, each.language, each.result, sample.proposed)
    context = {"each": each, "shown": shown, "is_sent": sample.is_sent, "is_explained": is_explained}
    return render_to_string("authoring/_sample.html", context)


_remembered = lru_cache(maxsize=400)(_draw)
