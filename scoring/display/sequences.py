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
    in_language: LanguageSettings | None = None
    spans: tuple[Span, ...] = ()

    @property
    def is_sequence(self) -> bool:
        return True

    @property
    def drawn_stimulus(self) -> SafeString:
        """The stimulus with the highlight lit, if both are known."""
        return draw_stimulus(self.in_language, self.spans) if self.in_language and self.spans else mark_safe("")


def show_answer(answer: Answer, rubric: SequenceRubric, result: SequenceResult) -> ShownSequence:
    tag, strict_result = rubric.settings_language(answer.language), result.strict_result
    text = strict_result.text if strict_result else answer.text or written_spans(answer.spans)
    in_language = rubric.languages[tag] if tag else None
    spans = strict_result.spans if strict_result else answer.spans
    return ShownSequence(as_html(text), answer.language, result, in_language, spans)


def as_html(text: str) -> SafeString:
    return escape(shortened(text.strip(), _LONGEST))


def draw_stimulus(in_language: LanguageSettings, highlighted: Iterable[Span] = ()) -> SafeString:
    """The editor's script draws the same classes."""
    layers = {"maximum": in_language.maximum, "minimum": in_language.minimum, "forbidden": in_language.forbidden}
    layers["lit"] = tuple(highlighted)
    text = in_language.stimulus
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
            for own in (in_language.minimum, in_language.forbidden)
            for number, span in enumerate(own, 1)
            if span[0] == start
        ]
        label = format_html(' data-number="{}"', ",".join(numbers)) if numbers else ""
        tag = "mark" if "lit" in classes else "span"
        drawn.append(format_html('<{0} class="{1}"{2}>{3}</{0}>', tag, " ".join(classes), label, text[start:end]))
    return mark_safe("".join(drawn))
