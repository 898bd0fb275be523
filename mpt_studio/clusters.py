import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from mpt_studio.cells import Table, columns_of_table, rows_of
from mpt_studio.columns import Column, answers_of, entries_of, scores_of
from mpt_studio.scores import Scored
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.grounds import variant_of
from scoring.engine.reading.language import DEFAULT_LANGUAGE

if TYPE_CHECKING:
    from clustering.engine.review import Clustered


def cluster(
    responses: Column,
    scores: Column | None = None,
    *,
    scored: Iterable[Scored | Score | None] | None = None,
    language: str | Column = DEFAULT_LANGUAGE,
    spans: Column | None = None,
    symbols: Literal["graphemes", "words", "actions"] = "graphemes",
    min_score: Score | None = None,
    max_score: Score | None = None,
    model_answers: Column = (),
    error_level: float | None = None,
    tolerance: float | None = None,
    columns: Table | None = None,
    question_columns: Column | None = None,
) -> "list[Clustered]":
    """One item's responses. `scores` are people's, with None where there is none, and `scored` a rubric's.

    `model_answers` count as rated with `max_score`. `columns` is a data frame, or columns by name. Responses that
    differ in one that may be part of the question are kept apart. `question_columns` says which are, if you know.
    """
    from clustering.engine import review  # Loads NumPy, which scoring should not wait for.
    from clustering.engine.context import ItemContext
    from scoring.engine.sentence_model.model import sentence_model
    from scoring.engine.sequences.symbols import Symbols

    if symbols not in list(Symbols):
        raise InputError(f'There are no symbols "{symbols}". Choose one of: {", ".join(Symbols)}.')
    limits = {"error_level": (error_level, 0.2), "tolerance": (tolerance, 0.3)}
    settings = {name: value for name, (value, _) in limits.items() if value is not None}
    for name, value in settings.items():
        if not 0 <= value <= limits[name][1]:
            raise InputError(f"{name} must lie between 0 and {limits[name][1]}.")
    answers = answers_of(responses, language, spans)
    human = scores_of("scores", scores, len(answers))
    results = None if scored is None else entries_of("scored", scored)
    by_rubric = scores_of("scored", results, len(answers))
    flagged = {at for at, each in enumerate(results or ()) if isinstance(each, Scored) and each.flags}
    cells = rows_of({} if columns is None else columns, len(answers))
    rows = [Row(answer.text, cells[at], answer.language, human[at]) for at, answer in enumerate(answers)]
    varying = columns_of_table(rows, question_columns, are_typed=spans is None and symbols != "actions")
    entries = [
        review.ClusterInput(
            answer.text,
            answer.language,
            human[at],
            by_rubric[at],
            is_flagged=at in flagged,
            spans=answer.spans,
            rubric_failed=at in flagged and by_rubric[at] is None,
            variant=variant_of(cells[at], varying),
        )
        for at, answer in enumerate(answers)
    ]
    lowest = review.lowest_score(human) if min_score is None else min_score
    examples = entries_of("model_answers", model_answers)
    if not all(isinstance(example, str) for example in examples):
        raise InputError("Each of model_answers must be text.")
    by_language = {answer.language: examples for answer in answers}
    chosen = sentence_model()
    context = ItemContext(max_score, by_language, symbols=Symbols(symbols), embed=chosen.embed)
    clustered = review.cluster(entries, Symbols(symbols), min_score=lowest, context=context, cores=1, **settings)
    if chosen.warning:
        warnings.warn(chosen.warning, stacklevel=2)
    return clustered
