"""Links one item's clusters, each in the way that suits it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any, NamedTuple

from clustering.engine.kinds import LinkReason
from clustering.engine.linking.highlights import link_highlights
from clustering.engine.linking.texts import Prose, link_actions, link_by_meaning, link_texts
from clustering.engine.linking.units import Attachment, Link, LinkedCluster, Unit, neighbours
from clustering.engine.many_items import share_small_items
from clustering.engine.review import ClusterInput, Grouping
from clustering.engine.symbols import uniform_form
from scoring.engine.flags import UnscorableError
from scoring.engine.question_columns.grounds import in_any_language
from scoring.engine.sentence_model.model import Embed, no_model
from scoring.engine.sequences.locating import locate
from scoring.engine.sequences.rubric import settings_language
from scoring.engine.sequences.stimulus import stimulus_of
from scoring.engine.sequences.symbols import Symbols
from scoring.engine.spans import Span

_SHARE_OF_READING = 0.4
"""Of an item's time, roughly."""
_Members = list[list[int]]
"""The places of each unit's responses."""


class ItemToLink(NamedTuple):
    """One item's responses. `stimuli`, by language, make them highlights."""

    entries: Sequence[ClusterInput]
    stimuli: Mapping[str, str]
    symbols: Symbols


class PartlyLinked(NamedTuple):
    """As far as linking goes without the sentence model, which the processes of a pool do not load."""

    units: Sequence[Unit]
    settled: list[Link]
    prose: Prose


def stimulus_in(language: str, stimuli: Mapping[str, str]) -> str:
    tag = settings_language(language, list(stimuli))
    return stimuli[tag] if tag else ""


def placed(text: str, spans: Sequence[Span], stimulus: str) -> tuple[str, tuple[Span, ...]]:
    """A highlight's words and its place, from either. Text that fits several places takes the first."""
    if stimulus.strip():
        passage = stimulus_of(stimulus)
        with suppress(UnscorableError):
            masks = [passage.mask(spans)] if spans else locate(text, passage).masks
            if masks:
                return " ".join(passage.parts(masks[0])), passage.spans(masks[0])
    return text, ()


def link_units(
    units: Sequence[Unit],
    *,
    stimuli: Mapping[str, str] | None = None,
    symbols: Symbols = Symbols.GRAPHEMES,
    embed: Embed = no_model,
    tick: Callable[[], None] = lambda: None,
    cores: int = 1,
) -> dict[int, list[LinkedCluster]]:
    """Numbered from 1. A part's id is its unit's place. Every unit is in exactly one link.

    The largest link comes first, and so does the largest part of each.
    A unit's spans must lie in the stimulus of its language.
    `tick` is called now and then, and may raise to stop.
    """
    return _finished(_started(units, stimuli or {}, symbols, tick, cores), embed, tick)


def _started(
    units: Sequence[Unit], stimuli: Mapping[str, str], symbols: Symbols, tick: Callable[[], None], cores: int
) -> PartlyLinked:
    highlights = [place for place, unit in enumerate(units) if unit.form.spans]
    wordless = [place for place, unit in enumerate(units) if not unit.form.spans and not unit.text.strip()]
    blank = [place for place in wordless if not units[place].came_with_spans]
    rest = [place for place, unit in enumerate(units) if not unit.form.spans and unit.text.strip()]
    own = {units[place].language: stimulus_in(units[place].language, stimuli) for place in highlights}
    links = [
        [Attachment(place, LinkReason.BLANK, 1) for place in blank],
        *link_highlights(units, highlights, own, tick),
    ]
    links += [[Attachment(place, LinkReason.NONE, 1)] for place in wordless if units[place].came_with_spans]
    if symbols is Symbols.ACTIONS:
        return PartlyLinked(units, links + link_actions(units, rest, cores), Prose([], []))
    settled, prose = link_texts(units, rest, tick, cores)
    return PartlyLinked(units, links + settled, prose)


