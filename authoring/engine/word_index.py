"""Shortlists the responses that have a phrase, by trying its words on each distinct word of theirs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from authoring.engine.postings import Postings, Shortlist
from scoring.engine.reading.lexemes import Lexeme
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import PhraseRule
from scoring.engine.rules.phrases import PhraseIndex, phrase_words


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
                for initial in _initials(lexeme):
                    self._by_initial[lexicon][initial].append(lexeme)

    def shortlist(self, rule: PhraseRule) -> Shortlist:
        postings = self._finally if rule.final else self._anywhere
        sure, maybe = postings.any_of(()), postings.any_of(())
        for lexicon in self._by_initial:
            words = [word.text for word in phrase_words(rule.phrase, lexicon)]
            if len(words) == 1:
                sure |= postings.any_of(self._standing_for(rule.phrase, lexicon))
            elif words:
                first, *rest = (self._standing_for(word, lexicon) for word in words)
                maybe |= np.all([postings.any_of(first), *map(self._anywhere.any_of, rest)], axis=0)
                if len(phrase_words(joined := "".join(words), lexicon)) == 1:
                    maybe |= postings.any_of(self._standing_for(joined, lexicon))
        return Shortlist(sure, maybe)

    def _standing_for(self, word: str, lexicon: Lexicon) -> list[Lexeme]:
        initials = {initial for lexeme in phrase_words(word, lexicon) for initial in _initials(lexeme)}
        alike = [lexeme for initial in initials for lexeme in self._by_initial[lexicon].get(initial, ())]
        return [alike[at] for _, at, _ in PhraseIndex({0: word}, lexicon).find([*alike, *lexicon.read("")])]


def _initials(lexeme: Lexeme) -> set[str]:
    """A word stands for another only if their stems are equal, or if it is a slip that keeps the first letter."""
    return {lexeme.term.replace("'", "")[:1], lexeme.word[:1]} if lexeme.term else set()
