import warnings
from collections.abc import Sequence
from statistics import mode
from typing import Literal

from mpt_studio.cells import Table, columns_of_table, rows_of
from mpt_studio.columns import Column, answers_of, scores_of
from scoring.engine.cache import rare_garbage_collection
from scoring.engine.errors import InputError
from scoring.engine.prompts.words import prompt_words
from scoring.engine.question_columns.evidence import Row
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
    columns: Table | None = None,
    question_columns: Column | None = None,
) -> Rubric:
    """From the responses that have a score. The same seed gives the rubric that `mpt learn` does.

    The prompt, the model answers and the scoring guide are taken to be in the commonest language of the responses.
    `columns` and `question_columns` are those of `cluster`.
    """
    from authoring.engine import learner  # Loads numba, which scoring should not wait for.
    from authoring.engine.learning.data import TrainingData
    from authoring.engine.learning.examples import Example, Guidance
    from authoring.engine.learning.settings import PRESETS
    from authoring.engine.varying_numbers import for_varying_numbers

    if preset not in PRESETS:
        raise InputError(f'There is no preset "{preset}". Choose one of: {", ".join(PRESETS)}.')
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    answers = answers_of(responses, language)
    given = scores_of("scores", scores, len(answers))
    entries = zip(answers, rows_of({} if columns is None else columns, len(answers)), given, strict=True)
    rows = [Row(answer.text, cells, answer.language, score) for answer, cells, score in entries if score is not None]
    examples = [Example(row.text, row.score, row.language) for row in rows if row.score is not None]
    usual = mode([example.language for example in examples] or [DEFAULT_LANGUAGE])
    models = [model_answers] if isinstance(model_answers, str) else list(model_answers)
    guidance = Guidance(
        {usual: prompt_words(prompt, usual)} if prompt else {},
        {usual: models} if models else {},
        {usual: guide} if guide else {},
    )
    varying = columns_of_table(rows, question_columns, prompt)
    training = for_varying_numbers(TrainingData(examples), [row.cells for row in rows], varying, PRESETS[preset])
    with rare_garbage_collection():
        learned = learner.learn(training.examples, PRESETS[preset], seed=seed, start=training.start, guidance=guidance)
    for warning in learned.warnings:
        warnings.warn(warning, stacklevel=2)
    return learned.rubric
