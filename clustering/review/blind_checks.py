"""Blind checks: second ratings of a share of the decisions, and a random sample of green and red responses."""

import hashlib
import heapq

from django.db.models import Exists, F, OuterRef, QuerySet

from clustering.models import Check, Cluster, Member, ReviewPlan
from clustering.review.team import Team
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
    read = Rating.objects.filter(response=OuterRef("pk"), source=Rating.Source.DIRECT, is_second=True)
    return settled.exclude(final__rating__response=F("pk")).exclude(Exists(read))


def left_to_sample(item: Item) -> QuerySet[Response]:
    """Those of `unread_and_settled` of which no exact copy has had a blind check."""
    checked = Member.objects.filter(pk__in=item.checks.exclude(answer=None).values("response")).exclude(variant="")
    copies = Member.objects.filter(cluster__in=checked.values("cluster"), variant__in=checked.values("variant"))
    return unread_and_settled(item).exclude(pk__in=copies.values("pk"))


def current_sample_checks(item: Item, plan: ReviewPlan) -> QuerySet[Check]:
    return item.checks.filter(kind=Check.Kind.AUDIT, error_level=plan.error_level, version=item.version_id)


def draw_sample(item: Item) -> None:
    """Each response has a fixed draw, and the lowest go first. So one that is settled late has the same chance.

    Of exact copies only the lowest is taken, so that two raters are not given one text at once.
    """
    plan = ReviewPlan.of(item)
    lowest: dict[object, tuple[float, int]] = {}
    for pk, home, variant in left_to_sample(item).values_list("pk", "member__cluster", "member__variant"):
        text = (home, variant or pk)
        drawn = (random_draw(item.version_id, plan.error_level, pk), pk)
        lowest[text] = min(drawn, lowest.get(text, drawn))
    sample = [pk for _, pk in heapq.nsmallest(_SAMPLED_AHEAD, lowest.values())]
    if sample != plan.sample:
        ReviewPlan.objects.filter(pk=plan.pk).update(sample=sample)


def begin_sample_check(response: Response, user: User) -> Check:
    """Of the score that it has now. A ruling on a copy of the representative decides the whole cluster."""
    item, final = response.item, FinalScore.objects.get(pk=response.pk)
    member = Member.objects.filter(pk=response.pk).first()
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


def answer_check(check: Check, user: User, human_score: HumanScore, error_kind: str = "") -> Rating:
    """The answer is never final by itself. If it differs, the check waits for a ruling, unless its text has one."""
    check.is_independent = Team(check.item).is_independent(user, check.response)
    check.answer = record_rating(check.response, Rating.Source.DIRECT, user, human_score, error_kind, is_second=True)
    check.is_disputed = human_score.points(check.item) != check.expected
    earlier = Check.objects.about(check.cluster) if check.cluster else Check.objects.on_copies_of(check.response)
    if check.is_disputed and (ruled := earlier.ruled().last()):
        check.ruling = ruled.ruling
        check.decision = ruled.decision
    check.save()
    return check.answer
