"""Whether a later batch of responses is unlike the first."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from scoring.engine.points import Score

FEWEST = 30
_CHANCE = 0.01
_LEAST_CHANGE = 0.05
_LEAST_RISE_IN_FLAGS = 0.02
_WORD = re.compile(r"-?\d+(?:[.,]\d+)*|[^\W\d_]+")
_TERM = re.compile(rf"{_WORD.pattern}|[^\s.,;:!?]")


class Arrival(NamedTuple):
    id: int
    text: str
    score: Score | None
    """The rubric's."""
    flag: str


class DriftShare(NamedTuple):
    """Of the responses that have some property."""

    key: str
    label: str
    first: float
    later: float
    ids: list[int]
    """Of those in the later batch."""
    has_drifted: bool


class Drift(NamedTuple):
    is_judged: bool
    """Whether both batches are large enough to tell."""
    scores: list[DriftShare]
    others: list[DriftShare]

    @property
    def shares(self) -> list[DriftShare]:
        return [*self.scores, *self.others]

    @property
    def drifted(self) -> list[str]:
        scores = ["scores"] * any(share.has_drifted for share in self.scores)
        return [*scores, *(share.label.lower() for share in self.others if share.has_drifted)]


class FirstBatch:
    """A later response is never seen if the first batch has nothing like it.

    Some always are. The rate to expect is that at which a response of the first batch is unlike all its others.
    """

    def __init__(self, arrivals: Sequence[Arrival]) -> None:
        self._arrivals = arrivals
        self._texts = Counter(_uniform(each) for each in arrivals)
        self._words = Counter(word for each in arrivals for word in _words(each))
        self._alone = sum(count == 1 for count in self._texts.values())
        self._with_own_word = sum(any(self._words[word] == 1 for word in _words(each)) for each in arrivals)

    def drift_of(self, later: Sequence[Arrival], scale: Sequence[Score]) -> Drift:
        """`scale` is empty if no rubric has scored both batches."""
        first = self._arrivals
        is_judged = min(len(first), len(later)) >= FEWEST

        def rise(key: str, label: str, before: int, holds: Callable[[Arrival], bool], least: float) -> DriftShare:
            ids = [each.id for each in later if holds(each)]
            was, now = before / len(first), len(ids) / len(later)
            tables = Counter(yes=before, no=len(first) - before), Counter(yes=len(ids), no=len(later) - len(ids))
            return DriftShare(key, label, was, now, ids, is_judged and now - was >= least and _differ(*tables))

        before, after = (Counter(each.score for each in batch) for batch in (first, later))
        scores_differ = is_judged and _differ(before, after)
        scores = []
        for score in scale:
            was, now = before[score] / len(first), after[score] / len(later)
            ids, has_moved = [each.id for each in later if each.score == score], abs(now - was) >= _LEAST_CHANGE
            scores.append(DriftShare(f"score-{score}", f"Score {score}", was, now, ids, scores_differ and has_moved))
        flagged = sum(bool(each.flag) for each in first)
        others = [
            rise("flagged", "Flags", flagged, lambda each: bool(each.flag), _LEAST_RISE_IN_FLAGS),
            rise("new", "Responses not seen before", self._alone, self._is_new, _LEAST_CHANGE),
            rise("new-words", "Words not seen before", self._with_own_word, self._has_new_word, _LEAST_CHANGE),
        ]
        if scale:
            unscored = rise("unscored", "Unscored", before[None], lambda each: each.score is None, _LEAST_RISE_IN_FLAGS)
            others.insert(0, unscored)
        return Drift(is_judged, scores, others)

    def _is_new(self, arrival: Arrival) -> bool:
        return _uniform(arrival) not in self._texts

    def _has_new_word(self, arrival: Arrival) -> bool:
        return any(word not in self._words for word in _words(arrival))


def _uniform(arrival: Arrival) -> str:
    return " ".join(_TERM.findall(arrival.text.casefold()))


def _words(arrival: Arrival) -> set[str]:
    return set(_WORD.findall(arrival.text.casefold()))


def _differ(first: Counter[Any], later: Counter[Any]) -> bool:
    """By more than chance would make them, in a chi-squared test."""
    from scipy.stats import chi2_contingency  # Slow to load, and most projects have one batch.

    kinds = list(first + later)
    table = [[counts[kind] for kind in kinds] for counts in (first, later)]
    return len(kinds) > 1 and bool(chi2_contingency(table).pvalue < _CHANCE)
