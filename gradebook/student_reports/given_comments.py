"""Finds the raters' comments that go with a test's scores, and who would get each."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet

from gradebook.sheet import Sheet, points_of
from scoring.engine.points import Score
from scoring.feedback.vetted import vetted_wordings
from scoring.models import Coverage, Item, Rating, Response


class Recipient(NamedTuple):
    """A response that has a comment."""

    response_id: int
    item: Item
    student: str
    """The student's id or, if there is none, the response's."""
    wording: str | None
    """What the student gets. It is empty if the comment is kept back, and None until an owner has read it."""


class GivenComment(NamedTuple):
    """One distinct comment, wherever in the test it was given."""

    text: str
    recipients: list[Recipient]

    @property
    def waiting(self) -> list[Recipient]:
        return [recipient for recipient in self.recipients if recipient.wording is None]

    @property
    def at_issue(self) -> list[Recipient]:
        """Those whom an owner's choice is for: all who wait or, if none does, everyone."""
        return self.waiting or self.recipients

    @property
    def handle(self) -> str:
        """Names it in a form. It changes with the recipients, so that nobody passes it for some they were not shown."""
        state = [(recipient.response_id, recipient.wording) for recipient in self.recipients]
        return hashlib.sha256(ascii((self.text, state)).encode()).hexdigest()[:24]


def given_comments(sheet: Sheet, student_ids: Collection[str] | None = None) -> list[GivenComment]:
    """Gives those of final and of released scores, in the test's order, but for scores hidden from the viewer."""
    given: dict[str, dict[int, tuple[Item, str]]] = defaultdict(dict)
    for item in sheet.items:
        if (ratings := Rating.objects.filter(response__item=item).exclude(comment="")).exists():
            responses = item.responses.exclude(sheet.hidden.get(item.pk, Q(pk__in=[])))
            if student_ids is not None:
                responses = responses.exclude(student_id="").filter(student_id__in=student_ids)
            for response_id, student, comments in sorted(_commented(item, responses, ratings)):
                for text in comments.splitlines():
                    given[text][response_id] = (item, student)
    vetted = vetted_wordings({response_id for recipients in given.values() for response_id in recipients})
    return [
        GivenComment(text, [Recipient(pk, *whose, vetted.get((pk, text))) for pk, whose in recipients.items()])
        for text, recipients in given.items()
    ]


def _commented(item: Item, responses: QuerySet[Response], ratings: QuerySet[Rating]) -> Iterator[tuple[int, str, str]]:
    """Exports follow the final score, and reports the released one, which may have another rating."""
    current = responses.filter(is_current=True, final__rating__in=ratings)
    for pk, student_id, key, comments in current.values_list("pk", "student_id", "key", "final__rating__comment"):
        yield pk, student_id or key, comments
    covered = Coverage.objects.filter(rating__in=ratings).values("response")
    released = responses.filter(Q(pk__in=ratings.values("response")) | Q(pk__in=covered), released__score__isnull=False)
    fields = ("pk", "student_id", "is_current", "final__score", "final__code", "released__score")
    for pk, student_id, is_current, score, code, released_score in released.values_list(*fields):
        has_final_score = is_current and points_of(item, score, code) == released_score
        if not has_final_score and (rating := rating_of_released_score(pk, item, released_score)):
            yield pk, student_id, rating.comment


def rating_of_released_score(response_id: int, item: Item, score: Score) -> Rating | None:
    """While a change is pending, it is the latest that gave the released score."""
    ratings = Rating.objects.active().filter(is_second=False).order_by("-pk")
    covering = Coverage.objects.filter(response=response_id, withdrawn_at=None).values("rating")
    its_ratings = ratings.filter(Q(response=response_id) & ~Q(source=Rating.Source.CLUSTER) | Q(pk__in=covering))
    return next((rating for rating in its_ratings if points_of(item, rating.score, rating.code) == score), None)
