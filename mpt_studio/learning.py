import warnings
from collections.abc import Sequence
from statistics import mode
from typing import Literal

from mpt_studio.columns import Column, answers_of, scores_of
from scoring.engine.errors import InputError
from scoring.engine.prompts.words import prompt_words
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric


def learn(
    responses: Column,
    scores: Column,
    *,
    language: str | Column = DEFAULT_LANGUAGE,
    preset: Literal["best", "paper"] = "best",
    seed: int = 0,
    prompt: str = "",
    model_answers: Sequence[str] = (),
    guide: str = "",
) -> Rubric:
    """From the responses that have a score. The same seed gives the rubric that `mpt learn` does.

    The prompt, the model answers and the scoring guide are taken to be in the commonest language of the responses.
    """
    from authoring.engine import learner  # Loads numba, which scoring should not wait for.
    from authoring.engine.learning.examples import Example, Guidance
    from authoring.engine.learning.settings import PRESETS

    if preset not in PRESETS:
        raise InputError(f'There is no preset "{preset}". Choose one of: {", ".join(PRESETS)}.')
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    answers = answers_of(responses, language)
    rows = zip(answers, scores_of("scores", scores, len(answers)), strict=True)
    examples = [Example(answer.text, own, answer.language) for answer, own in rows if own is not None]
    usual = mode([example.language for example in examples] or [DEFAULT_LANGUAGE])
    models = [model_answers] if isinstance(model_answers, str) else list(model_answers)
    guidance = Guidance(
        {usual: prompt_words(prompt, usual)} if prompt else {},
        {usual: models} if models else {},
        {usual: guide} if guide else {},
    )
    learned = learner.learn(examples, PRESETS[preset], seed=seed, guidance=guidance)
    for warning in learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return learned.rubric
