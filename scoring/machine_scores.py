"""The job that scores an item's responses with its latest rubric version."""

from scoring.batches import batched
from scoring.engine.scorer import ENGINE_VERSION, Scorer
from scoring.finals import refresh_finals
from scoring.jobs.queue import start_job
from scoring.jobs.running import Run
from scoring.models import Job, MachineScore, Response


def score_item(run: Run) -> None:
    """Scores pile up unseen and then take effect together, so a job that stops leaves no version half in use."""
    item = run.job.item
    version = item.versions.first()
    if not version:
        return
    scorer = Scorer(version.rubric)
    waiting = list(item.current_responses().exclude(machine_scores__version=version).values_list("pk", flat=True))
    run.result = {"version": version.number, "scored": 0}
    for ids in batched(waiting):
        run.checkpoint(run.result["scored"] / len(waiting))
        scores = []
        rows = list(Response.objects.filter(pk__in=ids).values_list("pk", "text", "language"))
        results = scorer.score_many((text, language) for _, text, language in rows)
        for (pk, _, _), result in zip(rows, results, strict=True):
            scores.append(
                MachineScore(
                    response_id=pk,
                    version=version,
                    engine_version=ENGINE_VERSION,
                    score=result.score,
                    traits=result.traits,
                    flag=result.flag,
                    explanation=result.explanation_text,
                    feedback=result.feedback,
                )
            )
        MachineScore.objects.bulk_create(scores, ignore_conflicts=True)
        run.result["scored"] += len(ids)
    with run.committing():
        item.version = version
        item.save(update_fields=["version"])
        refresh_finals(item)
        start_job(item=item, kind=Job.Kind.CLUSTER, user=run.job.created_by)
