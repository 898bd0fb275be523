"""Scoring the held-out responses blind and in a random order, to give a report the ratings that it lacks."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring.db.prepared_values import prepared_values
from scoring.engine.errors import InputError
from scoring.models import BlindTurn, Item, Project, Rating, Response, Role, User
from scoring.reports.fair_sample import FairSample
from scoring.scores.examples import is_given_away
from scoring.scores.human import INDEPENDENT
from scoring.scores.ratings import HumanScore, rate_response, record_rating, undo_rating
from scoring.scores.viewings import last_viewed
from scoring.signals import scoring_blind

HELD_OUT = Response.Partition.HELD_OUT
_TURN = timedelta(hours=1)


def next_to_score(item: Item, user: User, ratings: FairSample, *, is_second: bool) -> Response | None:
    """In the user's languages. A second score is never asked of someone who gave the first, or could see it."""
    if is_second:
        seen = set(_ratings_on_view(item, user).values_list("response", flat=True))
        unseen = (pk for pk in ratings.scored_once if pk not in seen)
        waiting = [pk for pk in unseen if user.pk not in ratings.individual_scores[pk].raters]
    else:
        waiting = ratings.unrated
    responses = item.current_responses().filter(partition=HELD_OUT)
    if mine := user.memberships.get(project=item.project_id).in_languages("language"):
        readable = set(responses.filter(mine).values_list("pk", flat=True))
        waiting = [pk for pk in waiting if pk in readable]
    return responses.filter(pk__in=waiting[:1]).first()


def has_seen_first_scores(item: Item, user: User, ratings: FairSample) -> bool:
    """Whether some response that lacks a second score has a first, by someone else, that was open to the user."""
    seen = _ratings_on_view(item, user).exclude(created_by=user, batch=None).values_list("response", flat=True)
    return not set(seen).isdisjoint(ratings.scored_once)


def _ratings_on_view(item: Item, user: User) -> QuerySet[Rating]:
    """Those of single held-out responses that the user could have seen. An owner can export them all."""
    ratings = Rating.objects.filter(response__item=item, response__partition=HELD_OUT, source__in=INDEPENDENT)
    if user.memberships.filter(project=item.project_id, role=Role.OWNER).exists():
        return ratings
    viewed_at = last_viewed(item, user)
    return ratings.filter(created_at__lte=viewed_at) if viewed_at else ratings.none()


def begin_turn(response: Response, rater: User) -> None:
    """Until they score it, no page or route tells them anything that would give its score away."""
    if response.pk not in responses_in_turn(response.item_id, rater.pk, timezone.now()):
        with transaction.atomic():
            BlindTurn.objects.filter(response__item=response.item_id, rater=rater).delete()
            BlindTurn.objects.create(response=response, rater=rater, expires_at=timezone.now() + _TURN)


def end_turns(project: Project, rater: User) -> None:
    """Puts down the responses that the rater has open, so that no score stays hidden from them for those."""
    BlindTurn.objects.filter(response__item__project=project, rater=rater).delete()


def has_open_turn(project: Project, rater: User) -> bool:
    """Whether the rater has a response of any item's sample open."""
    turns = BlindTurn.objects.filter(response__item__project=project, rater=rater)
    return turns.filter(expires_at__gt=timezone.now()).exists()


@prepared_values
def responses_in_turn(item_id: int, rater_id: int, now: datetime) -> QuerySet[BlindTurn, int]:
    """Gives the ids of the responses of the item's sample that the rater has open."""
    turns = BlindTurn.objects.filter(response__item=item_id, rater=rater_id, expires_at__gt=now)
    return turns.values_list("response", flat=True)


@transaction.atomic
def score_blind(*, response: Response, user: User, human_score: HumanScore) -> Rating:
    """It is a second rating if the response has a first, as when two raters were shown it at once, or a ruling."""
    response.item.lock()
    BlindTurn.objects.filter(response=response, rater=user).delete()
    earlier = response.ratings.active().exclude(source=Rating.Source.CLUSTER)
    if earlier.filter(created_by=user).exclude(source=Rating.Source.IMPORTED).exists():
        raise InputError("You have scored that response already, so nothing was changed.")
    [(_, answer)] = scoring_blind.send(Response, response=response, user=user, human_score=human_score)
    if isinstance(answer, Rating):
        return answer
    if not earlier.exists():
        with suppress(InputError):  # The user may not change a score that is hidden, in question or ruled on.
            return rate_response(response=response, user=user, human_score=human_score)
    was_on_view = _ratings_on_view(response.item, user).filter(response=response).exists()
    could_see_first = was_on_view or is_given_away(response)
    return record_rating(
        response, Rating.Source.DIRECT, user, human_score, is_second=True, could_see_first=could_see_first
    )


def undo_blind(*, item: Item, user: User, rating_id: int) -> None:
    own = Rating.objects.active().filter(response__item=item, created_by=user, source=Rating.Source.DIRECT)
    if not (rating := own.filter(pk=rating_id).first()):
        raise InputError("That score was undone already.")
    undo_rating(rating=rating, user=user)
