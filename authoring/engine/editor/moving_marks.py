"""Carries a rubric's marks over to other stimuli, by the words that they mark."""

from collections.abc import Mapping, Sequence

from scoring.engine.sequences.rubric import LanguageSettings, Reference, SequenceRubric
from scoring.engine.spans import Span

_NO_MARKS: Mapping[str, tuple[Span, ...]] = {"minimum": (), "maximum": (), "forbidden": ()}


def on_stimuli(rubric: SequenceRubric, stimuli: Mapping[str, str]) -> tuple[SequenceRubric, list[str]]:
    """The rubric with just those stimuli, and a sentence for each language in which something had to change."""
    languages, remarks = {}, []
    for language, stimulus in sorted(stimuli.items()):
        old = _settings_for(rubric, language)
        marks = {name: _moved(getattr(old, name), old.stimulus, stimulus) for name in _NO_MARKS}
        # All or none, since the rules name the pieces by their numbers.
        is_whole = old.stimulus and None not in marks.values()
        languages[language] = old.model_copy(update={"stimulus": stimulus, **(marks if is_whole else _NO_MARKS)})
        if old.stimulus != stimulus:
            outcome = "The marks were moved to the same words in it." if is_whole else "Mark it afresh."
            remarks.append(f"In {language}, the draft has this item's own stimulus. {outcome}")
    used = {rubric.settings_language(language) for language in stimuli}
    if unused := [tag for tag in rubric.languages if tag not in used]:
        remarks.append(f"These languages were left out, since this item has no stimulus in them: {', '.join(unused)}.")
    fitted = rubric.changed(languages=languages)
    references = tuple(_reference_in(fitted, reference, rubric) for reference in rubric.references)
    return fitted.changed(references=references), remarks


def _settings_for(rubric: SequenceRubric, language: str) -> LanguageSettings:
    tag = rubric.settings_language(language)
    return rubric.languages[tag] if tag else LanguageSettings()


def _moved(spans: Sequence[Span], old: str, new: str) -> tuple[Span, ...] | None:
    """None unless the words of each span stand in the new text just once."""
    if old == new:
        return tuple(spans)
    marked = [old[start:end] for start, end in spans]
    if any(new.count(words) != 1 for words in marked):
        return None
    return tuple((new.index(words), new.index(words) + len(words)) for words in marked)


def _reference_in(fitted: SequenceRubric, reference: Reference, source: SequenceRubric) -> Reference:
    """One whose words have no one place in the new stimulus is kept as text."""
    old, new = (_settings_for(rubric, reference.language).stimulus for rubric in (source, fitted))
    spans = _moved(reference.spans, old, new)
    words = " ".join(old[start:end] for start, end in reference.spans)
    changes = {"spans": (), "response": reference.response or words} if spans is None else {"spans": spans}
    return reference.model_copy(update=changes)
