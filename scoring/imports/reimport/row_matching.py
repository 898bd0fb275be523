"""Finds which rows of a table with no ids are rows of an earlier table, after Heckel's way of comparing files."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import pairwise
from math import log2
from operator import mul
from typing import NamedTuple

_SHARE_OF_SHORT_TEXTS, _SHARE_OF_SENTENCES = 0.8, 0.5
"""How many must be found again. By chance, two classes agree on about a third of their short answers."""
_LEAST_BITS = 6
_SENTENCE_LENGTH, _SENTENCE_BITS = 20, 4
"""Two students seldom write the same text of this length."""
_FEWEST_SENTENCES = 3
_CERTAIN_SHARE = 2 / 3
_POSSIBLE_SHARE = 0.6
_TELLING_CHANGES = 15


class RowPrint(NamedTuple):
    """What a row says, in any form that can be compared."""

    text: Hashable
    attributes: Hashable
    length: int


class Overlap(NamedTuple):
    """How much of an earlier table is found again. A rare text counts for more, since any class has the usual ones."""

    found_bits: float = 0
    needed_bits: float = 0
    found_sentences: int = 0
    sentences: int = 0
    """The long texts that only one student wrote, in whichever table has fewer."""

    @property
    def is_same_table(self) -> bool:
        """Whether the tables are more alike than those of two classes usually are."""
        return self.found_bits >= max(self.needed_bits, _LEAST_BITS)

    @property
    def is_certain(self) -> bool:
        """Whether students' own sentences show it too. Short answers never do, since a whole class may agree."""
        return self.is_same_table and self.found_sentences >= max(_FEWEST_SENTENCES, self.sentences * _CERTAIN_SHARE)

    @property
    def is_possible(self) -> bool:
        """Whether the new table may well be a corrected copy."""
        return self.found_bits > self.needed_bits * _POSSIBLE_SHARE


def match_rows(old: Sequence[RowPrint], new: Sequence[RowPrint]) -> tuple[dict[int, int], Overlap]:
    """For each new row that stands for an old one, the old one's place."""
    matching = _Matching(old, new)
    by_attributes = _unique_pairs([row.attributes for row in old], [row.attributes for row in new])
    matching.pair_free(_unique_pairs(old, new))
    matching.pair_free(_unique_pairs([row.text for row in old], [row.text for row in new]))
    matching.pair_free(by_attributes)
    matching.extend()
    matching.fill_gaps()
    counts = Counter(row.text for row in old)
    are_personal = [counts[row.text] == 1 and row.length >= _SENTENCE_LENGTH for row in old]
    bits = [log2((len(old) + 1) / counts[row.text]) + _SENTENCE_BITS * are_personal[at] for at, row in enumerate(old)]
    found = sum(
        bits[at]
        for place, at in matching.pairs.items()
        if old[at].text == new[place].text
        and (are_personal[at] or by_attributes.get(place) == at or matching.is_in_line(place))
    )
    matching.pair_remaining()  # Any two classes would have such pairs, so they are no evidence.
    share = _SHARE_OF_SENTENCES if _has_only_lost_rows(old, new) else _SHARE_OF_SHORT_TEXTS
    shares = (_SHARE_OF_SENTENCES if is_personal else share for is_personal in are_personal)
    old_sentences, new_sentences = _sentences(old), _sentences(new)
    return matching.pairs, Overlap(
        found_bits=found,
        needed_bits=sum(map(mul, bits, shares)),
        found_sentences=len(old_sentences & new_sentences),
        sentences=min(len(old_sentences), len(new_sentences)),
    )


def has_telling_order(rows: Sequence[RowPrint]) -> bool:
    """Whether no other class would have these answers in this order. Sorted or uniform answers tell nothing."""
    changes = sum(one.text != other.text for one, other in pairwise(rows))
    return changes - len({row.text for row in rows}) >= _TELLING_CHANGES


def _sentences(rows: Sequence[RowPrint]) -> set[Hashable]:
    counts = Counter(row.text for row in rows if row.length >= _SENTENCE_LENGTH)
    return {text for text, count in counts.items() if count == 1}


def _has_only_lost_rows(old: Sequence[RowPrint], new: Sequence[RowPrint]) -> bool:
    """Whether all the new rows stand in the old table in the same order, as another class's seldom would."""
    remaining = (row.text for row in old)
    return all(row.text in remaining for row in new)


def _unique_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Of the rows whose value stands once in each table, wherever they are."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {value: at for at, value in enumerate(old) if old_counts[value] == new_counts[value] == 1}
    return {place: places[value] for place, value in enumerate(new) if value in places}


class _Matching:
    def __init__(self, old: Sequence[RowPrint], new: Sequence[RowPrint]) -> None:
        self._old, self._new = old, new
        self.pairs: dict[int, int] = {}
        self._taken: set[int] = set()

    def pair_free(self, pairs: dict[int, int]) -> None:
        """Takes those of the pairs whose rows have no partner yet."""
        for place, at in pairs.items():
            if self._are_free(place, at):
                self._pair(place, at)

    def is_in_line(self, place: int) -> bool:
        """Whether the row has kept its place, or both of its neighbours. A short text alone may recur by chance."""
        at = self.pairs[place]
        from_the_end = len(self._new) - place == len(self._old) - at
        return place == at or from_the_end or all(self.pairs.get(place + step) == at + step for step in (-1, 1))

    def extend(self) -> None:
        """Pairs equal rows that follow or precede a pair, or stand at an end of the tables."""
        for step in (1, -1):
            for paired_place, paired_at in self._with_ends()[::step]:
                place, at = paired_place + step, paired_at + step
                while self._are_free(place, at) and self._new[place].text == self._old[at].text:
                    self._pair(place, at)
                    place, at = place + step, at + step

    def fill_gaps(self) -> None:
        """Where both tables have equally many rows between two pairs, those rows were edited."""
        for (place, at), (next_place, next_at) in pairwise(self._with_ends()):
            if next_place - place == next_at - at:
                gap = list(zip(range(place + 1, next_place), range(at + 1, next_at), strict=True))
                if all(self._are_free(*pair) for pair in gap):
                    for pair in gap:
                        self._pair(*pair)

    def pair_remaining(self) -> None:
        """Pairs equal texts in their order."""
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, row in enumerate(self._old):
            if at not in self._taken:
                free[row.text].append(at)
        for place, row in enumerate(self._new):
            if place not in self.pairs and free[row.text]:
                self._pair(place, free[row.text].popleft())

    def _with_ends(self) -> list[tuple[int, int]]:
        return [(-1, -1), *sorted(self.pairs.items()), (len(self._new), len(self._old))]

    def _are_free(self, place: int, at: int) -> bool:
        is_inside = 0 <= place < len(self._new) and 0 <= at < len(self._old)
        return is_inside and place not in self.pairs and at not in self._taken

    def _pair(self, place: int, at: int) -> None:
        self.pairs[place] = at
        self._taken.add(at)
