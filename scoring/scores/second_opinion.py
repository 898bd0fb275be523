"""Keeps an item's second opinion, and what it makes of each response."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from itertools import starmap

from scoring.db.bulk import batched
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.second_opinion import Opinion, SecondOpinion
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Job, OpinionModel, Response, ResponseOpinion, User
from scoring.scores.human import INDEPENDENT

_MOST_READ_AGAIN = 2_000
"""While a deletion holds the lock. A feature that none of these has is rare, and little is lost with it."""


def adopt_second_opinion(*, item: Item, model: SecondOpinion, user: User) -> None:
    """The caller holds the item's lock. If a rubric is in use, the clusters are coloured afresh."""
    digest = _digest_of(model)
    if not OpinionModel.objects.filter(item=item, digest=digest).exists():
        OpinionModel.objects.update_or_create(item=item, defaults={"content": model.model_dump(), "digest": digest})
        if item.version_id:
            start_job(item=item, kind=Job.Kind.CLUSTER, user=user)


def forget_responses(item: Item, deleted: Collection[Response]) -> None:
    """Takes out of the item's second opinion what only these responses had. They are deleted already."""
    if stored := OpinionModel.objects.filter(item=item).first():
        examples = item.responses.filter(partition=Response.Partition.DEVELOPMENT, final__rating__isnull=False)
        model = SecondOpinion.model_validate(stored.content).without(
            _readings((response.text, response.language) for response in deleted),
            others=_readings(examples.values_list("text", "language").distinct()[:_MOST_READ_AGAIN]),
        )
        if len(model.features) < len(stored.content["features"]):
            OpinionModel.objects.filter(item=item).update(content=model.model_dump(), digest=_digest_of(model))


def _readings(texts: Iterable[tuple[str, str]]) -> Iterator[Reading]:
    return (reading for reading in starmap(try_reading, texts) if isinstance(reading, Reading))


def _digest_of(model: SecondOpinion) -> str:
    return hashlib.sha256(model.model_dump_json().encode()).hexdigest()


def opinions_on(run: JobAttempt, progress: float) -> dict[int, Opinion]:
    """By id, for the responses of the job's item that have a rubric's score and no person's own."""
    item = run.job.item
    stored = OpinionModel.objects.filter(item=item).first()
    if not stored:
        return {}
    wanted = item.current_responses().filter(final__machine__score__isnull=False).exclude(final__source__in=INDEPENDENT)
    if missing := list(wanted.exclude(opinion__digest=stored.digest).values_list("pk", flat=True)):
        model = SecondOpinion.model_validate(stored.content)
        for ids in batched(missing):
            run.checkpoint(progress)
            rows = Response.objects.filter(pk__in=ids).values_list("pk", "text", "language")
            ResponseOpinion.objects.bulk_create(
                [
                    ResponseOpinion(response_id=pk, digest=stored.digest, chances=_chances(model, text, language))
                    for pk, text, language in rows
                ],
                update_conflicts=True,
                unique_fields=["response"],
                update_fields=["digest", "chances"],
            )
    known = wanted.filter(opinion__digest=stored.digest).values_list("pk", "opinion__chances")
    return {pk: Opinion(dict(chances)) for pk, chances in known if chances}


def _chances(model: SecondOpinion, text: str, language: str) -> list[tuple[Score, float]]:
    reading = try_reading(text, language) if model.speaks(language) else None
    return list(model.on(reading).chances.items()) if isinstance(reading, Reading) else []
