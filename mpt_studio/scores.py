from collections.abc import Iterable
from typing import NamedTuple

from mpt_studio.columns import Column, answers_of, scores_of
from mpt_studio.files import RubricSource, load_rubric
from scoring.engine.errors import InputError
from scoring.engine.explanation_data import Mark, explanation_of
from scoring.engine.metrics import Agreement, agreement
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import Result, Scorer
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.sequences.scorer import SequenceScorer


class Scored(NamedTuple):
    score: int | None
    """None after a failure, which `flags` names."""
    traits: dict[str, int]
    flags: list[str]
    feedback: str
    explanation: str
    spans: list[Mark]


def score(
    rubric: RubricSource,
    responses: Column,
    *,
    language: str | Column | None = None,
    spans: Column | None = None,
    earlier: Column | None = None,
) -> list[Scored]:
    """One result for each response, in order. `earlier` holds the scores of a rubric's `earlier_column`."""
    loaded = load_rubric(rubric)
    usual = (None if isinstance(loaded, Rubric) else loaded.only_language) or DEFAULT_LANGUAGE
    answers = answers_of(responses, usual if language is None else language, spans)
    results: Iterable[Result | SequenceResult]
    if isinstance(loaded, Rubric):
        results = Scorer(loaded).score_many((answer.text, answer.language) for answer in answers)
    elif loaded.earlier_column and earlier is None:
        raise InputError(f'This rubric keeps the credit in the column "{loaded.earlier_column}". Pass that as earlier.')
    else:
        before = scores_of("earlier", earlier if loaded.earlier_column else None, len(answers))
        pairs = zip(answers, before, strict=True)
        results = SequenceScorer(loaded).score_many(answer._replace(earlier=own) for answer, own in pairs)
    return [_scored(result) for result in results]


def _scored(result: Result | SequenceResult) -> Scored:
    traits, feedback = (result.traits, result.feedback) if isinstance(result, Result) else ({}, "")
    payload = explanation_of(result)
    return Scored(result.score, traits, result.flag.split(), feedback, payload["text"], payload["spans"])


def evaluate(human: Column, machine: Column, second: Column | None = None) -> Agreement:
    """`machine` holds scores, or the results of `score` or `cluster`. `second` is a second rater's."""
    given = scores_of("human", human)
    return agreement(given, scores_of("machine", machine, len(given)), scores_of("second", second, len(given)))
