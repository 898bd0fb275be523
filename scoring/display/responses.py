"""Prepares a response for a page: drawn as the student meant it, with the rubric's matches marked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from scoring.db.prepared import prepared
from scoring.display.sequences import ShownSequence, as_html, show_answer
from scoring.engine.answer import Cells
from scoring.engine.explanation_tree import ExplanationData, TraitData
from scoring.engine.flags import UnscorableError
from scoring.engine.markup.drawing import ColouredSpan, draw
from scoring.engine.parts.division import with_part_columns
from scoring.engine.plain_words import group_in_plain_words
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Path
from scoring.engine.scorer import Result, Scorer, try_reading
from scoring.engine.sequences.rubric import LanguageSettings
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.engine.text import shortened
from scoring.models import Item, ItemText, Response
from scoring.scores.answers import answers_of, highlighted_text, stimulus_for
from scoring.scores.machine import scorer_of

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
        for trait, rubric_result in zip(traits, self.result.explanation.rubric_result.traits, strict=True):
            for evidence, own in zip(trait["evidence"], rubric_result.evidence, strict=True):
                for group, rules in zip(evidence["groups"], own.groups, strict=True):
                    group["label"] = group_in_plain_words(self.result.explanation.rules_of(rules))
        return traits


def show(text: str, language: str, scorer: Scorer | None = None, cells: Cells = ()) -> Shown:
    reading = try_reading(with_part_columns(text, cells), language)
    return _shown(text, language, reading, scorer.score_reading(reading, cells) if scorer else None)


def show_scored(text: str, language: str, result: Result, more_marks: Sequence[ColouredSpan] = ()) -> Shown:
    """For a response that has been scored already."""
    reading = result.explanation.reading if result.explanation else try_reading(text, language)
    return _shown(text, language, reading, result, more_marks)


def show_evidence(text: str, language: str, result: Result, path: Path) -> Shown:
    """With only the matches of the evidence at `path` marked."""
    shown = show_scored(text, language, result)
    if not result.explanation:
        return shown
    inside = "".join(f"{step}." for step in path)
    marks = [mark for mark in result.explanation.marks() if mark.rule.startswith(inside)]
    return shown._replace(html=mark_safe(draw(result.explanation.reading.plain, marks)))  # `draw` escapes all text.


def _shown(
    text: str,
    language: str,
    reading: Reading | UnscorableError,
    result: Result | None,
    more_marks: Sequence[ColouredSpan] = (),
) -> Shown:
    explanation = result.explanation if result else None
    if isinstance(reading, UnscorableError):
        return Shown(escape(shortened(text, _LONGEST_UNREAD)), language, result)
    marks = [*(explanation.marks() if explanation else ()), *more_marks]
    html = mark_safe(draw(reading.plain, marks))  # `draw` escapes all text.
    return Shown(html, language, result, explanation.as_data() if explanation else None)


def show_responses(item: Item, responses: Iterable[Response], *, scored: bool = True) -> list[Shown | ShownSequence]:
    """For an item of any kind. Without `scored`, nothing shows what the rubric in use makes of them."""
    scorer = scorer_of(item.version) if item.version and scored else None
    if isinstance(scorer, SequenceScorer):
        answers = answers_of(responses, scorer.rubric)
        return [show_answer(answer, scorer.rubric, scorer.score_answer(answer)) for answer in answers]
    if scorer:
        return [
            show(answer.text, answer.language, scorer, answer.cells) for answer in answers_of(responses, scorer.rubric)
        ]
    if item.is_math:
        return [
            show(response.text, response.language, cells=tuple(response.attributes.items())) for response in responses
        ]
    return [
        ShownSequence(
            as_html(highlighted_text(item, response)),
            response.language,
            in_language=LanguageSettings(stimulus=stimulus_for(item, response.language)),
            spans=tuple((start, end) for start, end in response.spans),
        )
        for response in responses
    ]


def show_prompts(item: Item, *, first: str = "") -> list[ItemText]:
    """Return the texts that have a prompt, for `scoring/_prompts.html`. `first` is the language to put in front."""
    return sorted(_texts_with_prompts(item.pk), key=lambda text: text.language != first)


@prepared
def _texts_with_prompts(item_id: int) -> QuerySet[ItemText]:
    return ItemText.objects.filter(item=item_id).exclude(prompt="")
