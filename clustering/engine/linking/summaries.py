"""What the search for findings has to know about each link."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from clustering.engine.findings import FEWEST_IN_LINK, LinkSummary
from clustering.engine.kinds import LinkReason
from clustering.engine.linking.linker import stimulus_in
from clustering.engine.linking.units import AnyPart, LinkedCluster, leading


def summaries_of(
    links: Mapping[int, Sequence[AnyPart]], stimuli: Mapping[str, str], text_of: Callable[[AnyPart], str]
) -> dict[int, LinkSummary]:
    """For the links that are large enough to test. Each has its largest cluster first."""
    homes = {part.id: number for number, parts in links.items() for part in parts}
    near = defaultdict(set)
    for number, parts in links.items():
        for other in {homes.get(neighbour, number) for part in parts for neighbour in part.neighbours} - {number}:
            near[number].add(other)
            near[other].add(number)
    spoken = {part.language for parts in links.values() for part in parts}
    return {
        number: LinkSummary(
            {language: text_of(part) for language, part in leading(parts).items()},
            frozenset(near[number]),
            _recognised_in(parts, spoken, stimuli),
            parts[0].ground == LinkReason.BLANK,
        )
        for number, parts in links.items()
        if sum(part.size for part in parts) >= FEWEST_IN_LINK
    }


def _recognised_in(
    parts: Sequence[LinkedCluster], spoken: set[str], stimuli: Mapping[str, str]
) -> frozenset[str] | None:
    """Where it could not have been linked, its absence says nothing."""
    payload = {part.ground for part in parts}
    if payload & {LinkReason.PLACE, LinkReason.VARIANT}:
        return frozenset(tag for tag in spoken if stimulus_in(tag, stimuli))
    if payload == {LinkReason.NONE}:
        return frozenset(part.language for part in parts)
    if payload <= {LinkReason.SPELLING, LinkReason.NONE} or (stimuli and LinkReason.BLANK not in payload):
        own = parts[0].language.partition("-")[0]
        return frozenset(tag for tag in spoken if tag.partition("-")[0] == own)
    return None
