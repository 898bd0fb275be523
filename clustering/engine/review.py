"""Clusters and colours one item's responses in one call, for commands and notebooks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from clustering.engine.colours import Colour, Facts, assess
from clustering.engine.grouping import group
from clustering.engine.symbols import Symbols, uniform_form
from scoring.engine.reading.language import DEFAULT_LANGUAGE


class Entry(NamedTuple):
    response: str
    language: str = DEFAULT_LANGUAGE
    score: int | None = None
    rubric_score: int | None = None
    is_flagged: bool = False


class Clustered(NamedTuple):
    cluster: int
    """Counted from 1, the largest first."""
    is_representative: bool
    colour: Colour
    score: int | None
    """The human score, or else the rubric's, or else one inferred from rated neighbours."""
    rank: int | None
    """On the representative of a yellow cluster."""


def cluster(entries: Sequence[Entry], symbols: Symbols = Symbols.GRAPHEMES, *, min_score: int = 0) -> list[Clustered]:
    form_of = cache(uniform_form)
    forms = [form_of(entry.response, entry.language, symbols) for entry in entries]
    members: dict[int, list[int]] = defaultdict(list)
    by_language: dict[str, list[int]] = defaultdict(list)
    for place, entry in enumerate(entries):
        by_language[entry.language].append(place)
    for places in by_language.values():
        # An unrated response makes the better representative: rating it again would add nothing.
        places.sort(key=lambda place: entries[place].score is not None)
        for place, placement in zip(places, group([forms[place] for place in places]), strict=True):
            members[places[placement.representative]].append(place)
    leaders = sorted(members, key=lambda leader: (-len(members[leader]), leader))
    facts = [Facts(forms[leader], entries[leader].language) for leader in leaders]
    for leader, own in zip(leaders, facts, strict=True):
        for place in members[leader]:
            own.add(entries[place].score, entries[place].rubric_score, is_flagged=entries[place].is_flagged)
    results: dict[int, Clustered] = {}
    for number, (leader, assessment) in enumerate(zip(leaders, assess(facts, min_score), strict=True), 1):
        for place in members[leader]:
            entry = entries[place]
            score = next((s for s in (entry.score, entry.rubric_score, assessment.inferred) if s is not None), None)
            rank = assessment.rank if place == leader else None
            results[place] = Clustered(number, place == leader, assessment.colour, score, rank)
    return [results[place] for place in range(len(entries))]
