"""Sends a response to another rater, who scores it blind, and records what comes of it."""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from clustering.review.team import Team, scorers_of
from gradebook.corrections import is_for_a_ruling, score_directly
from gradebook.models import ReMark
from gradebook.releases import checked_reason
from gradebook.sheet import points_of
from scoring.db.prepared_values import prepared_exists
from scoring.engine.errors import InputError
from scoring.models import FinalScore, Item, Membership, Project, Response, Role, User
from scoring.projects.limits import limits_of
from scoring.scores.examples import is_given_away
from scoring.scores.ratings import HumanScore
from scoring.scores.viewings import last_viewed
from scoring.signals import finding_blind_work

_RATING_ROLES = (Role.RATER, Role.OWNER)


@transaction.atomic
def request_re_mark(*, response: Response, user: User, reason: str) -> ReMark:
    """Asks for a blind score from someone who had no part in the present one, which stays in the meantime."""
    item = response.item
    item.lock()
    final = FinalScore.objects.filter(response=response, response__is_current=True).first()
    points = points_of(item, final.score, final.code) if final else None
    if points is None:
        raise InputError("Only a response that has a score, and has not been revised, can be re-marked.")
    if response.re_marks.waiting().exists():
        raise InputError("This response waits for a re-mark already.")
    re_mark = ReMark(item=item, response=response, note=checked_reason(reason), first_score=points, created_by=user)
    members = Membership.objects.filter(project=item.project_id, user__is_active=True).select_related("user")
    if not any(_may_answer(member, [re_mark]) for member in members):
        raise InputError(
            "A re-mark needs another rater or owner, who rates this language and had no part in the score. "
            "Add one under Members, or score the response again yourself on its page."
        )
    re_mark.save()
    return re_mark


def _may_answer(member: Membership, re_marks: list[ReMark]) -> list[ReMark]:
    """Whoever asked has seen the score, and so has whoever gave it, or scored a response that it was spread from."""
    if member.role not in _RATING_ROLES or not re_marks:
        return []
    responses = Response.objects.filter(pk__in=[re_mark.response_id for re_mark in re_marks])
    readable = set(responses.filter(member.in_languages("language")).values_list("pk", flat=True))
    scorers = scorers_of(readable)
    limits = limits_of([member])[member.user_id]
    return [
        re_mark
        for re_mark in re_marks
        if re_mark.response_id in readable
        and limits.allow_work(re_mark.item_id)
        and member.user_id not in {re_mark.created_by_id, *scorers[re_mark.response_id]}
    ]


def _waiting_for(user: User, project_id: int, re_marks: QuerySet[ReMark]) -> list[ReMark]:
    waiting = list(re_marks.select_related("item", "response").order_by("pk"))
    member = user.memberships.filter(project=project_id).first() if waiting else None
    return _may_answer(member, waiting) if member else []


def re_marks_for(user: User, project: Project) -> list[ReMark]:
    """Lists the requests that the user may answer, the oldest first."""
    return _waiting_for(user, project.pk, ReMark.objects.waiting().filter(item__project=project))


@receiver(finding_blind_work)
def responses_to_re_mark(item: Item, user: User, **_: object) -> set[int]:
    """Gives the responses whose scores are hidden from the user, who may be the one to re-mark them."""
    if not _has_waiting(item.pk):  # The raters' queue asks, and nearly always there is none.
        return set()
    return {re_mark.response_id for re_mark in _waiting_for(user, item.project_id, item.re_marks.waiting())}


@prepared_exists
def _has_waiting(item_id: int) -> QuerySet[ReMark]:
    return ReMark.objects.waiting().filter(item=item_id)


@transaction.atomic
def answer_re_mark(*, re_mark: ReMark, user: User, human_score: HumanScore) -> ReMark:
    """Records the blind score. It becomes the final score, unless that has a ruling or waits for one."""
    item = re_mark.item
    item.lock()
    if not _waiting_for(user, item.project_id, ReMark.objects.waiting().filter(pk=re_mark.pk)):
        raise InputError("This re-mark no longer waits for you, so nothing was changed.")
    response = Response.objects.get(pk=re_mark.response_id)
    re_mark.could_see_first = _could_see_first(re_mark, user)
    # Where there is a ruling, another score would replace it, and for every copy of the response.
    if not is_for_a_ruling(response):
        score_directly(item, [response], user, human_score)
    final = FinalScore.objects.get(response=response)
    re_mark.score = human_score.points(item)
    re_mark.code = human_score.code
    if re_mark.score != points_of(item, final.score, final.code):
        return _close(re_mark, user, ReMark.Outcome.OVERRULED)
    is_same = re_mark.score == re_mark.first_score
    return _close(re_mark, user, ReMark.Outcome.CONFIRMED if is_same else ReMark.Outcome.CHANGED)


def _could_see_first(re_mark: ReMark, user: User) -> bool:
    """An owner can export every score. Only a rater's last look is noted, and an earlier one cannot be ruled out."""
    if Team(re_mark.item).is_owner(user) or is_given_away(re_mark.response):
        return True
    viewed_at = last_viewed(re_mark.item, user)
    rating = re_mark.response.final.rating
    return viewed_at is not None and (rating is None or rating.created_at <= viewed_at)


@transaction.atomic
def withdraw_re_mark(*, response: Response, user: User) -> None:
    """Ends a request that no rater has answered. It stays on the record."""
    response.item.lock()
    if not (re_mark := response.re_marks.waiting().first()):
        raise InputError("This response no longer waits for a re-mark, so nothing was changed.")
    _close(re_mark, user, ReMark.Outcome.WITHDRAWN)


def _close(re_mark: ReMark, user: User, outcome: ReMark.Outcome) -> ReMark:
    re_mark.outcome = outcome
    re_mark.closed_by = user
    re_mark.closed_at = timezone.now()
    re_mark.save()
    return re_mark
