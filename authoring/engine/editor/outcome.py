"""What a rubric makes of a whole corpus, part by part, and what would change if one part did."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from authoring.engine.editor.index import Mask, count
from authoring.engine.editor.scoring import EarnedTraits, Scores, without_level, without_trait
from authoring.engine.paths import EVIDENCE, GROUP, TRAIT
from scoring.engine.evaluation.metrics import Agreement, agreement_of_counts
from scoring.engine.points import Score, as_score
from scoring.engine.rubric import Evidence, Path, Rubric
from scoring.engine.rule_kinds import Rule


class HumanScores:
    """The human scores of a corpus."""

    def __init__(self, human: Sequence[Score | None]) -> None:
        self.is_rated = np.array([score is not None for score in human], np.bool_)
        self.scores = np.array([score or 0 for score in human], np.float64)
        self._at: dict[Score | None, Mask] = {
            score: ~self.is_rated if score is None else self.is_rated & (self.scores == score) for score in set(human)
        }

        self.recall_weights = np.zeros(len(human))
        """What each response's being right adds to UAR."""
        rated = [mask for score, mask in self._at.items() if score is not None]
        for mask in rated:
            self.recall_weights[mask] = 1 / count(mask) / len(rated)
        self.weights = (self.recall_weights + self.is_rated / max(count(self.is_rated), 1)) / 2
        """Accuracy and UAR alike, as in learning. By accuracy alone, giving up a rare score can look like a gain."""

    def at(self, score: Score | None) -> Mask:
        """None stands for the responses that have no human score."""
        return self._at.get(score, np.zeros_like(self.is_rated))

    def tally(self, mask: Mask) -> Counter[Score | None]:
        """How many of some responses have each human score."""
        return +Counter({score: count(mask & at) for score, at in self._at.items()})


class Effect(NamedTuple):
    """Of a change to the rubric. A response is mended if it comes to have its human score, and broken if it had it."""

    changed: Mask
    mended: Mask
    broken: Mask

    def counts(self) -> dict[str, int]:
        return dict(zip(self._fields, map(count, self), strict=True))


class _Change(NamedTuple):
    """What would happen to each response under other scores, as if one trait went the other way."""

    shows: Mask
    """Whether its score would be another, or would come or go."""
    mends: Mask
    gain: Scores
    """How many points nearer to its human score it would come."""


@dataclass
class _Part:
    """A rule, group, evidence or trait, with how many of its own parts each response has."""

    found: Mask
    held: NDArray[np.int16] = field(default_factory=lambda: np.zeros(0, np.int16))
    size: int = 0
    at_least: int | None = None


