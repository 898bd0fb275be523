import warnings
from collections.abc import Sequence

from mpt_studio.columns import Column, answers_of
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric


def draft(
    model_answers: str | Sequence[str],
    *,
    prompt: str = "",
    guide: str = "",
    min_score: int = 0,
    max_score: float = 1,
    responses: Column = (),
    language: str = DEFAULT_LANGUAGE,
) -> Rubric:
    """A first rubric from answers that earn the highest score. It is the one that `mpt draft` writes.

    The `responses` need no scores, and serve the test of word order. All texts are taken to be in one language.
    """
    from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric, scale_between

    answers = answers_of(model_answers.splitlines() if isinstance(model_answers, str) else model_answers, language)
    tag = answers[0].language if answers else DEFAULT_LANGUAGE
    basis = DraftingBasis(
        scale=scale_between(min_score, max_score),
        model_answers={tag: [answer.text for answer in answers if answer.text.strip()]},
        prompts={tag: prompt},
        guides={tag: guide},
        responses=[(answer.text, answer.language) for answer in answers_of(responses, language)],
    )
    drafted = draft_rubric(basis)
    for warning in drafted.warnings:
        warnings.warn(warning, stacklevel=2)
    return drafted.rubric
