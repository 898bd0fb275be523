"""Prepares a highlight, a short answer or an action sequence for a page. None of them holds markup."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from scoring.engine.answer import Answer
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.sequences.rubric import LanguageSettings, SequenceRubric
from scoring.engine.spans import Span, written_spans
from scoring.engine.text import shortened

_LONGEST = 2000


class ShownSequence(NamedTuple):
    html: SafeString
    language: str
    result: SequenceResult | None = None
    edition: LanguageSettings | None = None
    spans: tuple[Span, ...] = ()

    @property
    def is_sequence(self) -> bool:
        return True

    @property
    def passage(self) -> SafeString:
        """The stimulus with the highlight lit, if both are known."""
        return draw_stimulus(self.edition, self.spans) if self.edition and self.spans else mark_safe("")


def show_answer(answer: Answer, rubric: SequenceRubric, result: SequenceResult) -> ShownSequence:
    tag, finding = rubric.settings_language(answer.language), result.finding
    text = finding.text if finding else answer.text or written_spans(answer.spans)
    edition = rubric.languages[tag] if tag else None
    spans = finding.spans if finding else answer.spans
    return ShownSequence(as_html(text), answer.language, result, edition, spans)


def as_html(text: str) -> SafeString:
    return escape(shortened(text.strip(), _LONGEST))


def draw_stimulus(edition: LanguageSettings, highlighted: Iterable[Span] = ()) -> SafeString:
    """The editor's script draws the same classes."""
    layers = {"maximum": edition.maximum, "minimum": edition.minimum, "forbidden": edition.forbidden}
    layers["lit"] = tuple(highlighted)
    text = edition.stimulus
    edges = {
        0,
        len(text),
        *(min(max(edge, 0), len(text)) for spans in layers.values() for span in spans for edge in span),
    }
    drawn = []
    for start, end in pairwise(sorted(edges)):
        classes = [name for name, spans in layers.items() if any(first <= start < last for first, last in spans)]
        numbers = [
            str(number)
            for own in (edition.minimum, edition.forbidden)
            for number, span in enumerate(own, 1)
            if span[0] == start
        ]
        label = format_html(' data-number="{}"', ",".join(numbers)) if numbers else ""
        tag = "mark" if "lit" in classes else "span"
        drawn.append(format_html('<{0} class="{1}"{2}>{3}</{0}>', tag, " ".join(classes), label, text[start:end]))
    return mark_safe("".join(drawn))
