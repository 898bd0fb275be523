"""Whether it changes a response's score that its parts cannot be told apart."""

from itertools import combinations

from scoring.engine.levels import score_from_traits
from scoring.engine.rubric import Rubric
from scoring.engine.trait_results import RubricResult, TraitResult

_MOST_TRIED = 10
"""With more traits than this in doubt, the score is taken to be in doubt too."""


def is_score_in_doubt(rubric: Rubric, sure: RubricResult, possible: RubricResult) -> bool:
    """`sure` is the result of the rules that are surely met, and `possible` of all those that may be."""
    pairs = list(zip(sure.traits, possible.traits, strict=True))
    earned = {least.trait.name for least, most in pairs if _is_earned(least, most)}
    doubtful = [least.trait.name for least, most in pairs if _is_earned(most, least) and least.trait.name not in earned]
    if len(doubtful) > _MOST_TRIED:
        return True
    choices = (chosen for size in range(len(doubtful) + 1) for chosen in combinations(doubtful, size))
    return any(score_from_traits(rubric, earned.union(chosen)) != sure.score for chosen in choices)


def _is_earned(with_positive: TraitResult, with_negative: TraitResult) -> bool:
    is_ruled_out = any(evidence.found and evidence.is_negative for evidence in with_negative.evidence)
    return not with_positive.lacks_evidence and not is_ruled_out
