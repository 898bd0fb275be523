"""The Boolean rules of a highlighting item, such as `match(1) AND (match(2) OR match(3)) AND NOT mismatch`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.text import shortened

MOST_ALTERNATIVES = 256
_DEEPEST = 30
_TOKEN = re.compile(r"(mis)?match\s*\(\s*(\d{1,4})\s*\)|mismatch\b(?!\s*\()|and\b|or\b|not\b|[()]|\w+|\S", re.I)


class Predicate(NamedTuple):
    is_match: bool
    number: int
    """Of a minimum piece or a forbidden region, from 1. The mismatch 0 is all that lies outside the maximum."""

    def __str__(self) -> str:
        return ("match" if self.is_match else "mismatch") + (f"({self.number})" if self.number else "")


OUTSIDE = Predicate(False, 0)
Alternative = frozenset[tuple[Predicate, bool]]
"""Predicates, each with the truth that it must have."""


class Condition(NamedTuple):
    alternatives: tuple[Alternative, ...]
    """It holds if any does: the disjunctive normal form."""
    predicates: frozenset[Predicate]

    def holds(self, is_true: Callable[[Predicate], bool]) -> bool:
        return any(all(is_true(predicate) == truth for predicate, truth in each) for each in self.alternatives)


@lru_cache(maxsize=1024)
def parse_condition(text: str) -> Condition:
    """NOT binds tightest, then AND, then OR."""
    parser = _Parser(text)
    alternatives = parser.either(True, 0)
    if parser.tokens:
        stray = parser.tokens[-1][0]
        raise InputError("A bracket is closed and was never opened." if stray == ")" else _expected("AND or OR", stray))
    return Condition(tuple(alternatives), frozenset(parser.predicates))


class _Parser:
    """Each method takes the truth that its part must have, which carries NOT down to the predicates."""

    def __init__(self, text: str) -> None:
        self.tokens = list(_TOKEN.finditer(text))[::-1]
        self.predicates: set[Predicate] = set()

    def either(self, truth: bool, depth: int) -> list[Alternative]:
        found = self._both(truth, depth)
        while self._take("or"):
            found = _combined(found, self._both(truth, depth), needs_both=not truth)
        return found

    def _both(self, truth: bool, depth: int) -> list[Alternative]:
        found = self._single(truth, depth)
        while self._take("and"):
            found = _combined(found, self._single(truth, depth), needs_both=truth)
        return found

    def _single(self, truth: bool, depth: int) -> list[Alternative]:
        if depth > _DEEPEST:
            raise InputError(f"It is nested more than {_DEEPEST} deep.")
        if self._take("not"):
            return self._single(not truth, depth + 1)
        if self._take("("):
            found = self.either(truth, depth + 1)
            if not self._take(")"):
                raise InputError(
                    _expected("AND, OR or )", self.tokens[-1][0]) if self.tokens else "A bracket is never closed."
                )
            return found
        predicate = self._predicate()
        self.predicates.add(predicate)
        return [frozenset({(predicate, truth)})]

    def _predicate(self) -> Predicate:
        if not self.tokens:
            raise InputError("It is unfinished. It needs a predicate such as match(1).")
        token = self.tokens.pop()
        if token[2] and int(token[2]):
            return Predicate(not token[1], int(token[2]))
        if token[2]:
            raise InputError(f"It names {token[0]}, and the numbers start at 1.")
        if token[0].lower() == "mismatch" and not (self.tokens and self.tokens[-1][0] == "("):
            return OUTSIDE
        raise InputError(_expected("match(1), mismatch(1) or mismatch", token[0]))

    def _take(self, word: str) -> bool:
        return bool(self.tokens and self.tokens[-1][0].lower() == word and self.tokens.pop())


def _expected(wanted: str, found: str) -> str:
    return f"It has “{shortened(found)}” where {wanted} should stand."


def _combined(left: list[Alternative], right: list[Alternative], *, needs_both: bool) -> list[Alternative]:
    alternatives = [one | other for one in left for other in right] if needs_both else left + right
    possible = [each for each in dict.fromkeys(alternatives) if len(dict(each)) == len(each)]
    if len(possible) > MOST_ALTERNATIVES:
        raise InputError(f"It can be met in more than {MOST_ALTERNATIVES} ways. Simplify it.")
    return possible
