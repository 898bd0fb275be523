"""Prepares a response for a page: drawn as the student meant it, with the rubric's matches marked."""

from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from scoring.engine.explanation import ExplanationData
from scoring.engine.flags import UnscorableError
from scoring.engine.markup.drawing import draw
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Result, Scorer, try_reading
from scoring.engine.tables.cells import shortened
from scoring.models import Item

_LONGEST_UNREAD = 2000


class Shown(NamedTuple):
    html: SafeString
    language: str
    result: Result | None = None
    explanation: ExplanationData | None = None


def show(text: str, language: str, scorer: Scorer | None = None) -> Shown:
    reading = try_reading(text, language)
    result = scorer.score_reading(reading) if scorer else None
    explanation = result.explanation if result else None
    if isinstance(reading, UnscorableError):
        return Shown(escape(shortened(text, _LONGEST_UNREAD)), language, result)
    html = mark_safe(draw(reading.plain, explanation.marks() if explanation else ()))  # `draw` escapes all text.
    return Shown(html, language, result, explanation.as_data() if explanation else None)


def show_prompts(item: Item, *, first: str = "") -> list[Shown]:
    """`first` is the language to put in front."""
    texts = sorted(item.texts.exclude(prompt=""), key=lambda text: text.language != first)
    return [show(text.prompt, text.language) for text in texts]


def scorer_for(item: Item) -> Scorer | None:
    """For the rubric in use."""
    return _scorer_from(item.version.rubric.to_json()) if item.version else None


@lru_cache(maxsize=32)
def _scorer_from(content: str) -> Scorer:
    return Scorer(Rubric.model_validate_json(content))
