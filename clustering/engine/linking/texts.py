"""Links typed responses by their math, their spelling or their meaning, and action sequences by their actions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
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
from scoring.engine.sequences.symbols import Symbols, uniform
from scoring.engine.sequences.words.guard_words import guard_words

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


def link_actions(units: Sequence[Unit], places: Sequence[int]) -> list[Link]:
    return _by_lcs(units, places, {place: units[place].form for place in places}, LinkReason.ACTIONS)


def link_texts(units: Sequence[Unit], places: Sequence[int], embed: Embed, tick: Callable[[], None]) -> list[Link]:
    readings: dict[int, Read] = {}
    by_math: dict[LinkKey, Link] = defaultdict(list)
    unreadable = []
    for place in places:
        tick()
        if not (own := read(units[place].text, units[place].language)):
            unreadable.append([Attachment(place, LinkReason.NONE, 1)])
        elif own.is_math:
            by_math[own.key].append(Attachment(place, LinkReason.MATH, 1))
        else:
            readings[place] = own
    forms = {place: UniformForm(uniform(anyascii(own.text)).symbols, repr(own.key)) for place, own in readings.items()}
    spelled = _by_lcs(units, list(readings), forms, LinkReason.SPELLING)
    prose = [part for link in spelled for part in _without_opposites(link, units, readings)]
    if len(prose) > 1:
        prose = _by_meaning(prose, units, readings, embed, tick)
    return [*by_math.values(), *prose, *unreadable]


def _by_lcs(
    units: Sequence[Unit], places: Sequence[int], forms: dict[int, UniformForm], ground: LinkReason
) -> list[Link]:
    """Each lies within the tolerance of the first in its link."""
    ordered = largest_first(units, places)
    links: dict[int, Link] = defaultdict(list)
    for place, (leader, distance) in zip(ordered, group([forms[place] for place in ordered]), strict=True):
        links[leader].append(Attachment(place, ground, 1 - distance))
    return list(links.values())


def _without_opposites(link: Link, units: Sequence[Unit], readings: dict[int, Read]) -> list[Link]:
    """Such as "likely" and "unlikely", which are spelled alike."""
    first = link[0].unit

    def is_opposite(tie: Attachment) -> bool:
        return any(in_texts(readings[tie.unit].text, readings[first].text, guard_words(units[tie.unit].language)))

    opposites = [tie for tie in link[1:] if is_opposite(tie)]
    return [[tie for tie in link if tie not in opposites], *([tie._replace(strength=1)] for tie in opposites)]


def _by_meaning(
    links: list[Link], units: Sequence[Unit], readings: dict[int, Read], embed: Embed, tick: Callable[[], None]
) -> list[Link]:
    """The larger links go first, each by its first unit."""
    links = sorted(links, key=lambda link: -sum(units[tie.unit].size for tie in link))
    firsts = [readings[link[0].unit] for link in links]
    matches = group_by_ideas([first.text for first in firsts], [first.key for first in firsts], embed, tick)
    if matches is None:
        return links
    merged: dict[int, Link] = defaultdict(list)
    for (first, *rest), (leader, strength) in zip(links, matches, strict=True):
        merged[leader] += [Attachment(first.unit, LinkReason.MEANING, strength), *rest]
    return list(merged.values())