def _finished(started: PartlyLinked, embed: Embed, tick: Callable[[], None]) -> dict[int, list[LinkedCluster]]:
    units = started.units
    links = started.settled + link_by_meaning(started.prose, units, embed, tick)
    links = [part for link in links for part in _by_variant(link, units)]
    links = [sorted(link, key=lambda tie: (-units[tie.unit].size, tie.unit)) for link in links if link]
    links.sort(key=lambda link: (-sum(units[tie.unit].size for tie in link), link[0].unit))
    is_multilingual = len({unit.language for unit in units}) > 1
    near = neighbours(units, [place for place, unit in enumerate(units) if unit.size > 1 and is_multilingual])
    return {
        number: [
            LinkedCluster(
                place, units[place].language, units[place].size, ground, strength, [at for at, _ in near.get(place, ())]
            )
            for place, ground, strength in link
        ]
        for number, link in enumerate(links, 1)
    }


def _by_variant(link: Link, units: Sequence[Unit]) -> list[Link]:
    """The same words say something else where the question had other numbers."""
    parts: dict[tuple[str, ...], Link] = defaultdict(list)
    for attachment in link:
        unit = units[attachment.unit]
        parts[in_any_language(unit.form.variant, unit.language)].append(attachment)
    return list(parts.values())


def link_clusters_of(
    entries: Sequence[ClusterInput],
    *,
    stimuli: Mapping[str, str] | None = None,
    symbols: Symbols = Symbols.GRAPHEMES,
    embed: Embed = no_model,
) -> tuple[dict[int, list[LinkedCluster]], list[list[int]]]:
    """Clusters one item's responses, and links the clusters. With the places of each part's responses, by its id.

    `stimuli`, by language, make them highlights.
    """
    started, members = _clustered(ItemToLink(entries, stimuli or {}, symbols))
    return _finished(started, embed, lambda: None), members


def link_responses(entries: Sequence[ClusterInput], **options: Any) -> list[tuple[int, LinkedCluster]]:
    """Each response's link, and its cluster. It takes the options of `link_clusters_of`."""
    return _by_response(*link_clusters_of(entries, **options))


def link_items(
    items: Sequence[ItemToLink], embed: Embed, cores: int, advance: Callable[[int], object]
) -> list[list[tuple[int, LinkedCluster]]]:
    """`link_responses` for each. Small items are shared among processes, and a large one has every core.

    `advance` is told of responses done.
    """
    results: dict[int, list[tuple[int, LinkedCluster]]] = {}

    def finish(at: int, started: PartlyLinked, members: _Members, told: int = 0) -> None:
        results[at] = _by_response(_finished(started, embed, lambda: None), members)
        advance(len(items[at].entries) - told)

    for at, clustered in share_small_items(_clustered, items, lambda item: len(item.entries), cores):
        finish(at, *clustered)
    for at, item in enumerate(items):
        if at not in results:
            for_reading = int(_SHARE_OF_READING * len(item.entries))
            finish(at, *_clustered(item, cores, partial(_tell, advance, for_reading)), for_reading)
    return [results[at] for at in range(len(items))]


def _tell(advance: Callable[[int], object], count: int, share: float) -> None:
    advance(int(share * count))


def _clustered(
    item: ItemToLink, cores: int = 1, advance: Callable[[float], object] = lambda share: None
) -> tuple[PartlyLinked, _Members]:
    place = cache(lambda text, spans, language: placed(text, spans, stimulus_in(language, item.stimuli)))
    found = [place(each.response, each.spans, each.language) for each in item.entries]
    entries = [
        each._replace(response=text, spans=spans or each.spans)
        for each, (text, spans) in zip(item.entries, found, strict=True)
    ]
    grouping = Grouping(entries, item.symbols, cores=cores, advance=advance)
    units = []
    for founder, members in grouping.members.items():
        entry, form, (text, spans) = entries[founder], grouping.forms[founder], found[founder]
        if entry.spans and not spans:  # It was grouped by spans that no stimulus explains, and is linked by its text.
            form = uniform_form(text, entry.language, item.symbols).in_variant(entry.variant)
        units.append(Unit(text, entry.language, len(members), form, bool(entry.spans)))
    return _started(units, item.stimuli, item.symbols, lambda: None, cores), list(grouping.members.values())


def _by_response(links: dict[int, list[LinkedCluster]], members: _Members) -> list[tuple[int, LinkedCluster]]:
    found = {place: (number, part) for number, parts in links.items() for part in parts for place in members[part.id]}
    return [found[place] for place in range(len(found))]
