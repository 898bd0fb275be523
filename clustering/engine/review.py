"""Clusters and colours one item's responses in one call, for commands and notebooks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from clustering.engine.colours import ERROR_LEVEL, Colour, Facts, assess
from clustering.engine.context import ItemContext
from clustering.engine.grouping import TOLERANCE, group
from clustering.engine.many_forms import forms_of
from scoring.engine.points import Score, likely_lowest
from scoring.engine.reading.language import DEFAULT_LANGUAGE
from scoring.engine.second_opinion import Opinion
from scoring.engine.sequences.symbols import Symbols
from scoring.engine.spans import Span


class ClusterInput(NamedTuple):
    response: str
    language: str = DEFAULT_LANGUAGE
    score: Score | None = None
    rubric_score: Score | None = None
    is_flagged: bool = False
    spans: tuple[Span, ...] = ()
    rubric_failed: bool = False
    """There is a rubric, and it could not score this response."""
    opinion: Opinion | None = None
    variant: tuple[str, ...] = ()
    """Its cells in the columns that are part of the question."""


class Clustered(NamedTuple):
    cluster: int
    """Counted from 1, the largest first."""
    is_representative: bool
    colour: Colour
    score: Score | None
    """The human score, or else the rubric's, or else one inferred from rated neighbours."""
    rank: int | None
    """On the representative of a yellow cluster."""


class Grouping:
    """The clusters of some responses. They do not depend on scores, so they can be coloured again and again."""

    def __init__(
        self,
        entries: Sequence[ClusterInput],
        symbols: Symbols = Symbols.GRAPHEMES,
        tolerance: float = TOLERANCE,
        cores: int = 1,
        advance: Callable[[float], object] = lambda share: None,
    ) -> None:
        """`advance` is told of each share of the responses that has been read."""
        unread = [(entry.response, entry.language, symbols, entry.spans) for entry in entries]
        forms = forms_of(unread, cores, advance)
        self.forms = [forms[key].in_variant(entry.variant) for key, entry in zip(unread, entries, strict=True)]
        by_language: dict[str, list[int]] = defaultdict(list)
        for place, entry in enumerate(entries):
            by_language[entry.language].append(place)
        members: dict[int, list[int]] = defaultdict(list)
        for places in by_language.values():
            placements = group([self.forms[place] for place in places], tolerance=tolerance, cores=cores)
            for place, placement in zip(places, placements, strict=True):
                members[places[placement.representative]].append(place)
        self.members = dict(sorted(members.items(), key=lambda entry: (-len(entry[1]), entry[0])))
        """The places of each cluster's members, by that of its founder, the largest first."""

    def facts(self, entries: Sequence[ClusterInput]) -> list[Facts]:
        """Of each cluster, in the order of `members`. `entries` are the same responses, with their present scores."""
        clusters = []
        for founder, places in self.members.items():
            facts = Facts(self.forms[founder], entries[founder].language, text=entries[founder].response)
            for entry in map(entries.__getitem__, places):
                is_flagged = entry.is_flagged or entry.rubric_failed
                facts.add(entry.score, entry.rubric_score, is_flagged=is_flagged, opinion=entry.opinion)
            clusters.append(facts)
        return clusters

    def colour(
        self,
        entries: Sequence[ClusterInput],
        min_score: Score = 0,
        error_level: float = ERROR_LEVEL,
        *,
        with_ranks: bool = True,
        context: ItemContext | None = None,
        cores: int = 1,
    ) -> list[Clustered]:
        """`entries` are the same responses, with their scores as they now stand. Ranking takes most of the time."""
        clusters = self.facts(entries)
        results: dict[int, Clustered] = {}
        assessed = assess(clusters, min_score, error_level, with_ranks=with_ranks, context=context, cores=cores)
        assessments = zip(self.members.items(), assessed, strict=True)
        for number, ((founder, places), assessment) in enumerate(assessments, 1):
            # An unrated copy makes the better representative: rating a response again would add nothing.
            copies = (place for place in places if self.forms[place] == self.forms[founder])
            shown = next((place for place in copies if entries[place].score is None), founder)
            for place in places:
                score = _final_score(entries[place], assessment.inferred)
                rank = assessment.rank if place == shown else None
                results[place] = Clustered(number, place == shown, assessment.colour, score, rank)
        return [results[place] for place in range(len(entries))]


def cluster(
    entries: Sequence[ClusterInput],
    symbols: Symbols = Symbols.GRAPHEMES,
    *,
    min_score: Score = 0,
    error_level: float = ERROR_LEVEL,
    tolerance: float = TOLERANCE,
    context: ItemContext | None = None,
    cores: int = 1,
) -> list[Clustered]:
    grouping = Grouping(entries, symbols, tolerance, cores)
    return grouping.colour(entries, min_score, error_level, context=context, cores=cores)


def lowest_score(given: Iterable[Score | None]) -> Score:
    """Where an import would start the scale."""
    scores = [score for score in given if score is not None]
    return likely_lowest(set(scores), len(scores))


def _final_score(entry: ClusterInput, inferred: Score | None) -> Score | None:
    scores = (entry.score, entry.rubric_score, None if entry.rubric_failed else inferred)
    return next((score for score in scores if score is not None), None)
