"""Chooses responses for a set: varied ones to learn from, and a fair draw to be tested on."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest
from random import Random

from rapidfuzz import fuzz

from scoring.engine.points import Score

_COMPARED = 600
"""Characters at the start of a text."""


def varied(texts: Sequence[str], sizes: Sequence[int], count: int, taken: Sequence[str] = ()) -> list[int]:
    """Gives the places of `count` texts that differ from each other and from those `taken`, the most typical first.

    Each choice is the text that brings the rest nearest to a chosen one, where a text counts as often as its size
    says. So it finds the common kinds of answer, and not the oddest ones.
    """
    starts = [text[:_COMPARED].casefold() for text in texts]
    likeness = [[_likeness(first, second) for second in starts] for first in starts]
    covered = [max((_likeness(start, text[:_COMPARED].casefold()) for text in taken), default=0) for start in starts]
    chosen: list[int] = []
    for _ in range(min(count, len(texts))):
        gains = {
            place: sum(size * max(new - old, 0) for size, new, old in zip(sizes, row, covered, strict=True))
            for place, row in enumerate(likeness)
            if place not in chosen
        }
        chosen.append(max(gains, key=gains.__getitem__))
        covered = list(map(max, covered, likeness[chosen[-1]]))
    return chosen


def _likeness(first: str, second: str) -> float:
    """Squared, since any two texts of one language share many letters."""
    return (fuzz.token_sort_ratio(first, second) / 100) ** 2


def in_turn(groups: Sequence[Sequence[int]]) -> list[int]:
    """Gives the first of each group, then the second of each, and so on."""
    return [place for place in chain.from_iterable(zip_longest(*groups)) if place is not None]


def draw_set(scores: Sequence[Score], size: int, needed: int, leeway: Score, random: Random) -> list[int] | None:
    """Gives the places of `size` responses in a random order, or None if there is no fair set among them.

    Each score has its share, so that one attempt is like the next. Where someone could then pass by giving one score
    to everything, the scores are evened out.
    """
    if len(scores) < size:
        return None
    by_score: dict[Score, list[int]] = defaultdict(list)
    for place in random.sample(range(len(scores)), len(scores)):
        by_score[scores[place]].append(place)
    in_order = list(chain.from_iterable(by_score.values()))
    start = random.random()
    in_proportion = [in_order[int((start + step) * len(scores) / size)] for step in range(size)]
    for drawn in (in_proportion, in_turn(list(by_score.values()))[:size]):
        if _best_by_one_score([scores[place] for place in drawn], leeway) < needed:
            return random.sample(drawn, size)
    return None


def _best_by_one_score(scores: Sequence[Score], leeway: Score) -> int:
    return max(sum(lowest <= score <= lowest + 2 * leeway for score in scores) for lowest in scores)
