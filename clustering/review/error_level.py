"""What the random sample says of the error level, and so which settled scores go back to the raters."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from clustering.engine.contrasts import SampledProportion
from clustering.models import Check, ReviewPlan
from clustering.review.blind_checks import current_sample_checks
from scoring.models import Item

Ground = Check.Ground
_LEAST_SIZE = 30
_LEAST_ERRORS = 1.5
"""A sample is large enough to hold this many errors at the error level."""
_GROWTH = 3
"""While a sample is above the level, but not surely so, it grows to this many times its least size."""


class SampledGround(NamedTuple):
    ground: Ground
    wrong: SampledProportion


@dataclass
class RandomSample:
    """The checks at the item's present error level and rubric version."""

    level: float
    checks: list[Check]

    @classmethod
    def of(cls, item: Item, plan: ReviewPlan) -> "RandomSample":
        return cls(plan.error_level, list(current_sample_checks(item, plan).select_related("ruling__superseded_by")))

    @property
    def counted(self) -> list[Check]:
        """Those of the kinds of score that are still settled."""
        return [check for check in self.checks if not check.is_sent_back]

    @property
    def unruled(self) -> int:
        return sum(check.is_disputed and not check.active_ruling for check in self.counted)

    @property
    def wrong(self) -> SampledProportion:
        """A disagreement counts as an error unless an adjudicator has upheld the score."""
        overturned = _overturned(self.counted)
        return SampledProportion(overturned.hits + self.unruled, overturned.tries)

    @property
    def is_unmet(self) -> bool:
        """Whether rulings have shown that the settled scores are not within the level."""
        overturned = _overturned(self.counted)
        if not self._is_above(overturned):
            return False
        return overturned.tries >= _GROWTH * self._least_size or overturned.interval[0] > self.level

    @property
    def lacking(self) -> int:
        """How many more responses are to be sampled once no cluster is yellow."""
        is_in_doubt = self._is_above(self.wrong) and not self.is_unmet
        return max(self._least_size * (_GROWTH if is_in_doubt else 1) - len(self.counted), 0)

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


def send_back_failing(item: Item, plan: ReviewPlan) -> set[Ground]:
    """Gives the kinds of score that may not be settled, until the error level or the rubric version changes.

    Exact copies are never among them. Raters would only be shown the same text again.
    """
    sample = RandomSample.of(item, plan)
    grounds = {sampled.ground for sampled in (*sample.failing, *sample.sent_back)} - {Ground.COPY}
    if grounds:
        current_sample_checks(item, plan).filter(ground__in=grounds, is_sent_back=False).update(is_sent_back=True)
    return grounds


def _overturned(checks: list[Check]) -> SampledProportion:
    return SampledProportion(sum(check.is_overturned for check in checks), len(checks))


def _by_ground(checks: list[Check]) -> list[SampledGround]:
    groups = {ground: [check for check in checks if check.ground == ground] for ground in Ground}
    return [SampledGround(ground, _overturned(group)) for ground, group in groups.items() if group]
