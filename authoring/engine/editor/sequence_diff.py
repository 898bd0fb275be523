"""What changed between two highlight or reference rubrics, in an author's words."""

from collections.abc import Iterator
from itertools import zip_longest

from authoring.engine.editor.diff import Difference
from scoring.engine.sequences.rubric import LanguageSettings, Reference, SequenceRubric
from scoring.engine.spans import Span, written_spans
from scoring.engine.text import shortened

_MOST_LISTED = 10
_SETTINGS = {
    "kind": "The kind",
    "min_score": "The lowest score",
    "tolerance": "The tolerance",
    "symbols": "What is compared",
    "keep": "What is not ignored in comparing",
    "guards_off": "The guards that are off",
    "raise_partial": "Raising partial credit",
    "extra_words": "Allowing extra words",
    "earlier_column": "The column of earlier scores",
    "use_human_scores": "Taking right answers from human scores",
}


def sequence_differences(old: SequenceRubric, new: SequenceRubric) -> list[Difference]:
    found = [*_in_settings("", old, new, _SETTINGS)]
    before, after = ([f"Score {rule.score} when {rule.when}" for rule in each.rules_in_use] for each in (old, new))
    found += _in_lists("Rules", before, after)
    for tag in sorted({*old.languages, *new.languages}):
        found += _in_language(
            f"Language {tag}", old.languages.get(tag, LanguageSettings()), new.languages.get(tag, LanguageSettings())
        )
    for place, is_seen in (("Reference answers", False), ("Answers taken from the imported scores", True)):
        before, after = ([_worded(own) for own in each.references if bool(own.seen) == is_seen] for each in (old, new))
        found += _in_lists(place, before, after)
    return found


def _in_settings(place: str, old: object, new: object, labels: dict[str, str]) -> Iterator[Difference]:
    for field, label in labels.items():
        if (before := getattr(old, field)) != (after := getattr(new, field)):
            yield Difference("changed", place, f"{label}, from {_shown(before)} to {_shown(after)}")


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(value).replace("_", " ") or "none"
    return "none" if value in (None, "") else f"{value:g}" if isinstance(value, float) else str(value)


def _in_lists(place: str, old: list[str], new: list[str]) -> Iterator[Difference]:
    for own, others in ((old, set(new)), (new, set(old))):
        changed = [text for text in own if text not in others]
        more = [f"And {len(changed) - _MOST_LISTED:,} more"] * (len(changed) > _MOST_LISTED)
        yield from (
            Difference("removed" if own is old else "added", place, text) for text in changed[:_MOST_LISTED] + more
        )


def _in_language(place: str, old: LanguageSettings, new: LanguageSettings) -> Iterator[Difference]:
    if old.stimulus != new.stimulus:
        yield Difference(
            "added" if not old.stimulus else "changed" if new.stimulus else "removed", place, "The stimulus"
        )
    yield from _in_settings(place, old, new, {"tolerance": "Its tolerance", "negations": "Its own negations"})
    for field, noun in (("minimum", "Minimum piece"), ("maximum", "Maximum part"), ("forbidden", "Forbidden region")):
        for number, (before, after) in enumerate(zip_longest(getattr(old, field), getattr(new, field)), 1):
            if not (before and after):
                quoted = _quoted(old, before) if before else _quoted(new, after)
                yield Difference("removed" if before else "added", place, f"{noun} {number}: {quoted}")
            elif before != after:
                text = f"{noun} {number}, from {_quoted(old, before)} to {_quoted(new, after)}"
                yield Difference("changed", place, text)


def _quoted(in_language: LanguageSettings, span: Span) -> str:
    text = in_language.stimulus[slice(*span)]
    return f"“{text if len(text) <= 100 else f'{text[:48]} … {text[-48:]}'}” ({span[0]}-{span[1]})"


def _worded(reference: Reference) -> str:
    spans = written_spans(reference.spans)
    details = ", ".join(filter(None, (f"score {reference.score}", reference.language, spans)))
    return f"“{shortened(reference.response, 300)}” ({details})"
