"""The short terms whose case is part of their meaning: "Bb" and "bb", "CO" and "Co", "MW" and "mW"."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

import regex

from scoring.engine.sequences.symbols import folded
from scoring.engine.sequences.words.wording import Wording

_TERM = regex.compile(r"[\p{L}\p{M}]+(?:['’]\p{L}+)*")
_GENOTYPE = regex.compile(r"(?:(\p{L})\1)+", regex.IGNORECASE)
_FORMULA = regex.compile(r"(?:[A-Z][a-z]?){3,}")
_ROMAN_NUMERAL = regex.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")
_BEGINS_NAME = regex.compile(r"(?i:[ae]l)-\p{L}{4}")
"""The article of "Al-Khwarizmi" is no aluminium."""
_LONGEST_TERM = 4
_ONE_MEANING_AFTER_A_NUMBER = regex.compile(r"[ap]m|[ck]m|ft|hrs?|hz|k[gw]|[km]ph|lbs?|ml|oz|st|nd|rd|th")


class Cased(NamedTuple):
    """What the capitals of a text tell."""

    terms: tuple[str, ...] = ()
    """Every spelling, in order, of each term that somewhere has a capital that matters."""
    unknown: tuple[str, ...] = ()
    """The terms whose case cannot be told, since the whole text is in capitals."""

    def spellings(self, term: str, words: Sequence[str]) -> list[str]:
        """How it writes a folded term, each time that the term is among its `words`."""
        if term in self.unknown:
            return []
        return [spelling for spelling in self.terms if folded(spelling) == term] or [term] * words.count(term)


def cased_terms(text: str, wording: Wording) -> Cased:
    """Those of a text in the language of `wording`."""
    if not any(_has_telling_capital(term, wording) for term in filterfalse(str.islower, _TERM.findall(text))):
        return Cased()
    terms = [term for term in _TERM.finditer(text) if not _BEGINS_NAME.match(text, term.start())]
    telling = {folded(term[0]) for term in terms if _has_telling_capital(term[0], wording) and not _is_plain_unit(term)}
    unknown = {term for term in telling if not _is_symbol(term, wording)} if text.isupper() else set()
    known = telling - unknown
    return Cased(tuple(term[0] for term in terms if folded(term[0]) in known), tuple(sorted(unknown)))


def other_case(cased: Cased, words: Sequence[str], other: Cased, other_words: Sequence[str]) -> tuple[str, str] | None:
    """The first term that two texts both have, but in different cases, as each of them writes it."""
    for term in dict.fromkeys(map(folded, (*cased.terms, *other.terms))):
        spellings, others = cased.spellings(term, words), other.spellings(term, other_words)
        if len(spellings) != len(others):  # To say it once more changes nothing.
            spellings, others = sorted(set(spellings)), sorted(set(others))
        if spellings and others and spellings != others:
            return ", ".join(spellings), ", ".join(others)
    return None


def _is_plain_unit(term: regex.Match[str]) -> bool:
    before = term.string[max(term.start() - 2, 0) : term.start()].rstrip()
    return before[-1:].isdecimal() and bool(_ONE_MEANING_AFTER_A_NUMBER.fullmatch(term[0].lower()))


def _is_symbol(word: str, wording: Wording) -> bool:
    """Whether its letters alone show that it is no word."""
    return (len(word) == 2 or bool(_GENOTYPE.fullmatch(word))) and not wording.is_two_letter_word(word)


@lru_cache(maxsize=50_000)
def _has_telling_capital(term: str, wording: Wording) -> bool:
    """A lone letter is a label in either case, and an ordinary word may begin a sentence or be stressed."""
    word = folded(term)
    if len(term) < 2 or term == term.lower() or not term.isalpha():
        return False
    if wording.is_small(word) or _ROMAN_NUMERAL.fullmatch(term):
        return False
    if _is_symbol(word, wording):
        return True
    if term.istitle():  # It may be a name that no list has.
        return False
    if term.isupper():
        return len(term) == 2 or (len(term) <= _LONGEST_TERM and not wording.is_real(word))
    return len(term) <= _LONGEST_TERM or bool(_FORMULA.fullmatch(term) and not wording.is_real(word))