class CorpusOutcome:
    """Only what `find` gives a mask for takes part: a rule for which it gives None is as good as deleted.

    A part's masks are kept with its tallies, so the effect of changing it takes a few steps however large the rubric.
    """

    def __init__(
        self,
        rubric: Rubric,
        find: Callable[[Rule], Mask | None],
        labels: HumanScores,
        is_read: Mask,
        untrusted: Mask | None = None,
        usable: Rubric | None = None,
    ) -> None:
        """A response that is `untrusted` has no score if it earns any credit.

        `usable` is the rubric as it scores, if some of its levels cannot be used yet.
        """
        self.usable = usable or rubric
        self.rubric, self.labels, self._is_read = rubric, labels, is_read
        self._nobody = np.zeros_like(is_read)
        self._untrusted = self._nobody if untrusted is None else untrusted
        self._parts: dict[Path, _Part] = {}
        self._flips: dict[int, _Change] = {}
        for number, trait in enumerate(rubric.traits):
            path: Path = ("traits", number)
            for side in ("positive_evidence", "negative_evidence"):
                listed = enumerate(getattr(trait, side))
                self._gather((*path, side), [self._evidence((*path, side, at), each, find) for at, each in listed], 1)
            earned = self.found((*path, "positive_evidence")) & ~self.found((*path, "negative_evidence"))
            self._parts[path] = _Part(earned)
        by_trait = [self.found(("traits", number)) for number in range(len(rubric.traits))]
        self._earned_traits = EarnedTraits(self.usable, by_trait, len(is_read))
        self.scores = self._earned_traits.scores()
        for number, reaching in enumerate(self._earned_traits.reaching()):
            if self.usable.levels[number] == rubric.levels[number]:
                self._parts["levels", number] = _Part(reaching & self._has_score(self.scores))
        self.is_scored = self._has_score(self.scores)
        self.is_compared = self.is_scored & labels.is_rated
        self.is_right = self.is_compared & (self.scores == labels.scores)

    def found(self, path: Path) -> Mask:
        """For a trait, the responses that earn it, and for a level, those that get their score from it."""
        return self._parts[path].found if path in self._parts else self._nobody

    def takes_part(self, path: Path) -> bool:
        return path in self._parts

    def given(self, score: Score | None) -> Mask:
        return ~self.is_scored if score is None else self.is_scored & (self.scores == score)

    @cached_property
    def filters(self) -> dict[str, Mask]:
        """The responses by how the rubric's score stands to the human one."""
        return {
            "agreements": self.is_right,
            "disagreements": self.labels.is_rated & ~self.is_right,
            "above": self.is_compared & (self.scores > self.labels.scores),
            "below": self.is_compared & (self.scores < self.labels.scores),
            "unrated": ~self.labels.is_rated,
            "unscored": ~self.is_scored,
        }

    @cached_property
    def pairs(self) -> Counter[tuple[Score | None, Score | None]]:
        """How many responses have each human score with each of the rubric's."""
        tallies = {score: self.labels.tally(self.given(score)) for score in self._scores_given()}
        return Counter({(human, score): size for score, tally in tallies.items() for human, size in tally.items()})

    @property
    def agreement(self) -> Agreement:
        return agreement_of_counts({(human, score, None): size for (human, score), size in self.pairs.items()})

    def counterparts_in(self, other: "CorpusOutcome") -> dict[int, int]:
        """For each trait, the other rubric's that has its name, or else that mostly the same responses earn."""
        likeness = []
        for (ours, own), (theirs, trait) in product(enumerate(self.rubric.traits), enumerate(other.rubric.traits)):
            left, right = self.found(("traits", ours)), other.found(("traits", theirs))
            likeness.append((own.name == trait.name, count(left & right) / max(count(left | right), 1), ours, theirs))
        pairs: dict[int, int] = {}
        for is_namesake, share, ours, theirs in sorted(likeness, reverse=True):
            if (is_namesake or share > 0.5) and ours not in pairs and theirs not in pairs.values():
                pairs[ours] = theirs
        return pairs

    def _scores_given(self) -> list[Score | None]:
        return [*map(as_score, np.unique(self.scores)), None]

    def without(self, path: Path) -> Effect:
        if path not in self._parts:
            return Effect(self._nobody, self._nobody, self._nobody)
        if len(path) > TRAIT:
            return self._effect(path, self._earned(path, None))
        delete = without_level if path[0] == "levels" else without_trait
        change = self._change_to(self._earned_traits.scores(delete(self.usable, int(path[1]))))
        return Effect(change.shows, change.shows & change.mends, change.shows & self.is_right)

    def with_rule(self, place: Path, found: Mask) -> Effect:
        """`place` is a group for the rule to join, or a new group or evidence for it to make."""
        return self._effect(place, self._earned(place, found | self.found(place)))

    def gain(self, place: Path, changed: Mask) -> NDArray[np.float64]:
        """For each response, how many points nearer to its human score a change at a place brings it, weighted."""
        return self._flip(place).gain * changed * self.labels.weights

    def is_better(self, effect: Effect) -> bool:
        """Whether a change mends more than it breaks, and not just at the cost of a rare score."""
        weights = self.labels.weights
        is_more = count(effect.mended) > count(effect.broken)
        return is_more and bool(weights[effect.mended].sum() > weights[effect.broken].sum())

    def uar_change(self, effect: Effect) -> float:
        return float(self.labels.recall_weights[effect.mended].sum() - self.labels.recall_weights[effect.broken].sum())

    def _effect(self, path: Path, earned: Mask) -> Effect:
        changed = (earned ^ self.found(path[:TRAIT])) & self._flip(path).shows
        return Effect(changed, changed & self._flip(path).mends, changed & self.is_right)

    def _flip(self, path: Path) -> _Change:
        number = int(path[1])
        if number not in self._flips:
            self._flips[number] = self._change_to(self._earned_traits.scores_if_flipped(number))
        return self._flips[number]

    def _change_to(self, scores: Scores) -> _Change:
        is_scored = self._has_score(scores)
        shows = (scores != self.scores) & (self.is_scored | is_scored)
        mends = is_scored & self.labels.is_rated & (scores == self.labels.scores)
        nearer = abs(self.scores - self.labels.scores) - abs(scores - self.labels.scores)
        return _Change(shows, mends, nearer * (self.is_compared & is_scored))

    def _has_score(self, scores: Scores) -> Mask:
        return self._is_read & ~(self._untrusted & (scores > self.rubric.min_score))

    def _evidence(self, path: Path, evidence: Evidence, find: Callable[[Rule], Mask | None]) -> Mask | None:
        groups = []
        for place, group in enumerate(evidence.equations):
            masks = [find(rule) for rule in group]
            own = (*path, "equations", place)
            self._parts |= {(*own, at): _Part(mask) for at, mask in enumerate(masks) if mask is not None}
            groups.append(self._gather(own, masks, 1))
        return self._gather(path, groups, evidence.at_least)

    def _gather(self, path: Path, masks: list[Mask | None], at_least: int | None) -> Mask | None:
        present = [mask for mask in masks if mask is not None]
        held = np.zeros(len(self._nobody), np.int16)
        for mask in present:
            held += mask
        found = _enough(held, len(present), at_least)
        if found is not None:
            self._parts[path] = _Part(found, held, len(present), at_least)
        return found

    def _earned(self, path: Path, found: Mask | None) -> Mask:
        """Who would earn the trait if the part at a path were found in other responses, or with None were gone."""
        while len(path) > TRAIT + 1:
            parent = path[:EVIDENCE] if len(path) == GROUP else path[:-1]
            if part := self._parts.get(parent):
                held = part.held - self.found(path) + (self._nobody if found is None else found)
                found = _enough(held, part.size - (path in self._parts) + (found is not None), part.at_least)
            path = parent
        found = self._nobody if found is None else found
        if path[-1] == "positive_evidence":
            return found & ~self.found((*path[:TRAIT], "negative_evidence"))
        return self.found((*path[:TRAIT], "positive_evidence")) & ~found


