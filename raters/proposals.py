"""Proposes responses for a set, from the item's clusters. It reads development responses and their scores alone."""

from collections import defaultdict
from random import Random
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from clustering.clusters.display import plain_text
from raters.engine.sets import in_turn, varied
from raters.examples import Likeness
from raters.models import Example
from scoring.engine.points import Score
from scoring.models import Item, Response
from scoring.scores.human import with_development_scores

_MOST_READ = 5000
_MOST_COMPARED = 120
"""Of each score in each language."""


class ProposedExample(NamedTuple):
    response: Response
    score: Score | None
    basis: str
    """Where the score comes from."""


class _Candidate(NamedTuple):
    pk: int
    language: str
    size: int
    score: Score | None
    trust: int
    """The place of its basis in `_BASES`."""


_BASES = ("Two people agree", "A person's score", "The rubric's score", "No score yet")


def propose_examples(item: Item, purpose: str, count: int) -> list[ProposedExample]:
    """Gives up to `count`, each from a cluster of its own, with people's scores before the rubric's.

    Anchors and practice show the common kinds of answer at each score. A qualifying set has every score too, but is
    drawn at random. Seeded checks are drawn at random from all scores together, as live work is.
    """
    candidates = _candidates(item)
    Random(item.examples.count()).shuffle(candidates)
    candidates.sort(key=lambda candidate: candidate.trust)
    groups: dict[tuple[str, Score | None], list[_Candidate]] = defaultdict(list)
    is_scored = sum(candidate.score is not None for candidate in candidates) >= count
    for candidate in candidates:
        if candidate.score is not None or not is_scored:
            groups[candidate.language, None if purpose == Example.Purpose.SEED else candidate.score].append(candidate)
    if purpose in Example.REVEALING:
        ranked = [_varied_among(item, group, count) for group in groups.values()]
    else:
        ranked = [[candidate.pk for candidate in group] for group in groups.values()]
    chosen = set(in_turn(ranked)[:count])
    responses = Response.objects.in_bulk(chosen)
    listed = [candidate for candidate in candidates if candidate.pk in chosen]
    listed.sort(key=lambda candidate: (candidate.language, candidate.score is None, -(candidate.score or 0)))
    return [ProposedExample(responses[candidate.pk], candidate.score, _BASES[candidate.trust]) for candidate in listed]


def _development_responses(item: Item) -> QuerySet[Response]:
    responses = item.current_responses().filter(partition=Response.Partition.DEVELOPMENT, member__isnull=False)
    return responses.exclude(text="", spans=[])


def _candidates(item: Item) -> list[_Candidate]:
    """The best scored response of each cluster, and no text twice."""
    responses = with_development_scores(_development_responses(item))
    # Where the cluster's score came from another text, nobody has read this one.
    read = Q(final__rating__response=F("pk"), final__is_provisional=False)
    twice = Q(ratings__is_second=True, ratings__score=F("final__score"), ratings__superseded_by=None)
    confirmed = set(responses.filter(read & (twice | Q(final__source="adjudication"))).values_list("pk", flat=True))
    fields = ("pk", "language", "text", "member__cluster", "member__cluster__size")
    with_scores = (
        responses.filter(read).values_list(*fields, "human"),
        responses.values_list(*fields, "final__machine__score"),
    )
    taken = Likeness(item.examples.all())
    found = []
    for trust, rows in enumerate(with_scores, 1):
        for pk, language, text, cluster, size, score in rows.order_by("member__distance", "pk")[:_MOST_READ]:
            if taken.covers(item.pk, pk, cluster, text):
                continue
            basis = 3 if score not in item.scale else 0 if pk in confirmed else trust
            found.append((cluster, text or pk, _Candidate(pk, language, size, score if basis < 3 else None, basis)))
    best: dict[int, _Candidate] = {}
    texts = set()
    for cluster, text, candidate in sorted(found, key=lambda row: row[-1].trust):
        if cluster not in best and text not in texts:
            best[cluster] = candidate
            texts.add(text)
    return list(best.values())


def _varied_among(item: Item, group: list[_Candidate], count: int) -> list[int]:
    by_people = [candidate for candidate in group if candidate.trust <= 1]
    pool = sorted(by_people if len(by_people) >= count else group, key=lambda candidate: -candidate.size)
    pool = pool[:_MOST_COMPARED]
    responses = Response.objects.in_bulk([candidate.pk for candidate in pool])
    texts = [plain_text(item, responses[candidate.pk]) for candidate in pool]
    shown = item.examples.in_use().revealed().filter(response__language=group[0].language).select_related("response")
    taken = [plain_text(item, example.response) for example in shown]
    return [pool[place].pk for place in varied(texts, [candidate.size for candidate in pool], count, taken)]
