"""Links typed responses by their math, their spelling or their meaning, and action sequences by their actions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import compress
from typing import NamedTuple

import regex
from anyascii import anyascii

from clustering.engine.grouping import group
from clustering.engine.kinds import LinkReason
from clustering.engine.linking.ideas import group_by_ideas
from clustering.engine.linking.units import Attachment, Link, Unit, largest_first
from clustering.engine.symbols import UniformForm
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.vocabulary import available_languages
from scoring.engine.scorer import try_reading
from scoring.engine.sentence_model.model import Embed
from scoring.engine.sequences.guards import in_texts
from scoring.engine.sequences.symbols import Symbols, packed, uniform
from scoring.engine.sequences.words.guard_words import guard_words
from scoring.jobs.cores import map_when_long

_WORDS_AROUND_MATH = 6
"""For the answer, and for each calculation. With more, a response is prose that has numbers in it."""
_LIST_NUMBER = regex.compile(
    r"(?<![\d/*+=^−-]|\d[.,])[(（]?(\d{1,2})\s?(?:\.?[)）]|\.?-\s|[.．、])(?=[\s\p{Pi}\p{Ps}\"¿]*\p{L})"
)
_AT_SENTENCE_START = regex.compile(r"(?<=(?:^|[\n:：\p{STerm}])[\s\p{P}]*)")


class LinkKey(NamedTuple):
    """What must be equal in linked responses. To an embedding, a sentence is much like its negation."""

    math: tuple[str, ...]
    is_negated: bool


class Read(NamedTuple):
    text: str
    """Without markup."""
    key: LinkKey
    is_math: bool


def read(text: str, language: str) -> Read | None:
    reading, known = try_reading(text, language), guard_words(language)
    if not isinstance(reading, Reading):
        return None
    whole = reading.plain.text
    if (plain := _without_list_numbers(whole)) != whole and isinstance(bare := try_reading(plain, language), Reading):
        reading = bare
    nodes = [each.node for _, each in reading.statements() if each.node.op != Op.VARIABLE]
    math = {node.key for node in nodes} - _results(nodes)
    if language.partition("-")[0] not in available_languages():
        math |= {word.value for word in known.words(plain) if word.value}
    calculations = sum(map(_is_calculation, nodes))
    symbols = filter(str.isalpha, uniform(reading.normalised.text, Symbols.WORDS).symbols)
    words = sum(1 if len(symbol) > 1 else 0.5 for symbol in symbols)  # In some scripts each character is a symbol.
    key = LinkKey(tuple(sorted(math)), bool(known.negations(plain)))
    return Read(whole, key, bool(math) and words <= _WORDS_AROUND_MATH * (1 + calculations))


def _is_calculation(node: Node) -> bool:
    """Not letters alone, which in prose are more often a word, as "pH" is."""
    has_number = any(part.is_literal for part in node.walk())
    return bool(node.args) and not node.is_literal and (has_number or node.op == Op.RELATION)


def _results(nodes: list[Node]) -> set[str]:
    """The one number that the equations end in, if there is one. To state it again says nothing more."""
    sides = [side for node in nodes if node.op == Op.RELATION and set(node.text) <= set("= ") for side in node.args]
    used = {part.key for side in sides if not side.is_literal for part in side.walk()}
    results = {side.key for side in sides if side.is_literal} - used
    return results if len(results) == 1 else set()


def _without_list_numbers(text: str) -> str:
    """The 1, 2, 3 of a numbered list are no math: they would join any two lists, and part a list from its prose."""
    marks: list[regex.Match[str]] = []
    for mark in _LIST_NUMBER.finditer(text):
        if int(mark[1]) == len(marks) + 1 and (marks or _AT_SENTENCE_START.match(text, pos=mark.start())):
            marks.append(mark)
    for mark in reversed(marks) if len(marks) > 1 else ():
        text = f"{text[: mark.start()]}. {text[mark.end() :]}"
    return text


class Prose(NamedTuple):
    """Links by spelling, which the sentence model may yet join."""

    links: list[Link]
    firsts: list[Read]
    """Of each link's first unit."""


