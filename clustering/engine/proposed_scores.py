"""Proposes a score for each of some texts, and lays them out so that those that mean the same are side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from clustering.engine.colours import Assessment, Facts, assess, likeness_of
from clustering.engine.context import ItemContext
from scoring.engine.points import Score


class ProposedScore(NamedTuple):
    score: Score | None
    """None if there is nothing to go by."""
    chances: dict[Score, float]
    """Of each score that it may have. It is empty if only the rubric speaks for the score."""
    rank: int | None
    """1 is the most useful to rate next. None if it is settled."""

    @property
    def sureness(self) -> float:
        """The chance that a person would give the proposed score, or 0 if that is not known."""
        return 0 if self.score is None else self.chances.get(self.score, 0)


def propose_scores(clusters: Sequence[Facts], min_score: Score, context: ItemContext) -> list[ProposedScore]:
    """One for each cluster, from the ratings of all of them, the rubric's scores and the model answers."""
    assessments = assess(clusters, min_score, context=context)
    return [_proposed(facts, assessment) for facts, assessment in zip(clusters, assessments, strict=True)]


def _proposed(facts: Facts, assessment: Assessment) -> ProposedScore:
    if facts.human and not facts.is_decided:
        shares = {score: count / facts.human.total() for score, count in facts.human.items()}
        return ProposedScore(facts.known_score, shares, assessment.rank)
    if assessment.chances:
        return ProposedScore(assessment.inferred, assessment.chances, assessment.rank)
    return ProposedScore(assessment.score, {}, assessment.rank)


def side_by_side(clusters: Sequence[Facts], context: ItemContext) -> list[int]:
    """The places of a few hundred clusters at most, in an order in which each is much like the one before it."""
    if len(clusters) < 3:
        return list(range(len(clusters)))
    likeness = likeness_of(clusters, context)
    places = np.arange(len(clusters))
    kernel = likeness.of_texts(places, places, np.vstack([block for _, block in likeness.cosines(places, places)]))
    lengths = np.sqrt(kernel.diagonal())
    distances = squareform((1 - kernel / np.outer(lengths, lengths)).clip(min=0), checks=False)
    order: list[int] = leaves_list(linkage(distances, "average", optimal_ordering=True)).tolist()
    return order
