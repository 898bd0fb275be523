"""Prepares a response for a page: drawn as the student meant it, with the rubric's matches marked."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from scoring.engine.explanation import ExplanationData, TraitData
from scoring.engine.flags import UnscorableError
from scoring.engine.markup.drawing import Mark, draw
from scoring.engine.plain_words import group_in_plain_words
from scoring.engine.reading.reader import Reading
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

    @property
    def traits_in_plain_words(self) -> list[TraitData]:
        """The explanation's, with each group labelled for a page and not as in a rubric file."""
        if not (self.result and self.result.explanation):
            return []
        traits = self.result.explanation.as_data()["traits"]
        for trait, verdict in zip(traits, self.result.explanation.verdict.traits, strict=True):
            for evidence, own in zip(trait["evidence"], verdict.evidence, strict=True):
                for group, rules in zip(evidence["groups"], own.groups, strict=True):
                    group["label"] = group_in_plain_words(rules.rules)
        return traits


def show(text: str, language: str, scorer: Scorer | None = None) -> Shown:
    reading = try_reading(text, language)
    return _shown(text, language, reading, scorer.score_reading(reading) if scorer else None)


def show_scored(text: str, language: str, result: Result, more_marks: Sequence[Mark] = ()) -> Shown:
    """For a response that has been scored already."""
    reading = result.explanation.reading if result.explanation else try_reading(text, language)
    return _shown(text, language, reading, result, more_marks)


def _shown(
    text: str, language: str, reading: Reading | UnscorableError, result: Result | None, more_marks: Sequence[Mark] = ()
) -> Shown:
    explanation = result.explanation if result else None
    if isinstance(reading, UnscorableError):
        return Shown(escape(shortened(text, _LONGEST_UNREAD)), language, result)
    marks = [*(explanation.marks() if explanation else ()), *more_marks]
    html = mark_safe(draw(reading.plain, marks))  # `draw` escapes all text.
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
