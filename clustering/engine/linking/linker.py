"""Links one item's clusters, each in the way that suits it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from clustering.engine.linking.embeddings import Embed
from clustering.engine.linking.highlights import link_highlights
from clustering.engine.linking.texts import link_actions, link_texts
from clustering.engine.linking.units import Ground, Link, Tie, Unit
from clustering.engine.review import Entry, Grouping
from clustering.engine.symbols import Symbols, uniform_form
from scoring.engine.flags import UnscorableError
from scoring.engine.markup.plain import Span
from scoring.engine.sequences.locating import locate
from scoring.engine.sequences.passage import passage_of
from scoring.engine.sequences.rubric import edition_tag


def stimulus_in(language: str, stimuli: Mapping[str, str]) -> str:
    tag = edition_tag(language, list(stimuli))
    return stimuli[tag] if tag else ""


def placed(text: str, spans: Sequence[Span], stimulus: str) -> tuple[str, tuple[Span, ...]]:
    """A highlight's words and its place, from either. Text that fits several places takes the first."""
    if stimulus.strip():
        passage = passage_of(stimulus)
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
    embed: Embed | None = None,
    tick: Callable[[], None] = lambda: None,
) -> list[Link]:
    """Every unit is in exactly one link. The largest link comes first, and so does the largest unit in each.

    A unit's spans must lie in the stimulus of its language. `tick` is called now and then, and may raise to stop.
    """
    blank, highlights, rest = [], [], []
    for place, unit in enumerate(units):
        (blank if not unit.text.strip() and not unit.form.spans else highlights if unit.form.spans else rest).append(place)
    own = {units[place].language: stimulus_in(units[place].language, stimuli or {}) for place in highlights}
    links = [[Tie(place, Ground.BLANK, 1) for place in blank], *link_highlights(units, highlights, own, tick)]
    links += link_actions(units, rest) if symbols is Symbols.ACTIONS else link_texts(units, rest, embed, tick)
    links = [sorted(link, key=lambda tie: (-units[tie.unit].size, tie.unit)) for link in links if link]
    return sorted(links, key=lambda link: (-sum(units[tie.unit].size for tie in link), link[0].unit))


def link_responses(
    entries: Sequence[Entry],
    *,
    stimuli: Mapping[str, str] | None = None,
    symbols: Symbols = Symbols.GRAPHEMES,
    embed: Embed | None = None,
) -> list[tuple[int, Tie]]:
    """For each response of one item: its link, counted from 1, and what holds its cluster there.

    `stimuli`, by language, make them highlights.
    """
    found = [placed(each.response, each.spans, stimulus_in(each.language, stimuli or {})) for each in entries]
    entries = [each._replace(response=text, spans=spans or each.spans) for each, (text, spans) in zip(entries, found, strict=True)]
    clusters = Grouping(entries, symbols).members
    units = []
    for founder, members in clusters.items():
        (text, spans), language = found[founder], entries[founder].language
        units.append(Unit(text, language, len(members), uniform_form(text, language, symbols, spans)))
    members_of = list(clusters.values())
    links = enumerate(link_units(units, stimuli=stimuli, symbols=symbols, embed=embed), 1)
    by_response = {place: (number, tie) for number, link in links for tie in link for place in members_of[tie.unit]}
    return [by_response[place] for place in range(len(entries))]
