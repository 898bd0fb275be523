import warnings
from typing import Literal

from mpt_studio.columns import Column, answers_of, scores_of
from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric


def learn(
    responses: Column,
    scores: Column,
    *,
    language: str | Column = DEFAULT_LANGUAGE,
    preset: Literal["best", "paper"] = "best",
    seed: int = 0,
) -> Rubric:
    """From the responses that have a score. The same seed gives the rubric that `mpt learn` does."""
    from authoring.engine import learner  # Loads numba, which scoring should not wait for.
    from authoring.engine.learning.examples import Example
    from authoring.engine.learning.settings import PRESETS

    if preset not in PRESETS:
        raise InputError(f'There is no preset "{preset}". Choose one of: {", ".join(PRESETS)}.')
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    answers = answers_of(responses, language)
    rows = zip(answers, scores_of("scores", scores, len(answers)), strict=True)
    examples = [Example(answer.text, own, answer.language) for answer, own in rows if own is not None]
    learned = learner.learn(examples, PRESETS[preset], seed=seed)
    for warning in learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return learned.rubric
