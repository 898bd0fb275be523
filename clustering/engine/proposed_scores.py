"""Proposes a score for each of some texts, and lays them out so that those that mean the same are side by side."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy  # It loads `scipy.cluster`, which is large, on first use.

from clustering.engine.colours import Assessment, Facts, assess, likeness_of
from clustering.engine.context import ItemContext
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.denials import find_denials
from scoring.engine.scorer import try_reading
from scoring.engine.sequences.rubric import settings_language

_Claims = frozenset[tuple[str, bool]]
"""Terms, each with whether it is denied."""
_SHORTEST_TERM = 4
"""Shorter words are mostly small ones, which say nothing of a claim."""

_SURE = 0.9
"""A guess that ratings have made so sure stands, even for a response that denies a model answer."""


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
    return [
        _heeding_denial(_proposed(facts, assessment), facts, min_score, context)
        for facts, assessment in zip(clusters, assessments, strict=True)
    ]


def _heeding_denial(proposal: ProposedScore, facts: Facts, min_score: Score, context: ItemContext) -> ProposedScore:
    """A denial has all the words of what it denies, so likeness alone would give it the model answer's score."""
    is_guess = bool(proposal.chances) and not (facts.human or facts.is_decided) and proposal.sureness < _SURE
    if is_guess and proposal.score != min_score and _denies_model_answers(facts, context):
        return proposal._replace(score=max(facts.rubric, key=facts.rubric.__getitem__, default=min_score))
    return proposal


def _denies_model_answers(facts: Facts, context: ItemContext) -> bool:
    """Whether it turns round at least half of the terms that it shares with them."""
    if not (tag := settings_language(facts.language, list(context.model_answers))):
        return False
    wanted = {claim for answer in context.model_answers[tag] for claim in _claims(answer, facts.language)}
    said = _claims(facts.text, facts.language)
    turned = {(term, not is_denied) for term, is_denied in said - wanted} & (wanted - said)
    return len(turned) >= max(len(said & wanted), 1)


@lru_cache(maxsize=1000)
def _claims(text: str, language: str) -> _Claims:
    reading = try_reading(text, language)
    if not isinstance(reading, Reading):
        return frozenset()
    denials = find_denials(reading)
    return frozenset(
        (lexeme.term, at in denials)
        for at, lexeme in enumerate(reading.lexemes)
        if lexeme.is_word and len(lexeme.word) >= _SHORTEST_TERM and at not in denials.values()
    )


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
    kernel = likeness.of_texts(places, places, likeness.cosines(places, places))
    lengths = np.sqrt(kernel.diagonal())
    distances = scipy.spatial.distance.squareform((1 - kernel / np.outer(lengths, lengths)).clip(min=0), checks=False)
    order: list[int] = scipy.cluster.hierarchy.leaves_list(
        scipy.cluster.hierarchy.linkage(distances, "average", optimal_ordering=True)
    ).tolist()
    return order
