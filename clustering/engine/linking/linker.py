"""Links one item's clusters, each in the way that suits it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from clustering.engine.kinds import LinkReason
from clustering.engine.linking.highlights import link_highlights
from clustering.engine.linking.texts import link_actions, link_texts
from clustering.engine.linking.units import Attachment, Link, LinkedCluster, Unit, neighbours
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
) -> dict[int, list[LinkedCluster]]:
    """Numbered from 1. A part's id is its unit's place. Every unit is in exactly one link.

    The largest link comes first, and so does the largest part of each.
    A unit's spans must lie in the stimulus of its language.
    `tick` is called now and then, and may raise to stop.
    """
    highlights = [place for place, unit in enumerate(units) if unit.form.spans]
    wordless = [place for place, unit in enumerate(units) if not unit.form.spans and not unit.text.strip()]
    blank = [place for place in wordless if not units[place].came_with_spans]
    rest = [place for place, unit in enumerate(units) if not unit.form.spans and unit.text.strip()]
    own = {units[place].language: stimulus_in(units[place].language, stimuli or {}) for place in highlights}
    links = [
        [Attachment(place, LinkReason.BLANK, 1) for place in blank],
        *link_highlights(units, highlights, own, tick),
    ]
    links += [[Attachment(place, LinkReason.NONE, 1)] for place in wordless if units[place].came_with_spans]
    links += link_actions(units, rest) if symbols is Symbols.ACTIONS else link_texts(units, rest, embed, tick)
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
    found = [placed(each.response, each.spans, stimulus_in(each.language, stimuli or {})) for each in entries]
    entries = [
        each._replace(response=text, spans=spans or each.spans)
        for each, (text, spans) in zip(entries, found, strict=True)
    ]
    clusters = Grouping(entries, symbols).members
    units = []
    for founder, members in clusters.items():
        (text, spans), language = found[founder], entries[founder].language
        form = uniform_form(text, language, symbols, spans).in_variant(entries[founder].variant)
        units.append(Unit(text, language, len(members), form, bool(entries[founder].spans)))
    return link_units(units, stimuli=stimuli, symbols=symbols, embed=embed), list(clusters.values())


def link_responses(entries: Sequence[ClusterInput], **options: Any) -> list[tuple[int, LinkedCluster]]:
    """Each response's link, and its cluster. It takes the options of `link_clusters_of`."""
    links, members = link_clusters_of(entries, **options)
    found = {place: (number, part) for number, parts in links.items() for part in parts for place in members[part.id]}
    return [found[place] for place in range(len(entries))]
