"""Suggests other wordings for a draft's ideas, and saves those that its author accepts."""

import math
from collections.abc import Collection
from typing import NamedTuple

from django.conf import settings

from authoring.drafts.drafts import save_draft
from authoring.editor.math_trial import try_math_rubric
from authoring.engine.drafting.suggestions import SuggestedWording, suggest_wordings
from authoring.engine.drafting.wordings import with_wording, without_wording
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.rule_kinds import PhraseRule
from scoring.engine.rules.checks import check_rule
from scoring.engine.scorer import try_reading
from scoring.engine.sentence_model.model import sentence_model
from scoring.models import User

MOST_SEARCHED = 3000
"""Responses. Of more, an even sample is searched."""


class WordingSuggestions(NamedTuple):
    suggestions: list[SuggestedWording]
    searched: int
    total: int
    """The number of development responses."""
    missing_model: str
    """Why no wording was suggested by its meaning, if the sentence model was not there."""


def wording_suggestions(draft: Draft, rejected: Collection[tuple[str, str]] = ()) -> WordingSuggestions:
    """From the item's development responses, scored or not. Raises `InputError` for a draft that has a problem."""
    item = draft.item
    rubric = _rubric_of(draft).without_blanks()
    trial = try_math_rubric(item, rubric)
    if trial.errors:
        raise InputError(f"The draft is unfinished. {trial.errors[0]}")
    if rubric.placeholders:
        raise InputError("Wordings are not suggested for a rubric whose numbers vary by student.")
    readings = trial.development.corpus.readings
    sample = readings[:: math.ceil(len(readings) / MOST_SEARCHED) or 1]
    prompts = [try_reading(text, language) for language, text in trial.scorer.rubric.prompts.items()]
    model = sentence_model(settings.MPT_EMBEDDING_MODEL)
    has_model = model.embed_if_downloaded([draft.name]) is not None
    suggestions = suggest_wordings(
        trial.scorer.rubric,
        [reading for reading in sample if isinstance(reading, Reading)],
        prompts=[prompt for prompt in prompts if isinstance(prompt, Reading)],
        model_answers=[answer for answers in item.model_answers.values() for answer in answers],
        embed=model.embed_if_downloaded,
        rejected=rejected,
    )
    missing = "" if has_model else model.missing or "The sentence model has not been downloaded yet."
    return WordingSuggestions(suggestions, len(sample), trial.total, missing)


def accept_wording(*, draft: Draft, user: User, revision: int, term: str, wording: str) -> Draft:
    """Makes a wording count wherever a term does. `revision` is the one that it was suggested for."""
    check_rule(PhraseRule(phrase=wording))
    return _save(draft, user, revision, with_wording(_rubric_of(draft), term, wording))


def withdraw_wording(*, draft: Draft, user: User, revision: int, wording: str) -> Draft:
    """Undoes `accept_wording`, and keeps whatever else has been changed since."""
    return _save(draft, user, revision, without_wording(_rubric_of(draft), wording))


def _rubric_of(draft: Draft) -> Rubric:
    if draft.is_set_aside or not draft.item.is_math:
        raise InputError("Wordings are suggested only for a rubric with traits, on a math-plus-text item.")
    return draft.rubric


def _save(draft: Draft, user: User, revision: int, rubric: Rubric) -> Draft:
    checked = parse_rubric(rubric.to_data())  # It may have grown past a limit.
    return save_draft(draft=draft, user=user, revision=revision, name=draft.name, rubric=checked)
