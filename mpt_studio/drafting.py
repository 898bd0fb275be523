import warnings
from collections.abc import Sequence

from mpt_studio.cells import Table, columns_of_table, rows_of
from mpt_studio.columns import Column, answers_of
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.grounds import NO_DRAFT, require_no_columns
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
    columns: Table | None = None,
    question_columns: Column | None = None,
) -> Rubric:
    """A first rubric from answers that earn the highest score. It is the one that `mpt draft` writes.

    The `responses` need no scores, and serve the test of word order. All texts are taken to be in one language.
    `columns` and `question_columns` are those of `cluster`. Nothing is drafted if students had different numbers.
    """
    from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric, scale_between

    answers = answers_of(model_answers.splitlines() if isinstance(model_answers, str) else model_answers, language)
    tag = answers[0].language if answers else DEFAULT_LANGUAGE
    written = answers_of(responses, language)
    cells = rows_of({} if columns is None else columns, len(written))
    rows = [Row(answer.text, cells[at], answer.language, None) for at, answer in enumerate(written)]
    varying = columns_of_table(rows, question_columns, prompt)
    require_no_columns(varying, NO_DRAFT, "give question_columns=[]")
    basis = DraftingBasis(
        scale=scale_between(min_score, max_score),
        model_answers={tag: [answer.text for answer in answers if answer.text.strip()]},
        prompts={tag: prompt},
        guides={tag: guide},
        responses=[(answer.text, answer.language) for answer in written],
    )
    drafted = draft_rubric(basis)
    for warning in drafted.warnings:
        warnings.warn(warning, stacklevel=2)
    return drafted.rubric