def _enough(held: NDArray[np.int16], size: int, at_least: int | None) -> Mask | None:
    return held >= min(at_least or size, size) if size else None


def harm_warnings(outcome: CorpusOutcome) -> list[str]:
    """The worst first. A group or evidence is named only if removing it gains more than removing a part of it."""
    gains: dict[Path, int] = {}
    warnings: dict[Path, str] = {}
    for path, name in _smallest_first(outcome.rubric):
        without = outcome.without(path)
        mended, broken = count(without.mended), count(without.broken)
        inside = [gain for inner, gain in gains.items() if inner[: len(path)] == path]
        if outcome.is_better(without) and mended - broken > max(inside, default=0):
            gains[path] = mended - broken
            warnings[path] = (
                f"In “{outcome.rubric.traits[int(path[1])].name}”, {name} does more harm than good: removing it would "
                f"make {mended:,} of the scores right and {broken:,} wrong."
            )
    return [warnings[path] for path in sorted(gains, key=gains.__getitem__, reverse=True)]


def _smallest_first(rubric: Rubric) -> Iterator[tuple[Path, str]]:
    for number, trait in enumerate(rubric.traits):
        for side, at, evidence in trait.evidence():
            path: Path = ("traits", number, side, at)
            kind = "negative evidence" if side == "negative_evidence" else "evidence"
            name = f"the {kind} “{evidence.name}”" if evidence.name else f"{kind} {at + 1}"
            for place, group in enumerate(evidence.equations):
                for index, rule in enumerate(group):
                    yield (*path, "equations", place, index), f"{rule} in {name}"
                yield (*path, "equations", place), f"{' or '.join(map(str, group))} in {name}"
            yield path, name
