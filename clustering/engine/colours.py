"""Colours clusters: green if settled with credit, red if settled at the lowest score, yellow if a person is needed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from clustering.engine.neighbours import REACH, Point, Vote, rank, votes
from clustering.engine.symbols import Alphabet, Form
from scoring.engine.second_opinion import Opinion

AGREEMENT = 0.9
"""The share of ratings, or of the neighbours' weight, that settles a cluster."""


class Colour(StrEnum):
    GREEN = "green"
    RED = "red"
    YELLOW = "yellow"


class Reason(StrEnum):
    DECIDED = "decided"
    RATED = "rated"
    NEIGHBOURS = "neighbours"
    RUBRIC_AND_NEIGHBOURS = "rubric_and_neighbours"
    RATINGS_CONFLICT = "ratings_conflict"
    RUBRIC_DISAGREES = "rubric_disagrees"
    SECOND_OPINION = "second_opinion"
    NEIGHBOURS_SPLIT = "neighbours_split"
    FLAGGED = "flagged"
    UNKNOWN = "unknown"
    PENDING = "pending"


@dataclass
class Facts:
    """What is known of one cluster."""

    form: Form
    language: str = ""
    size: int = 0
    human: Counter[int] = field(default_factory=Counter)
    """Its members' own ratings."""
    rubric: Counter[int] = field(default_factory=Counter)
    """The rubric's scores of the members that have no rating."""
    is_flagged: bool = False
    is_decided: bool = False
    decision: int | None = None
    """A rater's score for the whole cluster. None for a condition code."""
    is_disputed: bool = False
    """Whether the second opinion would give a member that has no rating another score than the rubric does."""
    doubts: list[float] = field(default_factory=list)
    """For each member that has no rating, the second opinion's chance that the rubric is wrong."""

    def add(
        self, human: int | None, rubric: int | None, *, is_flagged: bool = False, opinion: Opinion | None = None
    ) -> None:
        self.size += 1
        if human is not None:
            self.human[human] += 1
        else:
            self.is_flagged |= is_flagged
            if rubric is not None:
                self.rubric[rubric] += 1
            if rubric is not None and opinion:
                self.is_disputed |= opinion.score != rubric
                self.doubts.append(opinion.doubt(rubric))


class Assessment(NamedTuple):
    colour: Colour
    reason: Reason
    score: int | None
    """The best guess for a member with no score of its own."""
    inferred: int | None
    """What ratings alone suggest, leaving the rubric aside."""
    rank: int | None = None
    """Of a yellow cluster: 1 is the most useful to rate next."""


def settled_colour(score: int | None, min_score: int) -> Colour:
    return Colour.GREEN if score is not None and score > min_score else Colour.RED


def assess(clusters: Sequence[Facts], min_score: int) -> list[Assessment]:
    """For the clusters of one item. Neighbours are sought within a language."""
    alphabet = Alphabet()
    points = [Point(alphabet.spell(facts.form), facts.form.guard, facts.size) for facts in clusters]
    known = [facts.decision if facts.is_decided else _commonest(facts.human) for facts in clusters]
    ballot: dict[int, Vote] = {}
    for language in {facts.language for facts in clusters}:
        own = [at for at, facts in enumerate(clusters) if facts.language == language and facts.form.is_readable]
        rated = [(points[at], score) for at in own if (score := known[at]) is not None]
        unrated = [at for at in own if known[at] is None and clusters[at].form.symbols]
        if rated:
            ballot.update(zip(unrated, votes([points[at] for at in unrated], rated), strict=True))
    assessments = [_assess(facts, ballot.get(at), min_score) for at, facts in enumerate(clusters)]
    yellow = [at for at, assessment in enumerate(assessments) if assessment.colour is Colour.YELLOW]
    doubts = [_doubt(clusters[at], assessments[at], ballot.get(at)) for at in yellow]
    for position, place in enumerate(rank([points[at] for at in yellow], doubts), 1):
        assessments[yellow[place]] = assessments[yellow[place]]._replace(rank=position)
    return assessments


def _assess(facts: Facts, vote: Vote | None, min_score: int) -> Assessment:
    if facts.is_decided:
        return Assessment(settled_colour(facts.decision, min_score), Reason.DECIDED, facts.decision, facts.decision)
    inferred = _commonest(facts.human) if facts.human else vote.score if vote else None
    if inferred is None and not facts.form.symbols:
        inferred = min_score
    reason = _reason(facts, vote, inferred)
    score = _commonest(facts.rubric) if facts.rubric else inferred
    is_settled = reason in (Reason.RATED, Reason.NEIGHBOURS, Reason.RUBRIC_AND_NEIGHBOURS)
    return Assessment(settled_colour(score, min_score) if is_settled else Colour.YELLOW, reason, score, inferred)


def _reason(facts: Facts, vote: Vote | None, inferred: int | None) -> Reason:
    has_unrated = facts.human.total() < facts.size
    if facts.is_flagged or (has_unrated and not (facts.form.is_readable and (facts.form.symbols or facts.human))):
        return Reason.FLAGGED
    if facts.human and max(facts.human.values()) < AGREEMENT * facts.human.total():
        return Reason.RATINGS_CONFLICT
    if facts.is_disputed:
        return Reason.SECOND_OPINION
    if not facts.human and (not vote or vote.distance > REACH):
        return Reason.UNKNOWN
    if any(score != inferred for score in facts.rubric):
        return Reason.RUBRIC_DISAGREES
    if facts.human:
        return Reason.RATED
    if vote and vote.share < AGREEMENT:
        return Reason.NEIGHBOURS_SPLIT
    return Reason.RUBRIC_AND_NEIGHBOURS if facts.rubric else Reason.NEIGHBOURS


def _doubt(facts: Facts, assessment: Assessment, vote: Vote | None) -> float:
    """Roughly, the share of the cluster that a rater's decision would put right."""
    unrated = 1 - facts.human.total() / facts.size
    if facts.doubts and assessment.reason is not Reason.FLAGGED:
        return unrated * fmean(facts.doubts)
    if not vote or assessment.reason in (Reason.FLAGGED, Reason.RUBRIC_DISAGREES):
        return unrated
    return unrated * min(1 - vote.share + vote.distance / 2, 1)


def _commonest(scores: Counter[int]) -> int | None:
    return min(scores, key=lambda score: (-scores[score], score)) if scores else None
