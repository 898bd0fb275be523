"""How many cards a screen has, the keys that name them, and the order in which they stand."""

import math
from collections.abc import Sequence
from itertools import groupby

from scoring.engine.points import Score

Chances = Sequence[tuple[Score, float]]
"""Each score with the chance that a rater gives it, the proposed one first. It is empty if none is proposed."""

CARD_KEYS = "abcdefghijklmnpqrstvwxyz"
"""There is no "o", which looks like the score 0, and no "u", which undoes, as in the queue."""
MOST_CARDS = len(CARD_KEYS)
FEWEST_UNAIDED = MOST_CARDS // 2
"""A screen with no proposal takes a key for each card, so it is kept short."""
_SURE = 0.75


def screen_size(waiting: int, *, has_proposals: bool = True) -> int:
    """Shares the waiting cards evenly among as few screens as hold them, so that no last screen is nearly empty."""
    screens = max(math.ceil(waiting / MOST_CARDS), 1)
    if has_proposals:
        return math.ceil(waiting / screens)
    return min(max(waiting - MOST_CARDS * max(screens - 1, 1), FEWEST_UNAIDED), waiting)


def proposed_score(chances: Chances) -> Score | None:
    return chances[0][0] if chances else None


def is_doubtful(chances: Chances) -> bool:
    return bool(chances) and chances[0][1] < _SURE


def standing(chances: Chances) -> tuple[float, bool]:
    """Sorts cards with no proposal first, and then by falling score, each score's doubtful cards before its others."""
    return (-chances[0][0] if chances else -math.inf), not is_doubtful(chances)


def runs_of_one_score(cards: Sequence[Chances]) -> list[range]:
    """Gives the places of each run of cards that have the same proposed score."""
    runs = (list(run) for _, run in groupby(range(len(cards)), lambda place: proposed_score(cards[place])))
    return [range(run[0], run[-1] + 1) for run in runs]