def link_actions(units: Sequence[Unit], places: Sequence[int], cores: int) -> list[Link]:
    return _by_lcs(units, places, {place: units[place].form for place in places}, LinkReason.ACTIONS, cores)


def link_texts(
    units: Sequence[Unit], places: Sequence[int], tick: Callable[[], None], cores: int
) -> tuple[list[Link], Prose]:
    """The links that are settled, and those of prose."""
    readings: dict[int, Read] = {}
    forms: dict[int, UniformForm] = {}
    by_math: dict[LinkKey, Link] = defaultdict(list)
    unreadable = []
    texts = [(units[place].text, units[place].language) for place in places]
    for place, (own, spelling) in zip(places, map_when_long(_read_and_spell, texts, cores), strict=True):
        tick()
        if not own:
            unreadable.append([Attachment(place, LinkReason.NONE, 1)])
        elif own.is_math:
            by_math[own.key].append(Attachment(place, LinkReason.MATH, 1))
        else:
            readings[place], forms[place] = own, UniformForm(spelling, repr(own.key))
    spelled = _by_lcs(units, list(readings), forms, LinkReason.SPELLING, cores)
    prose = _without_opposites(spelled, units, readings, cores)
    return [*by_math.values(), *unreadable], Prose(prose, [readings[link[0].unit] for link in prose])


def _read_and_spell(text: tuple[str, str]) -> tuple[Read | None, Sequence[str]]:
    """Of a text with its language. Prose is also spelled in Latin letters."""
    own = read(*text)
    return own, packed(uniform(anyascii(own.text)).symbols) if own and not own.is_math else ()


def _by_lcs(
    units: Sequence[Unit], places: Sequence[int], forms: dict[int, UniformForm], ground: LinkReason, cores: int
) -> list[Link]:
    """Each lies within the tolerance of the first in its link."""
    ordered = largest_first(units, places)
    links: dict[int, Link] = defaultdict(list)
    placements = group([forms[place] for place in ordered], cores=cores)
    for place, (leader, distance) in zip(ordered, placements, strict=True):
        links[leader].append(Attachment(place, ground, 1 - distance))
    return list(links.values())


def _without_opposites(links: list[Link], units: Sequence[Unit], readings: dict[int, Read], cores: int) -> list[Link]:
    """Such as "likely" and "unlikely", which are spelled alike. Each becomes a link of its own."""
    first_of = {tie.unit: link[0].unit for link in links for tie in link[1:]}
    pairs = [(readings[unit].text, readings[first].text, units[unit].language) for unit, first in first_of.items()]
    opposites = set(compress(first_of, list(map_when_long(_are_opposite, pairs, cores))))
    parts = []
    for link in links:
        parts.append([tie for tie in link if tie.unit not in opposites])
        parts += [[tie._replace(strength=1)] for tie in link if tie.unit in opposites]
    return parts


def _are_opposite(pair: tuple[str, str, str]) -> bool:
    text, other, language = pair
    return any(in_texts(text, other, guard_words(language)))


def link_by_meaning(prose: Prose, units: Sequence[Unit], embed: Embed, tick: Callable[[], None]) -> list[Link]:
    """The larger links go first, each by its first unit."""
    if len(prose.links) < 2:
        return prose.links
    order = sorted(range(len(prose.links)), key=lambda at: -sum(units[tie.unit].size for tie in prose.links[at]))
    links, firsts = [prose.links[at] for at in order], [prose.firsts[at] for at in order]
    matches = group_by_ideas([first.text for first in firsts], [first.key for first in firsts], embed, tick)
    if matches is None:
        return links
    merged: dict[int, Link] = defaultdict(list)
    for (first, *rest), (leader, strength) in zip(links, matches, strict=True):
        merged[leader] += [Attachment(first.unit, LinkReason.MEANING, strength), *rest]
    return list(merged.values())
