"""Gives responses a score of their own, which counts before an imported score or a cluster's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db import transaction

from clustering.models import Check
from gradebook.sheet import hidden_by_item, points_of
from scoring.db.bulk import id_list
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.jobs.queue import start_job
from scoring.models import Item, Job, Rating, Referral, Response, User
from scoring.projects.access import Access
from scoring.scores.final import refresh_finals
from scoring.scores.hidden import HIDDEN_REFUSAL
from scoring.scores.ratings import HumanScore, record_rating

_MOST_TEXTS = 100


class SameAnswer(NamedTuple):
    """Responses of one cluster that have the same text and the same score."""

    example: Response
    response_ids: list[int]


def answers_to_correct(*, item: Item, access: Access, cluster: int, score: Score | None) -> list[SameAnswer]:
    """Gives the commonest different texts that have that score in the cluster."""
    if hidden_by_item([item], access):
        raise InputError(HIDDEN_REFUSAL)
    members = item.current_responses().filter(member__cluster__number=cluster).order_by("pk")
    by_text: dict[tuple[str, str], list[int]] = defaultdict(list)
    for pk, text, spans, given, code in members.values_list("pk", "text", "spans", "final__score", "final__code"):
        if score is not None and points_of(item, given, code) == score:
            by_text[text, str(spans)].append(pk)
    commonest = sorted(by_text.values(), key=len, reverse=True)[:_MOST_TEXTS]
    examples = Response.objects.in_bulk([ids[0] for ids in commonest])
    return [SameAnswer(examples[ids[0]], ids) for ids in commonest]


@transaction.atomic
def correct_answers(
    *, item: Item, access: Access, cluster: int, score: Score | None, ticked: Collection[str], human_score: HumanScore
) -> int:
    """Scores every copy of the texts whose examples are ticked, and says how many that changed."""
    item.lock()
    answers = answers_to_correct(item=item, access=access, cluster=cluster, score=score)
    if not (chosen := [answer for answer in answers if str(answer.example.pk) in ticked]):
        raise InputError("Tick the answers that are to have another score.")
    if human_score.points(item) == score:
        raise InputError("They have that score already.")
    ids = [pk for answer in chosen if not is_for_a_ruling(answer.example) for pk in answer.response_ids]
    responses = list(Response.objects.filter(pk__in=id_list(ids)).exclude(final__source=Rating.Source.ADJUDICATION))
    if not responses:
        raise InputError("These have a ruling, or wait for one. Change the score on the page of their cluster.")
    score_directly(item, responses, access.user, human_score)
    return len(responses)


def is_for_a_ruling(response: Response) -> bool:
    """Says whether its score has a ruling or waits for one, so that only another ruling may change it."""
    return Check.objects.bearing_on(response).standing().exists()


def score_directly(item: Item, responses: Sequence[Response], user: User, human_score: HumanScore) -> None:
    """The caller holds the item's lock, and knows that the user may."""
    for response in responses:
        rating = record_rating(response, Rating.Source.DIRECT, user, human_score)
        Referral.objects.waiting().filter(response=response).update(answer=rating)
    refresh_finals(item, [response.pk for response in responses])
    start_job(item=item, kind=Job.Kind.CLUSTER, user=user)
