"""Tells whether two groups of answers are to the same question, by the numbers and words that they share."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

_TERM = re.compile(r"\d+(?:[.,/]\d+)*|[^\W\d_]{4,}")
"""Shorter words are mostly those that any answer has."""


def answer_likeness(first: Sequence[str], second: Sequence[str]) -> float:
    """How alike the two groups' answers are, as a share of how alike answers are within a group. It is at most 1.

    So it is near 1 for two classes that answer one question, whatever their sizes. Neither group may be empty.
    """
    first_sum, second_sum = _summed_terms(first), _summed_terms(second)
    across = _product(first_sum, second_sum) / (len(first) * len(second))
    groups = ((first_sum, len(first)), (second_sum, len(second)))
    pairs_within = sum(size * (size - 1) for _, size in groups)
    within = sum(_product(terms, terms) - size for terms, size in groups) / pairs_within if pairs_within else 1
    return min(across / max(within, 1e-6), 1)


def _summed_terms(answers: Sequence[str]) -> dict[str, float]:
    """The sum of the answers' vectors of terms, each of length 1."""
    summed: dict[str, float] = defaultdict(float)
    for answer in answers:
        terms = set(_TERM.findall(answer.casefold())) or {answer.casefold().strip()}
        for term in terms:
            summed[term] += 1 / sqrt(len(terms))
    return summed


def _product(first: dict[str, float], second: dict[str, float]) -> float:
    return sum(weight * second.get(term, 0) for term, weight in first.items())
