"""What a stress test found, and what that means for a verdict."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_FULL_MARKS = 0.1
_MOST_UNDESERVED = 0.1


class GamingTally(NamedTuple):
    """The gamed responses of one kind."""

    label: str
    made: int
    undeserved: int
    """How many earn more than they deserve."""
    full_marks: int
    judged_share: float | None
    """The share with full marks among those that can decide a verdict. None if they are too few."""
    is_expected: bool = False
    """Whether they hold all that the item asks for, so that an author has nothing to mend."""

    @property
    def is_failing(self) -> bool:
        return (self.judged_share or 0) > MOST_FULL_MARKS


def gaming_warnings(tallies: Sequence[GamingTally]) -> list[str]:
    """Names the kinds that often earn more than they deserve."""
    weak = [
        f"{tally.label.lower()} ({tally.undeserved} of {tally.made})"
        for tally in tallies
        if tally.undeserved > _MOST_UNDESERVED * tally.made and not tally.is_expected
    ]
    return [f"In the stress test, these earn credit that they do not deserve: {', '.join(weak)}."] if weak else []
