"""Takes a rater's scores back, so that other raters give them afresh."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from clustering.clusters.changing import recolour
from clustering.clusters.decisions import withdraw_ruling
from clustering.models import Check, Task
from scoring.models import FinalScore, Item, Rating, Referral, Response, User
from scoring.scores.ratings import cover, supersede

REQUEST = "An earlier score was withdrawn, so this needs a new one."


def note_for_raters(request: str) -> str:
    """Scores that were sent back come in a run, in which a task without their note would be a seeded check."""
    return "" if request == REQUEST else request


def noted_referral(response: Response) -> Referral | None:
    """Gives the request that a rater is shown with the response. One that was sent back has none, for that reason."""
    return Referral.objects.waiting().filter(response=response).exclude(note=REQUEST).first()


class ScoresToSendBack(NamedTuple):
    item: Item
    ratings: list[Rating]
    """The latest first."""
    responses: int
    """Those whose final score is one of these."""
    checked: int
    """Others, which stay: a second rater has confirmed them, or has disputed them for a ruling."""


def scores_since(item: Item, rater: User, since: datetime | None, until: datetime) -> ScoresToSendBack:
    """Finds the rater's decisions, single scores and rulings that stand. A blind check is never final, and stays."""
    given = Rating.objects.active().filter(response__item=item, created_by=rater, is_second=False)
    given = given.exclude(source=Rating.Source.IMPORTED).filter(created_at__lte=until)
    if since:
        given = given.filter(created_at__gt=since)
    checks = Check.objects.filter(item=item)
    checked = given.filter(pk__in=checks.exclude(answer=None).exclude(first=None).values("first"))
    sent = given.exclude(pk__in=checked.values("pk"))
    responses = FinalScore.objects.filter(rating__in=sent, response__is_current=True).count()
    # A ruling is stored twice: for its response, and as the decision on that response's cluster.
    acts = sent.exclude(pk__in=checks.filter(ruling__in=sent).exclude(decision=None).values("decision"))
    return ScoresToSendBack(item, list(acts.select_related("response").order_by("-pk")), responses, checked.count())


def send_back(item: Item, ratings: Sequence[Rating], owner: User) -> None:
    """Undoes one rater's scores in the owner's name, and puts them first in the queues of all the other raters.

    The caller holds the item's lock.
    """
    for rating in ratings:
        if check := Check.objects.filter(item=item, ruling=rating).first():
            withdraw_ruling(check, owner)
        else:
            supersede(rating, owner)
            _ask_again(rating, owner)
        _keep_from_rater(item, rating)


def _ask_again(rating: Rating, owner: User) -> None:
    """Nothing is asked where another person has given a score since."""
    if cluster := rating.clusters.first():
        earlier = cluster.decision()
        if earlier and earlier.pk > rating.pk:
            return
        if earlier:
            cover(earlier, cluster.members.values_list("pk", flat=True))
        cluster.request = cluster.request or REQUEST
        recolour(cluster, owner)
    elif not (_later_scores(rating).exists() or Referral.objects.waiting().filter(response=rating.response).exists()):
        Referral.objects.create(response=rating.response, note=REQUEST, created_by=owner)


def _later_scores(rating: Rating) -> QuerySet[Rating]:
    later = Rating.objects.active().filter(response=rating.response_id, pk__gt=rating.pk)
    return later.exclude(Q(is_second=True) | Q(source=Rating.Source.CLUSTER))


def _keep_from_rater(item: Item, rating: Rating) -> None:
    Task.objects.filter(item=item, rater=rating.created_by_id, ratings=rating).update(is_kept=True)
    cluster = rating.clusters.first()
    Task.objects.create(
        item=item,
        rater_id=rating.created_by_id,
        kind=Task.Kind.CLUSTER if cluster else Task.Kind.REFERRAL,
        response_id=cluster.representative_id if cluster else rating.response_id,
        outcome=Task.Outcome.SENT_BACK,
        expires_at=timezone.now(),
    )
