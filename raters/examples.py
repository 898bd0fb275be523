"""Marks responses as examples for raters, and keeps the sets from giving each other's scores away."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver

from clustering.engine.colours import Colour
from clustering.models import Member
from raters.models import Assignment, Example, ExampleQuerySet
from scoring.db.prepared_values import prepared_values
from scoring.engine.errors import InputError
from scoring.engine.points import Score
from scoring.engine.text import shortened
from scoring.models import Item, Response, Role, User
from scoring.projects.access import Ability, Access
from scoring.scores.ratings import HumanScore, rate_response
from scoring.signals import checking_undo, finding_blind_work, finding_examples, undoing_item, undoing_responses

Purpose = Example.Purpose
IS_SETTLED = Q(response__final__rating__isnull=False, response__final__is_provisional=False) & Q(
    Q(response__member__cluster__unrated=0) | Q(response__member__cluster__colour__in=(Colour.GREEN, Colour.RED))
)
"""Selects the examples that will not come to a rater as live work."""


class Marking(NamedTuple):
    response_id: int
    score: Score
    note: str = ""


class Likeness:
    """Tells which responses would give away, or be given away by, those of some examples or exercises."""

    FIELDS = ("item", "response", "response__member__cluster", "response__text")

    def __init__(self, rows: QuerySet[Any]) -> None:
        self._marks = {mark for row in rows.values_list(*self.FIELDS) for mark in _marks_of(*row)}

    def covers(self, item_id: int, response_id: int, cluster_id: int | None, text: str) -> bool:
        """Whether the response is one of those, is in a cluster with one, or has the text of one."""
        return not self._marks.isdisjoint(_marks_of(item_id, response_id, cluster_id, text))

    def among(self, examples: QuerySet[Example]) -> set[int]:
        """Gives the ids of the examples' responses that it `covers`."""
        rows = examples.values_list(*self.FIELDS) if self._marks else ()
        return {row[1] for row in rows if self.covers(*row)}


def _marks_of(item_id: int, response_id: int | None, cluster_id: int | None, text: str | None) -> list[object]:
    marks = {"response": response_id, "cluster": cluster_id, "text": text}
    return [(item_id, name, value) for name, value in marks.items() if value]


def usable(item: Item, purpose: str) -> ExampleQuerySet:
    """Gives the set as raters may get it. Clusters change, so a secret example may since have met a revealed one."""
    examples = Example.objects.filter(item=item, purpose=purpose, score__in=list(item.scale)).in_use()
    if purpose in Example.REVEALING:
        return examples
    return examples.exclude(response__in=Likeness(Example.objects.filter(item=item).revealed()).among(examples))


def in_the_way(item: Item, purpose: str) -> ExampleQuerySet:
    """Gives the examples whose like cannot join this set."""
    examples = Example.objects.filter(item=item)
    if purpose not in Example.REVEALING:
        return examples.in_use() | examples.revealed()
    return examples.in_use().exclude(purpose=Purpose.ANCHOR) if purpose == Purpose.ANCHOR else examples.in_use()


@transaction.atomic
def mark_examples(*, item: Item, access: Access, purpose: str, markings: Sequence[Marking]) -> None:
    """Adds the responses to a set, or changes their scores and notes there. If one is unfit, nothing is changed."""
    item.lock()
    development = item.current_responses().filter(partition=Response.Partition.DEVELOPMENT)
    for response_id, score, note in markings:
        if not (response := development.filter(pk=response_id).first()):
            raise InputError("Only a current development response can be an example, so nothing was changed.")
        if score not in item.scale:
            raise InputError(f"Choose a score from {item.described_scale}.")
        details = {"score": score, "note": note.strip(), "is_removed": False, "created_by": access.user}
        example, _ = Example.objects.update_or_create(item=item, response=response, purpose=purpose, defaults=details)
        _require_clear(example)
        if purpose == Purpose.SEED and not response.final.rating_id and access.can(Ability.RATE_CHOSEN):
            rate_response(response=response, user=access.user, human_score=HumanScore(score))
        # Their raters would know the score, or would meet the response twice.
        home = Member.objects.filter(pk=response.pk).values("cluster")
        item.checks.filter(Q(response=response) | Q(response__member__cluster__in=home)).waiting().delete()


def _require_clear(example: Example) -> None:
    response = example.response
    others = in_the_way(example.item, example.purpose).exclude(pk=example.pk)
    if other := others.filter(response__in=Likeness(Example.objects.filter(pk=example.pk)).among(others)).first():
        place = f"{'was' if other.is_removed else 'is'} under “{Purpose(other.purpose).label}”"
        raise InputError(
            f"“{shortened(response.text, 60)}”, or a response in its cluster, {place}. "
            "One would give the other's score away, so nothing was changed."
        )


@transaction.atomic
def remove_example(*, example: Example) -> None:
    """Takes it out of its set. One whose score raters were told is remembered, so that it never becomes a test."""
    example.item.lock()
    Example.objects.filter(pk=example.pk).revealed().update(is_removed=True)
    Example.objects.filter(pk=example.pk, is_removed=False).delete()


@receiver(finding_examples)
def responses_of_examples(item_id: int, revealed_only: bool, **_: object) -> QuerySet[Response]:
    """Gives them as a query that has yet to run."""
    examples = Example.objects.filter(item=item_id)
    return Response.objects.filter(pk__in=(examples.revealed() if revealed_only else examples).values("response"))


@receiver(finding_blind_work)
def secret_examples(item: Item, user: User, **_: object) -> set[int]:
    """Gives the responses of the qualifying set and the seeded checks, whose final scores no rater may see."""
    return set(_secret_examples(item.pk, user.pk))


@prepared_values
def _secret_examples(item_id: int, user_id: int) -> QuerySet[Example, int]:
    is_rater = Q(item__project__memberships__user=user_id, item__project__memberships__role=Role.RATER)
    examples = Example.objects.filter(is_rater, IS_SETTLED, item=item_id).exclude(purpose__in=Example.REVEALING)
    return examples.values_list("response", flat=True)


@receiver(checking_undo)
def protect_examples(item: Item, responses: QuerySet[Response], **_: object) -> None:
    """Refuses to undo the import of a response that is an example."""
    if Example.objects.filter(item=item, response__in=responses, is_removed=False).exists():
        raise InputError(f"Its responses to {item} include examples for raters, which would be lost.")


@receiver(undoing_responses)
def forget_removed_examples(item: Item, responses: QuerySet[Response], **_: object) -> None:
    """Only those that were removed can be left by now."""
    Example.objects.filter(item=item, response__in=responses, is_removed=True).delete()


@receiver(undoing_item)
def unassign_item(item: Item, **_: object) -> None:
    """An assignment is no work on the item, and does not keep it."""
    Assignment.items.through.objects.filter(item=item).delete()
