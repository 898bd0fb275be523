"""What an item tells review before anything is rated, and the clusters as the kernel then sees them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from clustering.engine.likeness import Likeness, Subject
from clustering.engine.symbols import uniform_form
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.sentence_model.model import (
    MOST_EMBEDDED_CHARACTERS,
    Embed,
    Vectors,
    in_batches,
    no_model,
    suits_the_model,
)
from scoring.engine.sequences.rubric import settings_language
from scoring.engine.sequences.symbols import Symbols

_MOST_MODEL_ANSWERS = 50


@dataclass(frozen=True)
class ItemContext:
    max_score: Score | None = None
    """That of the model answers. By default, the highest score that has been given."""
    model_answers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By language, as the prompts are."""
    prompts: Mapping[str, str] = field(default_factory=dict)
    symbols: Symbols = Symbols.GRAPHEMES
    embed: Embed = no_model


def likeness_in(context: ItemContext, clusters: Sequence[Subject], tick: Callable[[], None]) -> Likeness:
    """Its subjects are the clusters, and after them the model answers in the clusters' languages."""
    subjects = list(clusters)
    prompts = {}
    for language in dict.fromkeys(cluster.language for cluster in clusters):
        tag = settings_language(language, list(context.model_answers))
        for text in context.model_answers[tag][:_MOST_MODEL_ANSWERS] if tag else ():
            form = uniform_form(text, language, context.symbols)
            if form.is_readable and form.symbols:
                subjects.append(Subject(form, language, 1, text=text, is_model_answer=True))
        if tag and tag in context.prompts:
            prompts[language] = uniform_form(context.prompts[tag], language)
    return Likeness(subjects, _vectors(context, subjects, tick), prompts)


def _vectors(context: ItemContext, subjects: Sequence[Subject], tick: Callable[[], None]) -> Vectors | None:
    """None without a model, for highlights, actions and math, and for an item that would take too long."""
    if context.symbols is Symbols.ACTIONS or any(subject.form.spans for subject in subjects):
        return None
    if sum(len(subject.form.symbols) for subject in subjects) > MOST_EMBEDDED_CHARACTERS:
        return None  # Listing all their symbols would take much memory.
    if not suits_the_model([symbol for subject in subjects for symbol in subject.form.symbols]):
        return None
    return in_batches(context.embed, [_without_markup(subject) for subject in subjects], tick)


def _without_markup(subject: Subject) -> str:
    if "<" not in subject.text and "\\" not in subject.text:
        return subject.text
    reading = try_reading(subject.text, subject.language)
    return reading.plain.text if isinstance(reading, Reading) else ""
