"""Rules for terms that stand together in one sentence, in any order."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final

from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind

Place = tuple[int, int]
"""A first and a last lexeme."""
_MOST_CHAINS: Final = 200
"""More ways than this to join some of a rule's terms are not followed, which keeps the time in proportion."""


class TogetherIndex:
    """A term is given as the matcher's numbers for its wordings."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, ...], int] = {}
        self._terms_of: dict[int, list[int]] = {}
        self._rules: list[list[tuple[int, list[int], int]]] = []
        """By their first term: the number of each, its terms and its reach."""

    def add(self, rule: int, terms: Sequence[tuple[int, ...]], within: int) -> None:
        numbers = [self._number(term) for term in terms]
        self._rules[numbers[0]].append((rule, numbers, within))

    def _number(self, term: tuple[int, ...]) -> int:
        if term not in self._numbers:
            self._numbers[term] = len(self._numbers)
            self._rules.append([])
            for wording in term:
                self._terms_of.setdefault(wording, []).append(self._numbers[term])
        return self._numbers[term]

    def find(self, reading: Reading, wordings: dict[int, list[Place]]) -> dict[int, list[Place]]:
        """The places of each rule, from those of the wordings."""
        terms: dict[int, list[Place]] = {}
        for wording, places in wordings.items():
            if wording in self._terms_of:
                for term in self._terms_of[wording]:
                    terms[term] = _in_order(terms[term] + places if term in terms else places)
        found: dict[int, list[Place]] = {}
        for first in terms:
            for rule, numbers, within in self._rules[first]:
                has_all = all(number in terms for number in numbers)
                if has_all and (places := _joined([terms[number] for number in numbers], reading, within)):
                    found[rule] = places
        return found


def _in_order(places: list[Place]) -> list[Place]:
    return sorted(places) if len(places) > 1 else places


def _joined(terms: list[list[Place]], reading: Reading, within: int) -> list[Place]:
    """Each place that begins with one term, and goes on to all the others in some order."""
    places: list[Place] = []
    for number, term in enumerate(terms):
        for first, last in term:
            chains, lacking = [(last, 1 << number)], len(terms) - 1
            while chains and lacking:
                chains, lacking = _extended(chains, terms, reading, within), lacking - 1
            if chains:
                places.append((first, chains[0][0]))
    return sorted(set(places)) if len(places) > 1 else places


def _extended(
    chains: list[tuple[int, int]], terms: list[list[Place]], reading: Reading, within: int
) -> list[tuple[int, int]]:
    """A chain is its last lexeme, and one bit for each term that it has. They are kept in order."""
    longer: list[tuple[int, int]] = []
    for end, used in chains:
        for number, term in enumerate(terms):
            if used >> number & 1:
                continue
            at = 0 if not term or term[0][0] > end else bisect_left(term, (end + 1, 0))
            while at < len(term) and len(longer) < _MOST_CHAINS and _is_close(reading, end, term[at][0], within):
                longer.append((term[at][1], used | 1 << number))
                at += 1
    return sorted(set(longer)) if len(longer) > 1 else longer


def _is_close(reading: Reading, end: int, start: int, within: int) -> bool:
    if start - end - 1 > within and reading.count_terms(end + 1, start) > within:
        return False
    return not any(
        reading.lexemes[at].kind in (LexemeKind.STOP, LexemeKind.EXCLAMATION) for at in range(end + 1, start)
    )
