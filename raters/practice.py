"""Practice: a rater scores a response, and is then told the agreed score and why."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from clustering.review.blind_checks import random_draw
from raters.models import Example, Exercise
from scoring.engine.errors import InputError
from scoring.models import Item
from scoring.projects.access import Access
from scoring.scores.ratings import HumanScore


def practice_set(access: Access, items: Iterable[Item]) -> QuerySet[Example]:
    """Gives the practice responses of these items, in the member's languages."""
    examples = Example.objects.filter(item__in=items, purpose=Example.Purpose.PRACTICE).in_use()
    return examples.filter(access.in_languages("response__language"))


def practised(access: Access, items: Iterable[Item]) -> QuerySet[Exercise]:
    """Gives the member's answers to that set."""
    responses = practice_set(access, items).values("response")
    return Exercise.objects.filter(rater=access.user, attempt=None, response__in=responses)


def next_to_practise(access: Access, items: Iterable[Item]) -> Example | None:
    """Goes through the items in their order. Within one, the order says nothing of the scores."""
    left = practice_set(access, items).exclude(response__in=practised(access, items).values("response"))
    return min(left, key=lambda example: (example.item_id, random_draw(access.user.pk, example.pk)), default=None)


@transaction.atomic
def answer_practice(*, access: Access, example: Example, human_score: HumanScore) -> Exercise:
    """Records the answer, unless there is one. It is no rating."""
    if not practice_set(access, [example.item]).filter(pk=example.pk).exists():
        raise InputError("That response is no longer in the practice set.")
    answered = practised(access, [example.item]).filter(response=example.response_id).first()
    return answered or Exercise.objects.create(
        item=example.item,
        rater=access.user,
        response_id=example.response_id,
        agreed_score=example.score,
        given_score=human_score.points(example.item),
    )


def restart_practice(*, access: Access, items: Iterable[Item]) -> None:
    """Forgets the member's answers, so that the set comes again."""
    practised(access, items).delete()
