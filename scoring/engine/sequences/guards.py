"""Tells a slip from a change of meaning: numbers, negations and whole words."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from scoring.engine.flags import Flag
from scoring.engine.sequences.stimulus import Mask, Stimulus
from scoring.engine.sequences.strict_result import Objection
from scoring.engine.sequences.words.forms import is_inflected, shortens_month
from scoring.engine.sequences.words.guard_words import GuardWord, GuardWords
from scoring.engine.sequences.words.letter_case import cased_terms, other_case
from scoring.engine.sequences.words.wording import TERM, Wording, Words, gaps, is_cut_from, respelt
from scoring.engine.text import shortened

_UNIT_SIGN = regex.compile(r"[\p{Sc}%‰]")
_TIMES = regex.compile(r"(?<=\d ?)[xX*·](?= ?\d)")
_PERCENT = str.maketrans("％٪", "%%")
_SHORTEST_NEGATED_WORD = 4
_STILL_THAT_WORD = 0.5


class _Content(NamedTuple):
    numerals: list[GuardWord]
    words: list[GuardWord]
    negations: list[GuardWord]

    @property
    def numbers(self) -> list[GuardWord]:
        return [*self.numerals, *(word for word in self.words if word.value)]


def in_texts(response: str, true: str, known: GuardWords, *, extra_words: bool = False) -> Iterator[Objection]:
    """For texts with no passage to tell what was touched. With `extra_words`, those may hold numbers of their own."""
    own, theirs = _content(response, known), _content(true, known)
    if theirs.numbers or not extra_words:
        yield from _numbers(own, theirs, own.numbers, theirs.numbers, known)
    signs, true_signs = (set(_UNIT_SIGN.findall(text.translate(_PERCENT))) for text in (response, true))
    if signs and true_signs and signs != true_signs:
        yield Objection(
            Flag.NUMBER, f"Its number is in {min(signs - true_signs or signs)} instead of {min(true_signs)}."
        )
    if len(own.negations) != len(theirs.negations):
        is_added = len(own.negations) > len(theirs.negations)
        more, fewer = (own, theirs) if is_added else (theirs, own)
        shared = {each.text.casefold() for each in fewer.negations}
        word = min(more.negations, key=lambda each: each.text.casefold() in shared).text
        yield Objection(Flag.NEGATION, f"The negation “{word}” is {'added' if is_added else 'lost'}.", len(word))
    yield from _prefixes(own, theirs, known)


def in_stimulus(response: Mask, true: Mask, passage: Stimulus, known: GuardWords) -> Iterator[Objection]:
    differing = (response ^ true) & passage.meaningful
    for flag, noun, mask, text in _guarded(passage, known):
        if mask & differing:
            lost, added = mask & differing & true, mask & differing & response
            is_whole = (lost or added) == mask & passage.meaningful
            how = "cut" if not is_whole else "lost" if lost else "added"
            yield Objection(flag, f"The {noun} “{text}” is {how}.", mask.bit_count())
    own, theirs = (_content(" ".join(passage.parts(mask)), known) for mask in (response, true))
    given, wanted = ([word for word in content.words if word.value] for content in (own, theirs))
    yield from _numbers(own, theirs, given, wanted, known)
    yield from _prefixes(own, theirs, known)


def other_words(
    response: str, true: str, known: GuardWords, *, extra_words: bool = False, is_highlight: bool = False
) -> Iterator[Objection]:
    """A word in the place of another. Where it might be an unknown number or negation, also one lost or added."""
    wording = known.wording
    yield from _other_links(response, true, known)
    own, theirs = (_without_numbers(text, known) for text in (response, true))
    own, theirs = wording.spaced_like(own, theirs), wording.spaced_like(theirs, own)
    own = respelt(own, theirs, partial(_is_slip, wording, is_highlight=is_highlight))
    for added, lost in gaps(own, theirs):
        added = [word for word in added if word.upper() not in lost]  # The Spanish "y" may look like a label.
        given, wanted = " ".join(added), " ".join(lost)
        is_telling = wording.of_substance(lost) or (wording.of_substance(added) and not extra_words)
        if added and lost and is_telling:
            yield _instead_of(given, wanted)
        elif not (known.knows_numbers and known.knows_negations) and wording.of_substance([*added, *lost]):
            change = f"“{shortened(given or wanted, 60)}” is {'added' if added else 'lost'}"
            yield Objection(Flag.OTHER_WORD, f"{change}, and in this language it might be a number or a negation.")


def in_other_case(response: str, true: str, wording: Wording) -> Iterator[Objection]:
    """A term whose case is part of its meaning, such as "Co" for "CO"."""
    cased, true_cased = cased_terms(response, wording), cased_terms(true, wording)
    if not (cased.terms or true_cased.terms):
        return
    if pair := other_case(cased, wording.words(response), true_cased, wording.words(true)):
        yield _instead_of(*pair)


def _other_links(response: str, true: str, known: GuardWords) -> Iterator[Objection]:
    """One small word for another between the same two numbers, as in "3 of 12" and "3 to 12"."""
    links, true_links = _links(response, known), _links(true, known)
    for numbers, link in links.items():
        wanted = true_links.get(numbers, link)
        if not (set(link) <= set(wanted) or set(wanted) <= set(link)):
            yield _instead_of(" ".join(link), " ".join(wanted))


@lru_cache(maxsize=4096)
def _links(text: str, known: GuardWords) -> dict[tuple[str, str], Words]:
    """By the values of two numbers, what stands between them if it is only small words."""
    content = _content(text, known)
    # Elsewhere it may be no number, as in "the big one".
    ones = [word._replace(value="1") for word in content.words if word.text == "one"]
    numbers = pairwise(sorted([*content.numbers, *ones], key=lambda number: number.start))
    between = {(first.value, last.value): known.wording.words(text[first.end : last.start]) for first, last in numbers}
    return {values: words for values, words in between.items() if all(map(known.wording.is_small, words))}


def _instead_of(given: str, wanted: str) -> Objection:
    return Objection(Flag.OTHER_WORD, f"It has “{shortened(given, 60)}” instead of “{shortened(wanted, 60)}”.")


def other_words_in_stimulus(response: Mask, true: Mask, passage: Stimulus, known: GuardWords) -> Iterator[Objection]:
    """A word that a highlight only cuts, or only touches, is no change."""
    lost, added = true & ~response, response & ~true
    own, theirs, is_changed = [], [], False
    for word, mask in _terms(passage):
        if mask & (response | true):
            is_lost, is_added = mask & lost == mask, mask & added == mask
            own += [word] * (not is_lost)
            theirs += [word] * (not is_added)
            is_changed |= is_lost or is_added
    if is_changed:
        yield from other_words(" ".join(own), " ".join(theirs), known)


@lru_cache(maxsize=256)
def _terms(passage: Stimulus) -> list[tuple[str, Mask]]:
    return [(term[0], passage.mask([term.span()])) for term in TERM.finditer(passage.text)]


@lru_cache(maxsize=4096)
def _without_numbers(text: str, known: GuardWords) -> Words:
    """Those have their own guard, to which "seven" is the same as "7"."""
    text = _TIMES.sub("×", text)
    for number in _content(text, known).numbers:
        text = text[: number.start] + ",".ljust(number.end - number.start) + text[number.end :]
    return known.wording.words(_UNIT_SIGN.sub(" ", text))


def _is_slip(wording: Wording, written: str, meant: str, *, is_highlight: bool) -> bool:
    if (is_highlight or wording.is_small(meant)) and is_cut_from(written, meant):
        return True
    if is_highlight and is_cut_from(meant, written):
        return True
    if wording.are_forms_of_one_word(written, meant) or is_inflected(written, meant, wording):
        return True
    return shortens_month(written, meant, wording) or wording.misspells(written, meant)


@lru_cache(maxsize=256)
def _guarded(passage: Stimulus, known: GuardWords) -> list[tuple[Flag, str, Mask, str]]:
    kinds = ((Flag.NUMBER, "number", known.numerals), (Flag.NEGATION, "negation", known.negations))
    return [
        (flag, noun, passage.mask([(found.start, found.end)]), found.text)
        for flag, noun, find in kinds
        for found in find(passage.text)
    ]


@lru_cache(maxsize=4096)
def _content(text: str, known: GuardWords) -> _Content:
    return _Content(known.numerals(text), known.words(text), known.negations(text))


def _numbers(
    own: _Content, theirs: _Content, given: list[GuardWord], wanted: list[GuardWord], known: GuardWords
) -> Iterator[Objection]:
    """A misspelt number word is a slip, unless it has become another number or another real word."""
    added, lost = _surplus(given, wanted), _surplus(wanted, given)
    if not (added and lost):
        lost = [number for number in lost if not _is_misspelt(number, own, theirs, known)]
        added = [number for number in added if not _is_misspelt(number, theirs, own, known)]
    reach = max((len(number.text) for number in (*added, *lost)), default=0)
    if added and lost:
        yield Objection(Flag.NUMBER, f"It has the number “{added[0].text}” instead of “{lost[0].text}”.", reach)
    elif added or lost:
        how = "added" if added else "lost"
        yield Objection(Flag.NUMBER, f"The number “{(added or lost)[0].text}” is {how}.", reach)


def _surplus(numbers: list[GuardWord], others: list[GuardWord]) -> list[GuardWord]:
    surplus = Counter(number.value for number in numbers) - Counter(number.value for number in others)
    return [number for number in numbers if number.value in surplus]


def _is_misspelt(number: GuardWord, lacking: _Content, having: _Content, known: GuardWords) -> bool:
    others = {word.text for word in lacking.words} - {word.text for word in having.words}
    return number not in having.numerals and any(
        Indel.normalized_distance(number.text, word) <= _STILL_THAT_WORD
        and (is_cut_from(word, number.text) or not known.wording.is_real(word))
        for word in others
    )


def _prefixes(own: _Content, theirs: _Content, known: GuardWords) -> Iterator[Objection]:
    given, wanted = ({word.text for word in each.words} for each in (own, theirs))
    for longer, shorter, how in ((given - wanted, wanted - given, "added"), (wanted - given, given - wanted, "lost")):
        for word in sorted(longer):
            for prefix in known.prefixes:
                stem = word.removeprefix(prefix)
                if stem in shorter and len(stem) >= _SHORTEST_NEGATED_WORD:
                    yield Objection(Flag.NEGATION, f"The negation in “{word}” is {how}.", len(prefix))
