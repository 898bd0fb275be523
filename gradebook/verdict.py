"""Gathers the held-out human scores of all of a test's items, for one verdict on their rubrics."""

import hashlib
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from django.db.models import Q

from gradebook.engine.pooling import Comparison, Evidence, PooledVerdict, pooled_verdict
from scoring.engine.points import Score
from scoring.models import Item, Project, Rating, Response, RubricVersion
from scoring.projects.access import Access
from scoring.reports.blind import HELD_OUT
from scoring.reports.human_scores import individual_scores
from scoring.reports.sample import rubric_scores


class HeldOut(NamedTuple):
    """A held-out response of an item that has a rubric."""

    draw: bytes
    """Its place in the test's random order."""
    response_id: int
    item: Item
    language: str
    student: str
    is_rated: bool
    human: Score | None
    """None for a condition code too."""
    machine: Score | None


class PooledSample(NamedTuple):
    known: list[HeldOut]
    """Those with an imported score or an independent blind check. Neither was drawn at random from the whole test."""
    drawn: list[HeldOut]
    """The start of the others' random order, as far as every one is rated."""
    undrawn: list[HeldOut]

    @property
    def compared(self) -> list[HeldOut]:
        return [response for response in self.known + self.drawn if response.human is not None]

    @property
    def unrated(self) -> list[HeldOut]:
        return [response for response in self.undrawn if not response.is_rated]

    def verdict(self) -> PooledVerdict:
        """Its `more` leaves out the responses that are rated already, and count once the order reaches them."""
        verdict = pooled_verdict(Evidence(_comparisons(self.known), _comparisons(self.drawn), len(self.undrawn)))
        if not verdict.more:
            return verdict
        return verdict._replace(more=sum(not response.is_rated for response in self.undrawn[: verdict.more]))


class ItemTally(NamedTuple):
    """How an item's rubric scores compare with people's."""

    item: Item
    same: int
    higher: int
    lower: int
    unscored: int


def pooled_sample(project: Project) -> PooledSample:
    """Of the rubrics in use. A response's draw depends on its ids alone, and on no score."""
    known: list[HeldOut] = []
    others: list[HeldOut] = []
    for item in project.items.select_related("version"):
        if item.version:
            standing_alone = _standing_alone(item)
            for response in _held_out(item, item.version):
                (known if response.is_rated and response.response_id in standing_alone else others).append(response)
    others.sort(key=lambda response: response.draw)
    drawn = list(takewhile(lambda response: response.is_rated, others))
    return PooledSample(known, drawn, others[len(drawn) :])


def _standing_alone(item: Item) -> set[int]:
    is_imported = Q(source=Rating.Source.IMPORTED)
    is_independent_check = Q(source=Rating.Source.DIRECT, is_second=True, could_see_first=False)
    ratings = Rating.objects.active().filter(response__item=item, response__partition=HELD_OUT)
    # A second score of a response that was rated singly leaves that response where it was in the random order.
    rated_singly = ratings.filter(source=Rating.Source.DIRECT, is_second=False).values("response")
    counted = ratings.filter(is_imported | (is_independent_check & ~Q(response__in=rated_singly)))
    return set(counted.values_list("response", flat=True))


def _held_out(item: Item, version: RubricVersion) -> list[HeldOut]:
    humans = individual_scores(item, HELD_OUT)
    rows = list(item.current_responses().filter(partition=HELD_OUT).values_list("pk", "key", "language", "student_id"))
    machines = dict(zip(humans, rubric_scores(item, version, HELD_OUT, list(humans)), strict=True))
    seed = f"test sample\n{item.project.seed}\n{item.key}"
    return [
        HeldOut(
            draw=hashlib.sha256(f"{seed}\n{key}".encode()).digest(),
            response_id=pk,
            item=item,
            language=language,
            student=student_id or key,
            is_rated=pk in humans,
            human=humans[pk].score if pk in humans else None,
            machine=machines[pk].score if pk in humans else None,
        )
        for pk, key, language, student_id in rows
    ]


def _comparisons(responses: Sequence[HeldOut]) -> list[Comparison]:
    scored = [response for response in responses if response.human is not None]
    return [Comparison(response.student, response.machine == response.human) for response in scored]


def item_tallies(sample: PooledSample) -> list[ItemTally]:
    """For each item whose rubric has differed from a person, in the test's order."""
    gaps: dict[Item, list[float | None]] = {}
    for response in sorted(sample.compared, key=lambda response: response.item.pk):
        gap = None if response.machine is None or response.human is None else response.machine - response.human
        gaps.setdefault(response.item, []).append(gap)
    tallies = []
    for item, listed in gaps.items():
        higher = sum(gap is not None and gap > 0 for gap in listed)
        lower = sum(gap is not None and gap < 0 for gap in listed)
        if listed.count(0) < len(listed):
            tallies.append(ItemTally(item, listed.count(0), higher, lower, listed.count(None)))
    return tallies


def next_to_score(access: Access, sample: PooledSample) -> Response | None:
    """The first unrated response in the random order that is in one of the member's items and languages."""
    responses = Response.objects.filter(item__in=access.items_to_rate(), is_current=True, partition=HELD_OUT)
    in_their_languages = access.user.memberships.get(project=access.project).in_languages("language")
    readable = set(responses.filter(in_their_languages).values_list("pk", flat=True))
    first = next((response for response in sample.unrated if response.response_id in readable), None)
    return responses.select_related("item").filter(pk=first.response_id).first() if first else None
