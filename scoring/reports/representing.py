"""Whether the rated responses can stand for all.

Review brings up the doubtful responses, so its ratings are biased. The way out is a random order of all responses:
the stretch at its start in which every one is rated is a random sample, whoever rated them and why.
"""

import hashlib
from itertools import takewhile
from typing import NamedTuple

from scoring.engine.evaluation.checks import FEWEST
from scoring.models import Item
from scoring.reports.truth import Origin, Truth, truths

_NEARLY_ALL = 0.9


class Ratings(NamedTuple):
    order: list[int]
    """The ids of all the responses, rated or not, in the random order."""
    truths: dict[int, Truth]
    from_review: int = 0
    """Those of `truths` that may bias them."""
    set_aside: frozenset[int] = frozenset()
    """Rated responses that are left out, because there is a random sample to use instead."""

    @property
    def is_biased(self) -> bool:
        return 2 * self.from_review > len(self.truths)

    @property
    def needs_a_sample(self) -> bool:
        return len(self.truths) < len(self.order) and (self.is_biased or len(self.truths) < FEWEST)

    @property
    def coded(self) -> int:
        """Responses to which a person gave a condition code, and no score."""
        return sum(truth.score is None for truth in self.truths.values())


def fairest_ratings(item: Item, partition: str) -> Ratings:
    order, known = _random_order(item, partition), truths(item, partition)
    if len(known) >= _NEARLY_ALL * len(order):
        return Ratings(order, known)
    everything = Ratings(order, known, sum(truth.origin is Origin.REVIEW for truth in known.values()))
    drawn = {pk: known[pk] for pk in takewhile(known.__contains__, order)}
    if len(drawn) == len(known):
        return Ratings(order, known)
    if everything.is_biased and len(drawn) >= FEWEST:
        return Ratings(order, drawn, set_aside=frozenset(known.keys() - drawn.keys()))
    return everything


def _random_order(item: Item, partition: str) -> list[int]:
    """Batch by batch, so that a later one does not break up a sample that has been rated."""
    rows = item.current_responses().filter(partition=partition).values_list("batch", "key", "pk")
    seed = f"sample\n{item.project.seed}\n{item.key}"
    drawn = sorted((batch or 0, hashlib.sha256(f"{seed}\n{key}".encode()).digest(), pk) for batch, key, pk in rows)
    return [pk for *_, pk in drawn]
