"""What the random sample says of the error level, and so which settled scores go back to the raters."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import IntegerField, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from clustering.engine.contrasts import SampledProportion
from clustering.models import Check, CheckResult, ReviewPlan
from clustering.review.blind_checks import unread_and_settled_in
from scoring.db.prepared_values import prepared_count
from scoring.models import Item, Response

Ground = Check.Ground
_LEAST_SIZE = 30
_LEAST_ERRORS = 1.5
"""A sample is large enough to hold this many errors at the error level."""
_GROWTH = 3
"""While a sample is above the level, but not surely so, it grows to this many times its least size."""
_MANY = 1000


class SampledGround(NamedTuple):
    ground: Ground
    wrong: SampledProportion


@dataclass
class RandomSample:
    """The checks at the item's present error level and rubric version."""

    level: float
    checks: list[CheckResult]
    drawn_copies: int = 0
    """Responses that were drawn after an exact copy had been checked. Their score is right, or has been put right."""
    unread: int = _MANY
    """Settled responses that nobody has read, counted up to `_MANY`."""

    @classmethod
    def of(cls, item: Item, plan: ReviewPlan) -> "RandomSample":
        checks = CheckResult.all_for(item, **_in_sample(item, plan))
        return cls(plan.error_level, checks, plan.drawn_copies, _count_unread(item.pk))

    @property
    def room(self) -> int:
        """How many more it may take."""
        return _room(self.unread, len(self.counted))

    @property
    def counted(self) -> list[CheckResult]:
        """Those of the kinds of score that are still settled."""
        return [check for check in self.checks if not check.is_sent_back]

    @property
    def unruled(self) -> int:
        return sum(check.is_disputed and check.ruled_points is None for check in self.counted)

    @property
    def wrong(self) -> SampledProportion:
        """Of the responses drawn. A disagreement counts as an error unless an adjudicator has upheld the score."""
        overturned = _overturned(self.counted, self.drawn_copies)
        return SampledProportion(overturned.hits + self.unruled, overturned.tries)

    @property
    def is_unmet(self) -> bool:
        """Whether rulings have shown that the settled scores are not within the level."""
        overturned = _overturned(self.counted, self.drawn_copies)
        if not self._is_above(overturned):
            return False
        return overturned.tries >= _GROWTH * self._least_size or overturned.interval[0] > self.level

    @property
    def lacking(self) -> int:
        """How many more texts are to be read once no cluster is yellow."""
        is_in_doubt = self._is_above(self.wrong) and not self.is_unmet
        wanted = self._least_size * (_GROWTH if is_in_doubt else 1)
        return min(max(wanted - len(self.counted), 0), self.room)

    @property
    def failing(self) -> list[SampledGround]:
        """The kinds of settled score that keep the level from being met."""
        grounds = _by_ground(self.counted) if self.is_unmet else []
        return [sampled for sampled in grounds if self._is_above(sampled.wrong)]

    @property
    def sent_back(self) -> list[SampledGround]:
        """The kinds of score that are no longer settled, each with what the sample had found."""
        return _by_ground([check for check in self.checks if check.is_sent_back])

    @property
    def _least_size(self) -> int:
        return max(_LEAST_SIZE, math.ceil(_LEAST_ERRORS / self.level))

    def _is_above(self, wrong: SampledProportion) -> bool:
        return wrong.hits > self.level * wrong.tries


def room_in_sample(item: Item, plan: ReviewPlan) -> int:
    """`RandomSample.room`, without reading the checks."""
    values = (item.pk, plan.error_level, item.version_id or 0)
    return _room(_count_unread(item.pk), _count_answered(*values) + _count_stored_results(*values))


def _room(unread: int, taken: int) -> int:
    """A check may need a ruling too, so beyond half, reading all would be less work."""
    return unread if unread == _MANY else max((unread + taken) // 2 - taken, 0)


@prepared_count
def _count_unread(item_id: int) -> QuerySet[Response]:
    return unread_and_settled_in(item_id)[:_MANY]


def _is_counted(item_id: int, error_level: float, version_id: int) -> Q:
    """With no rubric in use, `version_id` is 0."""
    has_version = Exact(Coalesce("version", 0, output_field=IntegerField()), version_id)
    return Q(has_version, item=item_id, kind=Check.Kind.AUDIT, error_level=error_level, is_sent_back=False)


@prepared_count
def _count_answered(item_id: int, error_level: float, version_id: int) -> QuerySet[Check]:
    return Check.objects.filter(_is_counted(item_id, error_level, version_id), answer__isnull=False)


@prepared_count
def _count_stored_results(item_id: int, error_level: float, version_id: int) -> QuerySet[CheckResult]:
    return CheckResult.objects.filter(_is_counted(item_id, error_level, version_id))


def send_back_failing(item: Item, plan: ReviewPlan) -> bool:
    """Notes the kinds of score that may no longer be settled, and returns whether there are new ones.

    That lasts until the error level or the rubric version changes. Exact copies are never among them, since raters
    would only be shown the same text again.
    """
    sample = RandomSample.of(item, plan)
    grounds = {sampled.ground for sampled in (*sample.failing, *sample.sent_back)} - {Ground.COPY}
    if not any(check.ground in grounds for check in sample.counted):
        return False
    for results in (item.checks, item.check_results):
        results.filter(ground__in=grounds, **_in_sample(item, plan)).update(is_sent_back=True)
    return True


def _in_sample(item: Item, plan: ReviewPlan) -> dict[str, object]:
    return {"kind": Check.Kind.AUDIT, "error_level": plan.error_level, "version": item.version_id}


def _overturned(checks: list[CheckResult], drawn_copies: int = 0) -> SampledProportion:
    return SampledProportion(sum(check.is_overturned for check in checks), len(checks) + drawn_copies)


def _by_ground(checks: list[CheckResult]) -> list[SampledGround]:
    groups = {ground: [check for check in checks if check.ground == ground] for ground in Ground}
    return [SampledGround(ground, _overturned(group)) for ground, group in groups.items() if group]
