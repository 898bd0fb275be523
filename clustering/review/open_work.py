"""The queries that find what is open to a rater. Every key runs some of them, so they are prepared."""

from datetime import datetime

from django.db.models import F, Q, QuerySet

from clustering.clusters.decisions import IS_WAITING
from clustering.engine.colours import Reason
from clustering.models import Check, Cluster, Member, Task
from clustering.review.blind_checks import left_to_sample_in
from clustering.review.team import Languages, in_languages
from scoring.db.prepared_values import IdSet, prepared_count, prepared_values
from scoring.engine.points import Score
from scoring.models import Referral, Response

Outcome = Task.Outcome
REQUESTED, RANKED, WAITING = "requested", "ranked", "waiting"
"""The lists from which clusters are taken."""
_HOMES = {"pk": "member__cluster", "response": "response__member__cluster", "representative": "pk"}
"""By the field that holds a response, the one that holds its cluster."""


def is_free(field: str, item_id: int, user_id: int, now: datetime) -> Q:
    """Neither skipped by this rater or sent back from them, nor in a cluster in which someone else has a task.

    One task can settle or reopen a whole cluster, and the score for another would then be refused.
    """
    tasks = Task.objects.filter(item=item_id)
    leased = tasks.filter(outcome=Outcome.OPEN, expires_at__gt=now).exclude(rater=user_id).values("response")
    put_aside = tasks.filter(outcome__in=(Outcome.SKIPPED, Outcome.SENT_BACK), rater=user_id).values("response")
    held = Member.objects.filter(pk__in=leased).values("cluster")
    return ~Q(**{f"{field}__in": leased}) & ~Q(**{f"{field}__in": put_aside}) & ~Q(**{f"{_HOMES[field]}__in": held})


@prepared_values
def first_free_cluster(
    item_id: int, user_id: int, now: datetime, passed_over: IdSet, *, among: str, languages: Languages
) -> QuerySet[Cluster, int]:
    """Gives its id, in a list that is empty if there is none."""
    clusters = Cluster.objects.filter(in_languages("language", languages), item=item_id)
    lists = {
        REQUESTED: clusters.filter(IS_WAITING, reason=Reason.REQUESTED),
        RANKED: clusters.filter(rank__isnull=False, unrated__gt=0).order_by("rank"),
        WAITING: clusters.filter(IS_WAITING).order_by("-unrated"),
    }
    free = lists[among].filter(is_free("representative", item_id, user_id, now)).exclude(pk__any_of=passed_over)
    return free.values_list("pk", flat=True)[:1]


@prepared_count
def count_waiting_clusters(item_id: int, *, languages: Languages) -> QuerySet[Cluster]:
    return Cluster.objects.filter(IS_WAITING, in_languages("language", languages), item=item_id)


@prepared_count
def count_tasks(item_id: int, user_id: int) -> QuerySet[Task]:
    """All that the rater has ever been given in the item."""
    return Task.objects.filter(item=item_id, rater=user_id)


@prepared_values
def free_questions(item_id: int, user_id: int, now: datetime, *, languages: Languages) -> QuerySet[Check, int]:
    """Gives the ids of the checks that wait for a ruling, the oldest first."""
    checks = Check.objects.filter(in_languages("response__language", languages), item=item_id).open()
    return checks.filter(is_free("response", item_id, user_id, now)).order_by("pk").values_list("pk", flat=True)


def _may_be_asked_for(item_id: int, user_id: int, now: datetime, languages: Languages) -> Q:
    flagged = Check.objects.filter(item=item_id, kind=Check.Kind.FLAG).open().values("response")
    is_readable = in_languages("response__language", languages)
    return is_readable & is_free("response", item_id, user_id, now) & ~Q(response__in=flagged)


@prepared_values
def free_referrals(item_id: int, user_id: int, now: datetime, *, languages: Languages) -> QuerySet[Referral, int]:
    """Gives the ids of the responses that authors have sent, the oldest first."""
    # Adding 0 hides the index, as in `waiting_referrals`.
    waiting = Referral.objects.waiting().alias(item_id=F("response__item") + 0).filter(item_id=item_id)
    free = waiting.filter(_may_be_asked_for(item_id, user_id, now, languages))
    return free.order_by("pk").values_list("response", flat=True)


@prepared_values
def free_seconds(
    item_id: int, user_id: int, now: datetime, *, languages: Languages
) -> QuerySet[Check, tuple[int, int, str]]:
    """Gives the id of each check that wants a second rating, with its response's id and language, the oldest first."""
    waiting = Check.objects.filter(item=item_id).waiting().exclude(created_by=user_id)
    free = waiting.filter(_may_be_asked_for(item_id, user_id, now, languages))
    return free.order_by("pk").values_list("pk", "response", "response__language")


@prepared_values
def unread_among(
    drawn: IdSet, item_id: int, user_id: int, min_score: Score, *, languages: Languages
) -> QuerySet[Response, int]:
    """Gives the ids of those that are left to sample, and that the rater has not skipped."""
    skipped = Task.objects.filter(item=item_id, rater=user_id, outcome=Outcome.SKIPPED).values("response")
    unread = left_to_sample_in(item_id, min_score).filter(in_languages("language", languages), pk__any_of=drawn)
    return unread.exclude(pk__in=skipped).values_list("pk", flat=True)


@prepared_values
def free_among(ids: IdSet, item_id: int, user_id: int, now: datetime) -> QuerySet[Response, tuple[int, str]]:
    """Gives the id and the language of each of the responses that is free."""
    return Response.objects.filter(is_free("pk", item_id, user_id, now), pk__any_of=ids).values_list("pk", "language")
