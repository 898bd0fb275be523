"""Whether the rated responses can stand for all.

Review brings up the doubtful responses, so its ratings are biased. The way out is a random order of the responses:
the stretch at its start in which every one is rated is a random sample, whoever rated them and why. Each batch and
language has an order of its own, so that a later batch, or a rater who reads one language, breaks no stretch.
"""

import hashlib
from collections import Counter, defaultdict
from itertools import takewhile
from typing import NamedTuple

from scoring.engine.evaluation.checks import FEWEST
from scoring.models import Item
from scoring.reports.human_scores import IndividualScore, RatingOrigin, individual_scores

_NEARLY_ALL = 0.9
_FEWEST_IN_AN_ORDER = 10
"""Smaller batches share one. Else whatever review brought up would be at the start of its own."""


class FairSample(NamedTuple):
    order: list[int]
    """The ids of all the responses, rated or not. Any start of it has each batch and language in proportion."""
    individual_scores: dict[int, IndividualScore]
    from_review: int = 0
    """Those of `individual_scores` that bias them."""
    set_aside: frozenset[int] = frozenset()
    """Rated responses that are left out, because there is a fair sample to use instead."""

    @property
    def is_biased(self) -> bool:
        return self.from_review > 0

    @property
    def unrated(self) -> list[int]:
        return [pk for pk in self.order if pk not in self.individual_scores and pk not in self.set_aside]

    @property
    def needs_a_sample(self) -> bool:
        return bool(self.unrated) and (self.is_biased or len(self.individual_scores) - self.coded < FEWEST)

    @property
    def scored_once(self) -> list[int]:
        known = self.individual_scores
        return [pk for pk in self.order if pk in known and known[pk].score is not None and not known[pk].pair]

    @property
    def needs_seconds(self) -> bool:
        return bool(self.scored_once) and self.scored_twice < FEWEST

    @property
    def scored_twice(self) -> int:
        return sum(human.score is not None and human.pair is not None for human in self.individual_scores.values())

    @property
    def coded(self) -> int:
        """Responses to which a person gave a condition code, and no score."""
        return sum(human.score is None for human in self.individual_scores.values())


def fairest_sample(item: Item, partition: str) -> FairSample:
    """The imported ones and the random sample. Until those are enough, review's are added, and called biased."""
    known = individual_scores(item, partition)
    orders = _random_orders(item, partition)
    places = sorted(((at + 0.5) / len(own), pk) for own in orders for at, pk in enumerate(own))
    order = [pk for _, pk in places]
    if len(known) >= _NEARLY_ALL * len(order):
        return FairSample(order, known)
    drawn = {pk for own in orders for pk in takewhile(known.__contains__, own)}
    fair = {pk: human for pk, human in known.items() if pk in drawn or human.origin is RatingOrigin.IMPORTED}
    if len(fair) >= FEWEST:
        return FairSample(order, fair, set_aside=frozenset(known.keys() - fair.keys()))
    return FairSample(order, known, from_review=len(known) - len(fair))


def _random_orders(item: Item, partition: str) -> list[list[int]]:
    rows = item.current_responses().filter(partition=partition).values_list("batch", "language", "key", "pk")
    seed = f"sample\n{item.project.seed}\n{item.key}"
    drawn = sorted(
        (batch or 0, language, hashlib.sha256(f"{seed}\n{key}".encode()).digest(), pk)
        for batch, language, key, pk in rows
    )
    sizes = Counter(row[:2] for row in drawn)
    orders = defaultdict(list)
    for batch, language, _, pk in drawn:
        orders[batch if sizes[batch, language] >= _FEWEST_IN_AN_ORDER else None, language].append(pk)
    return list(orders.values())
