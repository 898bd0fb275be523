"""Blind checks: second ratings of a share of the decisions, and a random sample of green and red responses."""

import hashlib
import heapq

from django.db.models import F, QuerySet

from clustering.models import Check, Cluster, ReviewPlan
from scoring.models import FinalScore, Item, Rating, Response, User
from scoring.scores.ratings import HumanScore, record_rating

_SAMPLED_AHEAD = 100


def random_draw(*keys: object) -> float:
    """A draw between 0 and 1 that is always the same for the same keys."""
    return int.from_bytes(hashlib.blake2b(repr(keys).encode(), digest_size=6).digest()) / 2**48


def maybe_ask_second_rater(rating: Rating, cluster: Cluster | None = None) -> None:
    item = rating.response.item
    if random_draw("second", rating.pk) < ReviewPlan.of(item).second_share:
        details = {"response": rating.response, "cluster": cluster, "created_by": rating.created_by}
        expected = HumanScore(rating.score, rating.code).points(item)
        Check.objects.get_or_create(
            item=item, kind=Check.Kind.SECOND, first=rating, expected=expected, defaults=details
        )


def unread_and_settled(item: Item) -> QuerySet[Response]:
    """The green and red responses that no person has read: those whose error the audit estimates."""
    sources = (FinalScore.Source.CLUSTER, FinalScore.Source.RUBRIC, FinalScore.Source.INFERRED)
    settled = Response.objects.filter(
        item=item, is_current=True, final__is_provisional=False, final__source__in=sources
    )
    return settled.exclude(final__rating__response=F("pk"))


def current_sample_checks(item: Item, plan: ReviewPlan) -> QuerySet[Check]:
    return Check.objects.filter(item=item, kind=Check.Kind.AUDIT, error_level=plan.error_level, version=item.version_id)


def draw_sample(item: Item) -> None:
    """Each response has a fixed draw, and the lowest go first. So one that is settled late has the same chance."""
    plan = ReviewPlan.of(item)
    audited = set(current_sample_checks(item, plan).values_list("response", flat=True))
    ids = set(unread_and_settled(item).values_list("pk", flat=True)) - audited
    sample = heapq.nsmallest(_SAMPLED_AHEAD, ids, key=lambda pk: random_draw(item.version_id, plan.error_level, pk))
    if sample != plan.sample:
        ReviewPlan.objects.filter(pk=plan.pk).update(sample=sample)


def begin_sample_check(response: Response, user: User) -> Check:
    """Of the score that it has now. A ruling on a copy of the representative decides the whole cluster."""
    item, final = response.item, FinalScore.objects.get(pk=response.pk)
    return Check.objects.create(
        item=item,
        kind=Check.Kind.AUDIT,
        response=response,
        cluster=Cluster.objects.filter(members=response.pk, members__distance=0).first(),
        expected=HumanScore(final.score, final.code).points(item),
        error_level=ReviewPlan.of(item).error_level,
        version_id=item.version_id,
        created_by=user,
    )


def answer_check(check: Check, user: User, human_score: HumanScore, error_kind: str = "") -> Rating:
    """The answer is never final by itself. If it differs, the check waits for an adjudicator."""
    check.answer = record_rating(check.response, Rating.Source.DIRECT, user, human_score, error_kind, is_second=True)
    check.is_disputed = human_score.points(check.item) != check.expected
    check.save(update_fields=["answer", "is_disputed"])
    return check.answer
