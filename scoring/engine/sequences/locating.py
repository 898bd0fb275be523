"""Finds where a highlight that came as text alone stands in its passage."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

import regex
from rapidfuzz import fuzz

from scoring.engine.sequences.stimulus import Mask, Stimulus, between
from scoring.engine.sequences.symbols import GRAPHEME, IN_WORD, UNSPACED, FixedAlphabet, SequenceForm, is_space, uniform

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MOST_PLACES = 500
_MOST_CELLS = 20_000_000
_SEPARATOR = regex.compile(r"[\n\t|¦;…]|\.\.|\s[/•]\s")
_BAR = regex.compile("[|¦]")
_JOINED = regex.compile(IN_WORD)
_DENSE = regex.compile(UNSPACED)
# What starting a new piece costs, by what the response has there. A short jump is a slip inside one piece.
_AT_SEPARATOR, _AT_SPACE, _IN_WORD, _SHORT_JUMP, _BACKWARDS = 2, 4, 6, -1, 3
_LONGEST_SHORT_JUMP = 3
_SHORTEST_STRETCH = 4
_NEVER = 10**8

Stretch = tuple[int, int]
"""Of the passage's letters, the end exclusive."""


class Places(NamedTuple):
    masks: list[Mask]
    """The likeliest readings. Past `MOST_PLACES` there is one more, to show that they were cut off."""
    known: Mask
    """The graphemes of which the text can tell whether they were highlighted."""


def locate(text: str, passage: Stimulus) -> Places:
    """As it is written, if it is there in one piece. Otherwise by its letters alone, in as few pieces as can be."""
    if masks := _as_written(text, passage):
        return Places(masks, passage.visible)
    if starts := _occurrences(text.strip(), passage.text):  # It starts or ends inside a grapheme.
        masks = [passage.mask([(start, start + len(text.strip()))]) for start in starts]
        return Places(_at_word_edges(masks, passage), passage.visible)
    form = uniform(text if "|" in passage.text else _BAR.sub("\n", text))
    letters = passage.alphabet.spell(form.symbols)
    if not letters or "\0" in letters or len(letters) > len(passage.letters):
        return Places([], passage.meaningful)
    readings = [[(start, start + len(letters))] for start in _occurrences(letters, passage.letters)]
    if not readings and len(letters) * len(passage.letters) <= _MOST_CELLS:
        cuts = _cut_costs(form)
        found = islice(_cheapest_cuts(letters, passage.letters, cuts), MOST_PLACES + 1)
        readings = [reading for reading in found if _is_plausible(reading, form, cuts)]
    masks = [sum({_mask(stretch, passage) for stretch in reading}) for reading in readings]
    return Places(_at_word_edges(masks, passage), passage.meaningful)


def whole_occurrences(text: str, passage: Stimulus) -> list[Mask]:
    """Every place of its letters, but not inside a longer word."""
    letters = passage.alphabet.spell(uniform(text).symbols)
    masks = (_mask((start, start + len(letters)), passage) for start in _occurrences(letters, passage.letters))
    return [mask for mask in masks if not _cut_words(mask, passage)]


def likest_place(text: str, passage: Stimulus) -> Mask:
    """For text that is not in the passage as it stands."""
    letters = passage.alphabet.spell(uniform(text).symbols)
    found = fuzz.partial_ratio_alignment(letters, passage.letters) if letters and passage.letters else None
    return _mask((found.dest_start, found.dest_end), passage) if found and found.dest_end > found.dest_start else 0


def _as_written(text: str, passage: Stimulus) -> list[Mask]:
    alphabet, written, owners = _written(passage)
    own = alphabet.spell(_visible(GRAPHEME.findall(text)).values())
    return _at_word_edges(
        [between(owners[start], owners[start + len(own) - 1] + 1) for start in _occurrences(own, written)], passage
    )


@lru_cache(maxsize=256)
def _written(passage: Stimulus) -> tuple[FixedAlphabet, str, list[int]]:
    visible = _visible(passage.graphemes)
    alphabet = FixedAlphabet(visible.values())
    return alphabet, alphabet.spell(visible.values()), list(visible)


def _visible(graphemes: list[str]) -> dict[int, str]:
    return {at: unicodedata.normalize("NFC", own) for at, own in enumerate(graphemes) if not is_space(own)}


def _occurrences(part: str, whole: str) -> list[int]:
    found, start = [], whole.find(part) if part else -1
    while start >= 0:
        found.append(start)
        start = whole.find(part, start + 1)
    return found


