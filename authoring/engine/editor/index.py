"""Sets of responses, the lists from which an index makes them, and the index of words."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import Lexeme
from scoring.engine.rule_kinds import PhraseRule
from scoring.engine.rules.phrases import PhraseIndex, first_pieces, phrase_words, wordings_of

Mask = NDArray[np.bool_]
"""A set of responses, with one place for each. A mask is never changed once it has been handed on."""


class Shortlist(NamedTuple):
    """What an index knows of a rule. No response outside these two sets has it."""

    sure: Mask
    maybe: Mask


class Postings:
    """The responses that have each term."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._rows: dict[Hashable, array[int]] = defaultdict(partial(array, "i"))

    def add(self, row: int, terms: Iterable[Hashable]) -> None:
        for term in terms:
            self._rows[term].append(row)

    def any_of(self, terms: Iterable[Hashable]) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[np.frombuffer(b"".join([self._rows[term] for term in terms if term in self._rows]), np.intc)] = True
        return mask

    def all_of(self, terms: Iterable[Hashable]) -> Mask:
        mask = np.ones(self.size, np.bool_)
        for term in terms:
            mask &= self.any_of([term])
        return mask


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


class WordIndex:
    def __init__(self, readings: Sequence[Reading], sentences: Sequence[range]) -> None:
        """`sentences` are the lexemes of each response's final sentence."""
        self._anywhere, self._finally = Postings(len(readings)), Postings(len(readings))
        seen: dict[Lexicon, set[Lexeme]] = defaultdict(set)
        for row, (reading, sentence) in enumerate(zip(readings, sentences, strict=True)):
            self._anywhere.add(row, reading.lexemes)
            self._finally.add(row, reading.lexemes[sentence.start : sentence.stop])
            seen[reading.lexicon].update(reading.lexemes)
        self._by_initial: dict[Lexicon, dict[str, list[Lexeme]]] = {lexicon: defaultdict(list) for lexicon in seen}
        for lexicon, lexemes in seen.items():
            for lexeme in lexemes:
                for initial in _initials(lexeme, lexicon):
                    self._by_initial[lexicon][initial].append(lexeme)

    def shortlist(self, rule: PhraseRule) -> Shortlist:
        postings = self._finally if rule.final else self._anywhere
        sure, maybe = postings.any_of(()), postings.any_of(())
        for lexicon in self._by_initial:
            for phrase in wordings_of(rule.phrase, lexicon):
                words = [word.text for word in phrase_words(phrase, lexicon)]
                if len(words) == 1:
                    sure |= postings.any_of(self._lexemes_matching(phrase, lexicon))
                elif words:
                    first, *rest = (self._lexemes_matching(word, lexicon) for word in words)
                    maybe |= np.all([postings.any_of(first), *map(self._anywhere.any_of, rest)], axis=0)
                    if len(phrase_words(joined := "".join(words), lexicon)) == 1:
                        maybe |= postings.any_of(self._lexemes_matching(joined, lexicon))
                maybe |= self._spaced_otherwise(phrase, lexicon)
        return Shortlist(postings.any_of(()), sure | maybe) if rule.exact else Shortlist(sure, maybe)

    def _spaced_otherwise(self, phrase: str, lexicon: Lexicon) -> Mask:
        """The responses that may split a word of the phrase in two, or run two of its words together."""
        words, by_initial = (
            [word.word for word in phrase_words(phrase, lexicon) if word.is_word],
            self._by_initial[lexicon],
        )
        mask = self._anywhere.any_of(())
        for word in words:
            for piece in first_pieces(word):
                if firsts := [lexeme for lexeme in by_initial.get(word[0], ()) if lexeme.word == piece]:
                    rest = word[len(piece) : -1]
                    seconds = [lexeme for lexeme in by_initial.get(rest[0], ()) if lexeme.word.startswith(rest)]
                    mask |= self._anywhere.any_of(firsts) & self._anywhere.any_of(seconds)
        for first, second in pairwise(words) if len(words) > 2 else ():
            mask |= self._anywhere.any_of(self._lexemes_matching(first + second, lexicon))
        return mask

    def _lexemes_matching(self, word: str, lexicon: Lexicon) -> list[Lexeme]:
        initials = {initial for lexeme in phrase_words(word, lexicon) for initial in _initials(lexeme, lexicon)}
        alike = [lexeme for initial in initials for lexeme in self._by_initial[lexicon].get(initial, ())]
        index = PhraseIndex({0: PhraseRule(phrase=word)}, lexicon)
        return [alike[at] for _, at, _ in index.find([*alike, *lexicon.read("")])]


def _initials(lexeme: Lexeme, lexicon: Lexicon) -> set[str]:
    """A word stands only for one with its stem, for one with its first letter, or for the negation in it."""
    negation = lexicon.contracted.get(lexeme.word, "").rpartition(" ")[2] or lexeme.word
    return {lexeme.term.replace("'", "")[:1], lexeme.word[:1], negation[:1]} if lexeme.term else set()
