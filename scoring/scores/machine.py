"""The job that scores an item's responses with its latest rubric version."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from scoring.db.bulk import SIZE, as_if_read, insert_new_rows, insert_rows, new_ids, refresh_statistics
from scoring.engine.any_rubric import AnyResult, AnyScorer, make_scorer
from scoring.engine.points import Score
from scoring.engine.scorer import ENGINE_VERSION
from scoring.jobs.chunks import ScoreAll, score_in_chunks
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Job, MachineScore, Response, RubricVersion
from scoring.scores.answers import answers_of
from scoring.scores.final import take_machine_scores


class MachineValues(NamedTuple):
    """The fields of a `MachineScore` that come from its result, in their order."""

    score: Score | None
    traits: dict[str, int]
    flag: str
    is_rescued: bool
    explanation: str
    feedback: str


_FIELDS = ("response", *MachineValues._fields)


def scorer_of(version: RubricVersion) -> AnyScorer:
    """The version's scorer, which this process keeps between requests."""
    return _scorer(version, version.digest)


@lru_cache(maxsize=128)
def _scorer(version: RubricVersion, _digest: str) -> AnyScorer:
    return make_scorer(version.any_rubric)


def score_item(run: JobAttempt) -> None:
    """Scores pile up unseen and then take effect together, so a job that stops leaves no version half in use."""
    item = run.job.item
    version = item.versions.first()
    if not version:
        return
    run.result = {"version": version.number, "scored": 0}
    run.result["scored"] = score_in_chunks(run, version, storing_scorer(version))
    if version.pk != item.version_id or run.result["scored"] > SIZE:
        refresh_statistics(MachineScore)
    with run.committing():
        item.version = version
        item.save(update_fields=["version"])
        take_machine_scores(item)
        start_job(item=item, kind=Job.Kind.CLUSTER, user=run.job.created_by)


def storing_scorer(version: RubricVersion) -> ScoreAll:
    scorer = make_scorer(version.any_rubric)

    def score_all(responses: list[Response]) -> None:
        results = zip(responses, results_of(scorer, responses), strict=True)
        store_machine_scores(
            version, {response.pk: machine_values(result, result.explanation_text) for response, result in results}
        )

    return score_all


def machine_values(result: AnyResult, explanation: str) -> MachineValues:
    """What is stored of a result. The text of its explanation takes time to make, so a caller may have it already."""
    return MachineValues(result.score, result.traits, result.flag, result.is_rescued, explanation, result.feedback)


def store_machine_scores(version: RubricVersion, scores: Mapping[int, MachineValues]) -> None:
    """By response id. A response that the version has scored already keeps that score."""
    rows = [(pk, *_as_stored(values)) for pk, values in scores.items()]
    insert_new_rows(MachineScore, _FIELDS, rows, version_id=version.pk, engine_version=ENGINE_VERSION)


def first_machine_scores(version: RubricVersion, scores: Mapping[int, MachineValues]) -> dict[int, MachineScore]:
    """The same for responses that this transaction has made. It returns what it has stored."""
    rows, stored = [], {}
    for pk, (response_id, values) in zip(new_ids(MachineScore, len(scores)), scores.items(), strict=True):
        rows.append((pk, response_id, *_as_stored(values)))
        stored[response_id] = as_if_read(MachineScore, pk, response_id, version.pk, ENGINE_VERSION, *values)
        MachineScore.version.field.set_cached_value(stored[response_id], version)
    insert_rows(MachineScore, ["id", *_FIELDS], rows, version_id=version.pk, engine_version=ENGINE_VERSION)
    return stored


def _as_stored(values: MachineValues) -> tuple[object, ...]:
    score, traits, *rest = values
    return score, json.dumps(traits), *rest


def results_of(scorer: AnyScorer, responses: list[Response]) -> Iterator[AnyResult]:
    """Scores stored responses, in order."""
    return scorer.score_answers(answers_of(responses, scorer.rubric))
