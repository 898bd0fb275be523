from typing import NamedTuple

from mpt_studio.cells import Table, with_cells
from mpt_studio.columns import Column, answers_of, scores_of
from mpt_studio.files import RubricSource, load_rubric
from scoring.engine.any_rubric import AnyResult, make_scorer
from scoring.engine.cache import rare_garbage_collection
from scoring.engine.errors import InputError
from scoring.engine.evaluation.metrics import Agreement, agreement
from scoring.engine.explanation_tree import Mark
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.scorer import Result


class Scored(NamedTuple):
    score: Score | None
    """None after a failure, which `flags` names."""
    traits: dict[str, int]
    flags: list[str]
    feedback: str
    explanation: str
    spans: list[Mark]


@rare_garbage_collection()
def score(
    rubric: RubricSource,
    responses: Column,
    *,
    language: str | Column | None = None,
    spans: Column | None = None,
    earlier: Column | None = None,
    columns: Table | None = None,
) -> list[Scored]:
    """One result for each response, in order. `earlier` holds the scores of a rubric's `earlier_column`.

    `columns` is a data frame, or columns by name, with those that the rubric uses, such as "price" or "part a".
    """
    loaded = load_rubric(rubric)
    usual = loaded.only_language or DEFAULT_LANGUAGE
    answers = answers_of(responses, usual if language is None else language, spans)
    answers = with_cells(answers, loaded, {} if columns is None else columns)
    if loaded.earlier_column:
        if earlier is None:
            column = loaded.earlier_column
            raise InputError(f'This rubric keeps the credit in the column "{column}". Pass that as earlier.')
        before = scores_of("earlier", earlier, len(answers))
        answers = [answer._replace(earlier=score) for answer, score in zip(answers, before, strict=True)]
    return [_scored(result) for result in make_scorer(loaded).score_answers(answers)]


def _scored(result: AnyResult) -> Scored:
    explanation = result.explanation if isinstance(result, Result) else None
    spans = explanation.places_as_data() if explanation else result.as_data()["spans"]
    return Scored(result.score, result.traits, result.flag.split(), result.feedback, result.explanation_text, spans)


def evaluate(human: Column, machine: Column, second: Column | None = None) -> Agreement:
    """`machine` holds scores, or the results of `score` or `cluster`. `second` is a second rater's."""
    given = scores_of("human", human)
    return agreement(given, scores_of("machine", machine, len(given)), scores_of("second", second, len(given)))
