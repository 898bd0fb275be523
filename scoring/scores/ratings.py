"""Recording and undoing human scores."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scoring.db.bulk import batched, insert_rows
from scoring.db.prepared import Update, prepared_update
from scoring.db.prepared_values import id_set
from scoring.engine.errors import InputError
from scoring.engine.points import Score, described_scale, read_score
from scoring.feedback.comments import list_comments
from scoring.feedback.given import GivenFeedback, checked_comments, checked_traits
from scoring.jobs.queue import start_job
from scoring.models import Code, Coverage, Item, Job, Rating, Referral, Response, User
from scoring.scores.final import refresh_finals, spread_decision
from scoring.signals import rating_response, undoing_rating

_RECOLOUR_DELAY = timedelta(seconds=0.25)


class HumanScore(NamedTuple):
    """A score, or else a condition code, with the rater's feedback. These are fields of a `Rating`."""

    score: Score | None = None
    code: str = ""
    traits: list[str] | None = None
    comment: str = ""

    def points(self, item: Item) -> Score:
        """A condition code earns no credit."""
        return item.min_score if self.score is None else self.score


def parse_human_score(text: str, item: Item, feedback: GivenFeedback | None = None) -> HumanScore:
    """Reads a score or a code, and checks that the feedback goes with it."""
    code, score = (text, None) if text in Code.values else ("", read_score(text))
    if not code and score not in item.scale:
        raise InputError(f"Choose a score from {described_scale(item.scale)}, or a condition code.")
    given = feedback or GivenFeedback()
    return HumanScore(
        score, code, checked_traits(given.traits, item, score), "\n".join(checked_comments(given.comments))
    )


@transaction.atomic
def rate_response(*, response: Response, user: User, human_score: HumanScore, error_kind: str = "") -> Rating:
    """Scores one response. Where that is in question, the score is a ruling, or is refused if the user may not rule."""
    item = response.item
    item.lock()
    [(_, ruling)] = rating_response.send(
        Response, response=response, user=user, human_score=human_score, error_kind=error_kind
    )
    if isinstance(ruling, Rating):
        return ruling
    latest = response.ratings.active().filter(source=Rating.Source.DIRECT, is_second=False).order_by("pk").last()
    given = {"created_by": user, "error_kind": error_kind, **human_score._asdict()}
    if latest and all(getattr(latest, name) == value for name, value in given.items()):
        rating = latest  # A double click, or a rater who stands by their score.
    else:
        rating = record_rating(response, Rating.Source.DIRECT, user, human_score, error_kind)
        refresh_finals(item, [response.pk])
        recolour_soon(item, user)
    _answer_referrals(response.pk, rating.pk)
    return rating


@transaction.atomic
def adjudicate(*, response: Response, user: User, human_score: HumanScore, error_kind: str = "") -> Rating:
    """It overrules every other score of the response."""
    response.item.lock()
    rating = record_rating(response, Rating.Source.ADJUDICATION, user, human_score, error_kind)
    refresh_finals(response.item, [response.pk])
    recolour_soon(response.item, user)
    _answer_referrals(response.pk, rating.pk)
    return rating


@prepared_update
def _answer_referrals(response_id: int, rating_id: int) -> Update:
    waiting = Referral.objects.waiting().filter(response=response_id)
    return Update(Referral.objects.filter(pk__in=waiting.values("pk")), {"answer": rating_id})


def recolour_soon(item: Item, user: User) -> None:
    """Starts the job that follows a rater's act. With a delay, the rater does not wait for the broker to take it."""
    job = start_job(item=item, kind=Job.Kind.CLUSTER, user=user, delay=_RECOLOUR_DELAY.total_seconds())
    if job.heartbeat_at > timezone.now() + _RECOLOUR_DELAY:  # It was to wait for more responses from the API.
        start_job(item=item, kind=Job.Kind.CLUSTER, user=user)


def record_rating(
    response: Response,
    source: str,
    user: User,
    human_score: HumanScore,
    error_kind: str = "",
    *,
    is_second: bool = False,
    could_see_first: bool = False,
) -> Rating:
    """Adds the row, puts its new comments on the list, and changes no final score."""
    if comments := human_score.comment.splitlines():
        list_comments(project=response.item.project, item=response.item, user=user, comments=comments)
    details = {"source": source, "is_second": is_second, "error_kind": error_kind, **human_score._asdict()}
    return Rating.objects.create(response=response, created_by=user, could_see_first=could_see_first, **details)


def cover_afresh(rating: Rating, response_ids: Collection[int]) -> None:
    """`cover` for a decision just made. A rater is waiting, so the responses' other scores are not read."""
    insert_rows(Coverage, ["response"], ((pk,) for pk in response_ids), rating_id=rating.pk)
    spread_decision(rating, id_set(response_ids))


def uncover(ratings: QuerySet[Rating], response_ids: Iterable[int], user: User) -> None:
    """Takes responses out from under cluster decisions, which stay in their history. The caller refreshes finals."""
    for ids in batched(response_ids):
        covered = Coverage.objects.filter(rating__in=ratings, response__in=ids, withdrawn_at=None)
        covered.update(withdrawn_at=timezone.now(), withdrawn_by=user)


def cover(rating: Rating, response_ids: Iterable[int]) -> None:
    """Applies a cluster decision to responses. The caller holds the item's lock."""
    ids = list(response_ids)
    Coverage.objects.bulk_create(
        [Coverage(rating=rating, response_id=pk) for pk in ids],
        1000,
        update_conflicts=True,
        unique_fields=["response", "rating"],
        update_fields=["withdrawn_at", "withdrawn_by"],
    )
    refresh_finals(rating.response.item, ids)


@transaction.atomic
def undo_rating(*, rating: Rating, user: User) -> None:
    """The rating stays in the history, and whatever it had overruled counts again."""
    rating.response.item.lock()
    if not Rating.objects.active().filter(pk=rating.pk).exists():
        return
    undoing_rating.send(Rating, rating=rating, user=user)
    if rating.source == Rating.Source.DIRECT and _is_in_a_blind_pair(rating):
        raise InputError("This is one of two scores that measure how well raters agree, so it stays.")
    supersede(rating, user)


def _is_in_a_blind_pair(rating: Rating) -> bool:
    blind = rating.response.ratings.active().filter(source=Rating.Source.DIRECT, is_second=True)
    return blind.filter(pk__gte=rating.pk).exists()


def supersede(rating: Rating, user: User) -> None:
    """Records an undo, unless there is one. The caller holds the item's lock, and knows that the user may."""
    item = rating.response.item
    if Rating.objects.active().filter(pk=rating.pk).exists():
        Rating.objects.create(response=rating.response, source=rating.source, supersedes=rating, created_by=user)
        refresh_finals(item, {rating.response_id, *rating.coverage.values_list("response", flat=True)})
        recolour_soon(item, user)