def _mask(stretch: Stretch, passage: Stimulus) -> Mask:
    return between(passage.owners[stretch[0]], passage.owners[stretch[1] - 1] + 1)


def _at_word_edges(masks: list[Mask], passage: Stimulus) -> list[Mask]:
    """Whoever highlighted "art" meant the word, if it is there, and not the end of "start"."""
    cuts = {mask: _cut_words(mask, passage) for mask in masks}
    fewest = min(cuts.values(), default=0)
    return [mask for mask, count in cuts.items() if count == fewest][: MOST_PLACES + 1]


def _cut_words(mask: Mask, passage: Stimulus) -> int:
    edges = (edge for span in passage.spans(mask) for edge in span if 0 < edge < len(passage.text))
    return sum(all(_JOINED.match(each) for each in passage.text[edge - 1 : edge + 1]) for edge in edges)


def _cut_costs(form: SequenceForm) -> list[int]:
    """Before each letter."""
    gaps = (form.text[end:start] for (_, end), (start, _) in pairwise(form.places))
    return [0, *(_AT_SEPARATOR if _SEPARATOR.search(gap) else _AT_SPACE if gap else _IN_WORD for gap in gaps)]


def _cheapest_cuts(letters: str, whole: str, cuts: list[int]) -> Iterator[list[Stretch]]:
    """Dynamic programming: a cell is the least cost of the letters so far, if the last of them stands at that place."""
    import numpy as np  # It is slow to load, and most scoring never comes here.

    codes = np.fromiter(map(ord, whole), np.int32)
    stands_at = {letter: np.flatnonzero(codes == ord(letter)) for letter in set(letters)}
    costs = np.full((len(letters), len(whole)), _NEVER, np.int32)
    costs[0, stands_at[letters[0]]] = 0
    for row in range(1, len(letters)):
        above, places = costs[row - 1], stands_at[letters[row]]
        padded = np.concatenate([np.full(_LONGEST_SHORT_JUMP + 1, _NEVER, np.int32), above])
        before = places + _LONGEST_SHORT_JUMP
        near = np.min([padded[before - gap] for gap in range(1, _LONGEST_SHORT_JUMP + 1)], axis=0) + _SHORT_JUMP
        forwards = np.minimum(near, np.minimum.accumulate(padded)[before])
        costs[row, places] = np.minimum(padded[before], np.minimum(forwards, above.min() + _BACKWARDS) + cuts[row])
    ends = np.flatnonzero(costs[-1] == costs[-1].min())
    waiting: list[tuple[int, int, int, list[Stretch]]] = [(len(letters) - 1, int(at), int(at) + 1, []) for at in ends]
    while waiting:
        row, place, end, later = waiting.pop()
        if not row:
            yield [(place, end), *later]
            continue
        for earlier in _ways_to(costs[row - 1], place, int(costs[row, place]), cuts[row]):
            is_cut = earlier != place - 1
            waiting.append(
                (row - 1, earlier, earlier + 1, [(place, end), *later]) if is_cut else (row - 1, earlier, end, later)
            )


def _ways_to(above: "NDArray[np.int32]", place: int, cost: int, cut: int) -> list[int]:
    import numpy as np

    steps = np.full(len(above), cut + _BACKWARDS)
    steps[:place] = cut
    steps[max(place - 1 - _LONGEST_SHORT_JUMP, 0) : place] = cut + _SHORT_JUMP
    steps[max(place - 1, 0) : place] = 0
    return [int(each) for each in np.flatnonzero(above + steps == cost)]


def _is_plausible(reading: list[Stretch], form: SequenceForm, cuts: list[int]) -> bool:
    """Any text can be spelled with scraps of a passage, and no letter can be highlighted twice."""
    ordered = sorted(reading)
    if any(start < end for (_, end), (start, _) in pairwise(ordered)):
        return False
    edges, at = [0], 0
    for (start, end), (following, _) in pairwise(reading):
        at += end - start
        if not 0 <= following - end <= _LONGEST_SHORT_JUMP:
            edges.append(at)
    edges.append(len(cuts))
    is_apart = [True, *(cuts[edge] < _IN_WORD for edge in edges[1:-1]), True]
    for number, (first, last) in enumerate(pairwise(edges)):
        weight = sum(2 if _DENSE.match(symbol) else 1 for symbol in form.symbols[first:last])
        if weight < _SHORTEST_STRETCH and not (is_apart[number] and is_apart[number + 1]):
            return False
    return len(edges) - 1 <= max(len(cuts) // _SHORTEST_STRETCH, 2)
