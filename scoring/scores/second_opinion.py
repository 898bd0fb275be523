"""Keeps an item's second opinion, and what it makes of each response."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from itertools import starmap

from django.conf import settings
from django.db.models import Sum
from django.db.models.functions import Length

from scoring.db.bulk import batched
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.scorer import try_reading
from scoring.engine.second_opinion import Opinion, SecondOpinion
from scoring.engine.sentence_model.model import MOST_EMBEDDED_CHARACTERS, Embed, no_model, sentence_model
from scoring.jobs.queue import start_job
from scoring.jobs.runner import JobAttempt
from scoring.models import Item, Job, OpinionModel, Response, ResponseOpinion, User
from scoring.scores.human import INDEPENDENT
from scoring.scores.question_columns import columns_of_question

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
        if len(model.features) < len(stored.content["features"]) or stored.content.get("meaning"):
            OpinionModel.objects.filter(item=item).update(content=model.model_dump(), digest=_digest_of(model))


def _readings(texts: Iterable[tuple[str, str]]) -> Iterator[Reading]:
    return (reading for reading in starmap(try_reading, texts) if isinstance(reading, Reading))


def _digest_of(model: SecondOpinion) -> str:
    return hashlib.sha256(model.model_dump_json().encode()).hexdigest()


def opinion_model_of(item: Item) -> OpinionModel | None:
    """Give the item's second opinion. It reads the text alone, so it has no say where students' numbers differ."""
    return None if columns_of_question(item) else OpinionModel.objects.filter(item=item).first()


def opinions_on(run: JobAttempt, progress: float) -> dict[int, Opinion]:
    """By id, for the responses of the job's item that have a rubric's score and no person's own."""
    item = run.job.item
    stored = opinion_model_of(item)
    if not stored:
        return {}
    wanted = item.current_responses().filter(final__machine__score__isnull=False).exclude(final__source__in=INDEPENDENT)
    embed = _embed_for(item, stored)
    # Opinions that were formed with the sentence model are formed again without it, and the other way round.
    digest = stored.digest if embed is no_model else hashlib.sha256(stored.digest.encode()).hexdigest()
    if missing := list(wanted.exclude(opinion__digest=digest).values_list("pk", flat=True)):
        model = SecondOpinion.model_validate(stored.content)
        for ids in batched(missing):
            run.checkpoint(progress)
            rows = Response.objects.filter(pk__in=ids).values_list("pk", "text", "language")
            ResponseOpinion.objects.bulk_create(
                [
                    ResponseOpinion(response_id=pk, digest=digest, chances=_chances(model, text, language, embed))
                    for pk, text, language in rows
                ],
                update_conflicts=True,
                unique_fields=["response"],
                update_fields=["digest", "chances"],
            )
    known = wanted.filter(opinion__digest=digest).values_list("pk", "opinion__chances")
    return {pk: Opinion(dict(chances)) for pk, chances in known if chances}


def _embed_for(item: Item, stored: OpinionModel) -> Embed:
    """The sentence model, if the second opinion was fitted with it and the item is not too large for it."""
    if not stored.content.get("meaning"):
        return no_model
    characters = item.current_responses().aggregate(total=Sum(Length("text"), default=0))["total"]
    embed = sentence_model(settings.MPT_EMBEDDING_MODEL).embed
    is_usable = characters <= MOST_EMBEDDED_CHARACTERS and SecondOpinion.model_validate(stored.content).can_use(embed)
    return embed if is_usable else no_model


def _chances(model: SecondOpinion, text: str, language: str, embed: Embed) -> list[tuple[Score, float]]:
    reading = try_reading(text, language) if model.speaks(language) else None
    return list(model.on(reading, embed).chances.items()) if isinstance(reading, Reading) else []
