"""What is known of a response before any tolerance is applied."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from scoring.engine.flags import Flag
from scoring.engine.points import Score
from scoring.engine.sequences.lcs import LcsMeasures
from scoring.engine.sequences.slips import Alignment
from scoring.engine.spans import Span


class Objection(NamedTuple):
    """A guard's reason why a difference is no slip."""

    flag: Flag | None
    """None where no rater is needed."""
    reason: str
    reach: int = 0
    """It sends a response to a rater beyond the tolerance too, if the Dissimilarity is no more than this."""


class Near(NamedTuple):
    """A true response that is near a response."""

    score: Score
    source: Literal["rule", "reference", "seen"]
    text: str
    comparison: LcsMeasures
    objections: tuple[Objection, ...]
    align: Callable[[], Alignment]

    @property
    def delta(self) -> float:
        return self.comparison.ndissimilarity

    @property
    def order(self) -> tuple[float, bool, Score]:
        return self.delta, bool(self.objections), -self.score


class Fact(NamedTuple):
    """How one predicate stands."""

    predicate: str
    is_true: bool
    is_good: bool
    text: str


class StrictResult(NamedTuple):
    """One reading of a response. Text alone has one for each place where it may stand."""

    text: str
    spans: tuple[Span, ...]
    strict: Score | None
    """The score with no rescue. None if the text is not in the stimulus."""
    reason: str
    """Why it has that score, in a sentence."""
    facts: tuple[Fact, ...] = ()
    nears: tuple[Near, ...] = ()
    """The nearest first. For each higher score: the nearest, and after one with objections the nearest without."""
    remarks: tuple[Objection, ...] = ()
    """Reasons for a rater to look, whatever the tolerance."""
    is_blank: bool = False

    @property
    def least_tolerance(self) -> float:
        """That would rescue it. Infinite if none would."""
        return next((near.delta for near in self.nears if not near.objections), math.inf)
