"""The job that scores an item's responses with its latest rubric version."""

from collections.abc import Iterator

from scoring.db.bulk import SIZE, insert_new, refresh_statistics
from scoring.engine.any_rubric import AnyRubric
from scoring.engine.rubric import Rubric
from scoring.engine.scorer import ENGINE_VERSION, Result, Scorer
from scoring.engine.sequences.results import SequenceResult
from scoring.engine.sequences.scorer import SequenceScorer
from scoring.jobs.chunks import ScoreAll, score_in_chunks
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Job, MachineScore, Response, RubricVersion
from scoring.scores.answers import answer_of
from scoring.scores.final import take_machine_scores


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
    scorer = scorer_for(version.any_rubric)

    def score_all(responses: list[Response]) -> None:
        results = zip(responses, results_of(scorer, responses), strict=True)
        insert_new([machine_score(response, version, result) for response, result in results])

    return score_all


def scorer_for(rubric: AnyRubric) -> Scorer | SequenceScorer:
    return Scorer(rubric) if isinstance(rubric, Rubric) else SequenceScorer(rubric)


def machine_score(response: Response, version: RubricVersion, result: Result | SequenceResult) -> MachineScore:
    """Not yet saved."""
    return MachineScore(
        response=response,
        version=version,
        engine_version=ENGINE_VERSION,
        score=result.score,
        flag=result.flag,
        explanation=result.explanation_text,
        **_particulars(result),
    )


def _particulars(result: Result | SequenceResult) -> dict[str, object]:
    if isinstance(result, Result):
        return {"traits": result.traits, "feedback": result.feedback}
    return {"is_rescued": result.is_rescued}


def results_of(scorer: Scorer | SequenceScorer, responses: list[Response]) -> Iterator[Result | SequenceResult]:
    if isinstance(scorer, Scorer):
        return scorer.score_many((response.text, response.language) for response in responses)
    return scorer.score_many(answer_of(response, scorer.rubric) for response in responses)
