"""Qualifying: a rater scores a set without being told any agreed score, and passes or fails as a whole.

An attempt's responses are drawn and stored when it starts, and an answer is final, so a reload changes nothing. A later
attempt has only responses that the rater has never been given, so memory is no help.
"""

from enum import StrEnum
from functools import cached_property
from math import ceil
from random import SystemRandom
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from raters.engine.sets import draw_set
from raters.examples import Likeness, usable
from raters.models import Attempt, Example, Exercise, Standard
from raters.standards import Standards
from scoring.engine.errors import InputError
from scoring.models import Event, Item, Membership, User
from scoring.projects.access import Access
from scoring.projects.audit_log import record
from scoring.scores.ratings import HumanScore


class Stage(StrEnum):
    PASSED = "passed"
    UNDER_WAY = "under_way"
    READY = "ready"
    FAILED = "failed"
    """No attempt is left."""
    LACKING = "lacking"
    """The set has too few responses that are new to the rater, or too few scores among them."""


def needed_of(standard: Standard) -> int:
    """Gives how many answers must agree for a pass."""
    return ceil(round(standard.pass_share * standard.set_size, 6))


class Qualification:
    """Where one rater stands with the qualifying set of one standard."""

    def __init__(self, access: Access, standards: Standards, standard: Standard) -> None:
        self.access = access
        self.standard = standard
        self.items = standards.items_under(standard).exclude(pk__in=access.limits.unassigned)
        self._scope = {"project": access.project, "item_id": standard.item_id, "rater": access.user}

    @property
    def attempts(self) -> QuerySet[Attempt]:
        """Those that count, the first first."""
        return Attempt.objects.filter(is_set_aside=False, **self._scope).order_by("pk")

    @property
    def needed(self) -> int:
        return needed_of(self.standard)

    @property
    def attempts_left(self) -> int:
        return max(self.standard.most_attempts - self.attempts.count(), 0)

    def stage(self) -> Stage:
        """Says what the rater can do next."""
        if self.attempts.filter(is_passed=True).exists():
            return Stage.PASSED
        if attempt := self.open_attempt():
            lacking = attempt.size - attempt.exercises.count() + self._withdrawn(attempt).count()
            return Stage.UNDER_WAY if not lacking or len(self._unmet()) >= lacking else Stage.LACKING
        if not self.attempts_left:
            return Stage.FAILED
        return Stage.READY if self._draw() else Stage.LACKING

    def open_attempt(self) -> Attempt | None:
        """Gives the attempt that is under way."""
        return self.attempts.filter(agreed=None).first()

    @transaction.atomic
    def start(self) -> None:
        """Begins an attempt, unless one is under way."""
        self._lock()
        stage = self.stage()
        if stage == Stage.UNDER_WAY:
            return
        if stage != Stage.READY or not (drawn := self._draw()):
            raise InputError("You cannot start an attempt now.")
        self._put(Attempt.objects.create(size=len(drawn), needed=self.needed, **self._scope), drawn)

    @transaction.atomic
    def next_exercise(self) -> Exercise | None:
        """Gives the first that has no answer. One that has left the set meanwhile is replaced."""
        self._lock()
        if self.stage() != Stage.UNDER_WAY or not (attempt := self.open_attempt()):
            return None
        self._withdrawn(attempt).delete()
        if lacking := attempt.size - attempt.exercises.count():
            self._put(attempt, SystemRandom().sample(self._unmet(), lacking))
        return attempt.exercises.filter(given_score=None).order_by("pk").first()

    @transaction.atomic
    def answer(self, exercise_id: int, human_score: HumanScore) -> None:
        """Records the answer to the exercise that is next, and ends the attempt if it was the last."""
        exercise = self.next_exercise()
        if not exercise or exercise.pk != exercise_id or not (attempt := exercise.attempt):
            raise InputError("That response is answered already, or has left the set. An answer cannot be changed.")
        exercise.agreed_score = self._set[exercise.response_id or 0].score
        exercise.given_score = human_score.points(exercise.item)
        exercise.save()
        answers = list(attempt.exercises.exclude(given_score=None).values_list("given_score", "agreed_score"))
        if len(answers) == attempt.size:
            agreed = sum(self.standard.agrees(given or 0, score) for given, score in answers)
            Attempt.objects.filter(pk=attempt.pk).update(agreed=agreed, is_passed=agreed >= attempt.needed)

    @cached_property
    def _set(self) -> dict[int, Example]:
        """By response. They are in the rater's languages, and none is one that the rater marked in another role."""
        readable = self.access.in_languages("response__language") & ~Q(created_by=self.access.user)
        having = self.items.filter(examples__purpose=Example.Purpose.QUALIFYING).distinct()
        sets = (usable(item, Example.Purpose.QUALIFYING).filter(readable) for item in having)
        return {example.response_id: example for examples in sets for example in examples}

    def _unmet(self) -> list[Example]:
        met = Likeness(Exercise.objects.filter(rater=self.access.user, item__in=self.items))
        known = met.among(Example.objects.filter(response__in=self._set))
        return [example for pk, example in self._set.items() if pk not in known]

    def _withdrawn(self, attempt: Attempt) -> QuerySet[Exercise]:
        return attempt.exercises.filter(given_score=None).exclude(response__in=self._set)

    def _draw(self) -> list[Example]:
        """Its responses to one item stand together, so that the rater reads each prompt once."""
        unmet = self._unmet()
        scores = [example.score for example in unmet]
        places = draw_set(scores, self.standard.set_size, self.needed, self.standard.leeway, SystemRandom())
        return sorted((unmet[place] for place in places or ()), key=lambda example: example.item_id)

    def _put(self, attempt: Attempt, examples: list[Example]) -> None:
        for example in examples:
            details = {"item_id": example.item_id, "response_id": example.response_id, "agreed_score": example.score}
            attempt.exercises.create(rater=self.access.user, **details)

    def _lock(self) -> None:
        Membership.objects.select_for_update().get(project=self.access.project, user=self.access.user)


def qualifications_of(access: Access) -> list[Qualification]:
    """Gives one for each standard that asks this rater for a pass."""
    standards = Standards(access.project.pk)
    asking = (standard for standard in standards.stored.values() if standard.needs_pass)
    qualifications = (Qualification(access, standards, standard) for standard in asking)
    return [qualification for qualification in qualifications if qualification.items.exists()]


@transaction.atomic
def start_afresh(*, membership: Membership, item: Item | None, by: User) -> None:
    """Sets the rater's attempts and any pass aside, so that they have all their attempts again."""
    rater = membership.user
    Attempt.objects.filter(project=membership.project, item=item, rater=rater).update(is_set_aside=True)
    record(
        membership.project, by, Event.Kind.MEMBERSHIP, f"Asked {rater} to qualify afresh for {item or 'the project'}."
    )


@transaction.atomic
def waive_pass(*, membership: Membership, item: Item | None, by: User) -> None:
    """Lets the rater work without a pass."""
    rater = membership.user
    waiver: dict[str, Any] = {"size": 0, "needed": 0, "agreed": 0, "is_passed": True, "is_set_aside": False}
    Attempt.objects.get_or_create(project=membership.project, item=item, rater=rater, **waiver)
    record(membership.project, by, Event.Kind.MEMBERSHIP, f"Let {rater} rate {item or 'the project'} without a pass.")
