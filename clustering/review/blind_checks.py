"""Blind checks: second ratings of a share of the decisions, and a random sample of green and red responses."""

import hashlib
import heapq
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from clustering.models import Check, Cluster, Member, ReviewPlan
from clustering.models.tasks import is_about, is_on_copies_of
from clustering.review.team import Team
from scoring.db.prepared import prepared
from scoring.db.prepared_values import prepared_exists
from scoring.engine.points import Score
from scoring.models import FinalScore, Item, Rating, Response, User
from scoring.models.fields import ScoreField
from scoring.scores.examples import example_responses
from scoring.scores.ratings import HumanScore, record_rating

_SAMPLED_AHEAD = 100


def random_draw(*keys: object) -> float:
    """A draw between 0 and 1 that is always the same for the same keys."""
    return int.from_bytes(hashlib.blake2b(repr(keys).encode(), digest_size=6).digest()) / 2**48


def maybe_ask_second_rater(rating: Rating, cluster: Cluster | None = None) -> None:
    item = rating.response.item
    is_drawn = random_draw("second", rating.pk) < ReviewPlan.of(item).second_share
    if is_drawn and not _has_example_beside(item.pk, rating.response_id):
        details = {"response": rating.response, "cluster": cluster, "created_by": rating.created_by}
        expected = HumanScore(rating.score, rating.code).points(item)
        Check.objects.get_or_create(
            item=item, kind=Check.Kind.SECOND, first=rating, expected=expected, defaults=details
        )


@prepared_exists
def _has_example_beside(item_id: int, response_id: int) -> QuerySet[Response]:
    """Raters know the scores of some examples, and would recognise the others when they came again."""
    home = Member.objects.filter(pk=response_id).values("cluster")
    return example_responses(item_id).filter(Q(pk=response_id) | Q(member__cluster__in=home))


def unread_and_settled(item: Item) -> QuerySet[Response]:
    """The green and red responses that no person has read: those whose error the audit estimates."""
    return unread_and_settled_in(item.pk)


def unread_and_settled_in(item_id: int) -> QuerySet[Response]:
    """`unread_and_settled`, for a prepared statement."""
    sources = (FinalScore.Source.CLUSTER, FinalScore.Source.RUBRIC, FinalScore.Source.INFERRED)
    settled = Response.objects.filter(
        item=item_id, is_current=True, final__is_provisional=False, final__source__in=sources
    )
    read = Rating.objects.filter(response=OuterRef("pk"), source=Rating.Source.DIRECT, is_second=True)
    examples = _copies_of(example_responses(item_id).values("pk"))
    return settled.exclude(final__rating__response=F("pk")).exclude(Exists(read)).exclude(pk__in=examples)


def _copies_of(response_ids: QuerySet[Any, Any]) -> QuerySet[Member, Any]:
    """The ids of their exact copies, and their own, as a subquery."""
    members = Member.objects.filter(pk__in=response_ids).exclude(variant="")
    return Member.objects.filter(cluster__in=members.values("cluster"), variant__in=members.values("variant")).values(
        "pk"
    )


def left_to_sample(item: Item) -> QuerySet[Response]:
    """Those of `unread_and_settled` whose score has not been checked blind, or ruled on, for an exact copy."""
    return left_to_sample_in(item.pk, item.min_score)


def left_to_sample_in(item_id: int, min_score: Score) -> QuerySet[Response]:
    """`left_to_sample`, for a prepared statement."""
    points = Coalesce("response__final__score", min_score, output_field=ScoreField())
    answered = Check.objects.filter(item=item_id).exclude(answer=None)
    confirmed = answered.filter(is_disputed=False, expected=points) | answered.standing()
    return unread_and_settled_in(item_id).exclude(pk__in=_copies_of(confirmed.values("response")))


def draw_sample(item: Item) -> None:
    """Each response has a fixed draw, and the lowest go first. So one that is settled late has the same chance.

    A text is read only once. Its other copies are counted when their turn comes, so the sample is one of responses.
    """
    plan = ReviewPlan.of(item)
    draws = {
        pk: random_draw(item.version_id, plan.error_level, pk)
        for pk in unread_and_settled(item).values_list("pk", flat=True)
    }
    lowest: dict[object, tuple[float, int]] = {}
    for pk, home, variant in left_to_sample(item).values_list("pk", "member__cluster", "member__variant"):
        if pk in draws:  # Or else it has been settled just now, and the next job draws it.
            text = (home, variant or pk)
            lowest[text] = min((draws[pk], pk), lowest.get(text, (draws[pk], pk)))
    upcoming = heapq.nsmallest(_SAMPLED_AHEAD, lowest.values())
    next_draw = upcoming[0][0] if upcoming else 1
    sample = [pk for _, pk in upcoming]
    drawn_copies = sum(draw < next_draw for draw in draws.values())
    if (sample, drawn_copies) != (plan.sample, plan.drawn_copies):
        ReviewPlan.objects.filter(pk=plan.pk).update(sample=sample, drawn_copies=drawn_copies)


def begin_sample_check(response: Response, user: User) -> Check:
    """Of the score that it has now. A ruling on a copy of the representative decides the whole cluster."""
    item = response.item
    [final] = _final_scores(response.pk)
    member = Member.of(response)
    cluster = member.cluster if member and member.is_like_representative() else None
    if final.source != FinalScore.Source.CLUSTER:
        ground = Check.Ground.COMPUTED
    else:
        ground = Check.Ground.COPY if cluster else Check.Ground.MEMBER
    return Check.objects.create(
        item=item,
        kind=Check.Kind.AUDIT,
        response=response,
        cluster=cluster,
        ground=ground,
        expected=HumanScore(final.score, final.code).points(item),
        error_level=ReviewPlan.of(item).error_level,
        version_id=item.version_id,
        created_by=user,
    )


@prepared
def _final_scores(response_id: int) -> QuerySet[FinalScore]:
    return FinalScore.objects.filter(pk=response_id)


@prepared
def _last_ruled_about(item_id: int, cluster_id: int) -> QuerySet[Check]:
    return Check.objects.filter(is_about(cluster_id), item=item_id).ruled().order_by("-pk")[:1]


@prepared
def _last_ruled_on_copies(item_id: int, response_id: int) -> QuerySet[Check]:
    return Check.objects.filter(is_on_copies_of(response_id), item=item_id).ruled().order_by("-pk")[:1]


def _last_ruled_like(check: Check) -> Check | None:
    """The latest with a ruling that reaches this one too."""
    if check.cluster_id:
        return next(iter(_last_ruled_about(check.item_id, check.cluster_id)), None)
    return next(iter(_last_ruled_on_copies(check.item_id, check.response_id)), None)


def answer_check(check: Check, user: User, human_score: HumanScore, error_kind: str = "") -> Rating:
    """The answer is never final by itself. If it differs, the check waits for a ruling, unless its text has one."""
    check.is_independent = Team(check.item).is_independent(user, check)
    check.answer = record_rating(
        check.response,
        Rating.Source.DIRECT,
        user,
        human_score,
        error_kind,
        is_second=True,
        could_see_first=not check.is_independent,
    )
    check.is_disputed = human_score.points(check.item) != check.expected
    if check.is_disputed and (ruled := _last_ruled_like(check)):
        check.ruling_id = ruled.ruling_id
        check.decision_id = ruled.decision_id
    check.save(update_fields=["is_independent", "answer", "is_disputed", "ruling", "decision"])
    return check.answer
