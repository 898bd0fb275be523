"""The job that scores an item's responses with its latest rubric version."""

from collections.abc import Iterator
from functools import lru_cache

from scoring.db.bulk import SIZE, insert_new, refresh_statistics
from scoring.engine.any_rubric import AnyResult, AnyScorer, make_scorer
from scoring.engine.scorer import ENGINE_VERSION
from scoring.jobs.chunks import ScoreAll, score_in_chunks
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Job, MachineScore, Response, RubricVersion
from scoring.scores.answers import answers_of
from scoring.scores.final import take_machine_scores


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
        insert_new([machine_score(response, version, result) for response, result in results])

    return score_all


def machine_score(response: Response, version: RubricVersion, result: AnyResult) -> MachineScore:
    """Not yet saved."""
    return MachineScore(
        response=response,
        version=version,
        engine_version=ENGINE_VERSION,
        score=result.score,
        flag=result.flag,
        explanation=result.explanation_text,
        traits=result.traits,
        feedback=result.feedback,
        is_rescued=result.is_rescued,
    )


def results_of(scorer: AnyScorer, responses: list[Response]) -> Iterator[AnyResult]:
    """Scores stored responses, in order."""
    return scorer.score_answers(answers_of(responses, scorer.rubric))
