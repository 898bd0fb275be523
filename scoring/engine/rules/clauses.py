"""Where a response's clauses begin and end, and what part each word has in them, as far as word lists can tell."""

from bisect import bisect_left
from functools import lru_cache
from typing import Final

from scoring.engine.reading.objects.lists import subject_of
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, LexemeKind

LONGEST_SUBJECT: Final = 6
LONGEST_LINK: Final = 6
_LONGEST_LIST: Final = 12
_LABELS: Final = frozenset([*"abcdefgh", "i", "ii", "iii", "iv", "v"])
_ENDS_CLAUSE: Final = STOPS + LexemeKind.COMMA
_OF_OPERATORS: Final = LexemeKind.LEADER + LexemeKind.JOINER


@lru_cache(maxsize=256)
def first_words(phrases: frozenset[str]) -> frozenset[str]:
    """The word that each phrase begins with."""
    return frozenset([phrase.split()[0] for phrase in phrases])


class Clauses:
    """Answers questions about a response's lexemes by their places. A place outside the response is a full stop.

    With `kept`, the response is taken to have only the lexemes at those places, which split no statement.
    """

    def __init__(self, reading: Reading, kept: list[int] | None = None) -> None:
        self._lexemes = [reading.lexemes[at] for at in kept] if kept else reading.lexemes
        self._lexicon = reading.lexicon
        self._vocabulary = reading.lexicon.vocabulary
        self._words = self._vocabulary.denial
        self._math: dict[int, range] = {}
        """For each lexeme of a statement, the whole statement."""
        self._calculations: set[int] = set()
        """Where each statement begins that is more than a number, or a letter with its value."""
        for start, statement in reading.statements():
            whole = range(start + statement.node.first, start + statement.node.last + 1)
            if kept:
                whole = range(bisect_left(kept, whole.start), bisect_left(kept, whole.stop))
            if not (statement.node.args[-1] if subject_of(statement.node) else statement.node).is_literal:
                self._calculations.add(whole.start)
            for at in whole:
                self._math[at] = whole

    def _is_label(self, at: int) -> bool:
        """As "(b)" and "(ii)" are."""
        return self._word(at) == "(" and self._word(at + 2) == ")" and self._word(at + 1) in _LABELS

    def _begins_exception(self, at: int) -> bool:
        return self._phrase_length(at, self._words.exceptions) > 0

    def _phrase_length(self, start: int, phrases: frozenset[str]) -> int:
        """How many words the phrase that starts here has, or 0."""
        if self._word(start) not in first_words(phrases):
            return 0
        words = [lexeme.word for lexeme in self._lexemes[start : start + 3]]
        return next((length for length in (3, 2, 1) if " ".join(words[:length]) in phrases), 0)

    def _is_in_side_clause(self, cue: int) -> bool:
        """Its main clause may follow with no comma, as in "water that is not covered evaporates".

        So there only the first word of substance is denied.
        """
        words = self._words
        before = (cue - 2, cue - 1)
        is_relative = any(self._word(at) in words.relatives and not self._ends_clause(at - 1) for at in before)
        openers = (self._word(cue), self._word(cue - 1), self._word(self._clause_start(cue) - 1))
        return is_relative or not words.conditions.isdisjoint(openers)

    def _is_in_list(self, comma: int) -> bool:
        """As in "an alkali, a salt or an acid", whose entries are a word or two each. "Not 6, or 3/9" restates."""
        if self._kind(comma + 1) == LexemeKind.ALTERNATIVE:
            return any(self._word(at) == "," for at in range(comma - 3, comma))
        size = 0
        for at in range(comma + 1, comma + _LONGEST_LIST):
            word = self._word(at)
            if word in self._vocabulary.or_words:
                return f"{word} {self._word(at + 1)}" not in self._vocabulary.hedges.bounds_after
            size = 0 if word == "," else size + (not self._is_article(at))
            is_clause = word in self._words.subjects or word in self._words.copulas or size > 2
            is_clause = is_clause or word in self._words.of_clause
            if is_clause or self._kind(at) == LexemeKind.ALTERNATIVE or (self._ends_clause(at) and word != ","):
                break
        return False

    def _is_of_substance(self, at: int) -> bool:
        is_operator = self._kind(at) in _OF_OPERATORS and at + 1 in self._math
        return self._kind(at) not in STOPS and self._lexemes[at].is_word and not (self._is_light(at) or is_operator)

    def _first_half(self, cue: int) -> int | None:
        return next((at for at in range(cue - 1, cue - 5, -1) if self._is_first_half(at)), None)

    def _is_first_half(self, at: int) -> bool:
        word = self._word(at)
        return any(word == half or (half.endswith("'") and word.startswith(half)) for half in self._words.first_halves)

    def _is_part_of_negation(self, at: int) -> bool:
        """The "n'a" of "n'a rien", or the "no" of "no tiene nada"."""
        return self._is_first_half(at) or self._word(at) in self._words.of_clause

    def _clause_start(self, at: int) -> int:
        start = at
        while at - start < LONGEST_SUBJECT and not self._ends_clause(start - 1):
            start -= 1
        return start

    def _subject_start(self, last: int) -> int:
        """In "it is friction mass is irrelevant", the word after the earlier "is" belongs to the earlier clause."""
        start = self._clause_start(last)
        for at in range(last - 1, start - 1, -1):
            if self._word(at) in self._words.copulas:
                return min(self._past_light(at + 1) + 1, last)
        return start

    def _starts_subject(self, at: int) -> bool:
        """Whether a new clause begins with no comma, as at "die" in "er ist nicht offen die Lampe leuchtet"."""
        if self._word(at) not in self._words.subject_articles or self._word(at - 1) in self._words.prepositions:
            return False
        has_verb = not self._ends_clause(at + 2) and self._lexemes[at + 2].text.islower()
        return has_verb and self._is_of_substance(at + 1) and not self._is_small(at - 1)

    def _begins_adjunct(self, at: int) -> bool:
        """As the "in" of "in the jar" and the "with" of "with a lid" do."""
        return self._word(at) in self._words.places or self._word(at) in self._words.prepositions

    def _is_pronoun(self, at: int) -> bool:
        return self._word(at) in self._words.subjects and self._word(at) not in self._words.complements

    def _is_definite(self, at: int) -> bool:
        word, definite = self._word(at), self._words.definite
        return word in definite or ("'" in word and word[: word.index("'") + 1] in definite)

    def _past_light(self, at: int) -> int:
        """The first place from here on that holds no light word."""
        start = at
        while at - start < LONGEST_LINK and self._is_light(at):
            at += 1
        return at

    def _before_light(self, end: int) -> int:
        """The last place before this one that holds a copula, or no light word."""
        at = end - 1
        while end - at < LONGEST_LINK and self._is_light(at) and self._word(at) not in self._words.copulas:
            at -= 1
        return at

    def _clause_end(self, at: int) -> int:
        end = at
        while end - at < LONGEST_SUBJECT and not self._ends_clause(end):
            end += 1
        return end

    def _ends_clause(self, at: int) -> bool:
        word = self._word(at)
        is_dash = self._kind(at) == LexemeKind.DASH and at not in self._math and self._lexemes[at].spaced
        return self._kind(at) in _ENDS_CLAUSE or word in self._words.clause_words or word in (":", "(", ")") or is_dash

    def _joins_clauses(self, at: int) -> bool:
        return self._ends_clause(at) and self._kind(at) not in STOPS

    def _is_light(self, at: int) -> bool:
        return self._word(at) in self._words.light

    def _is_article(self, at: int) -> bool:
        return self._is_light(at) and self._word(at) in self._vocabulary.fillers

    def _is_small(self, at: int) -> bool:
        return self._is_light(at) or self._word(at) in self._words.subjects or self._word(at) in self._words.copulas

    def _is_link(self, at: int) -> bool:
        return self._is_light(at) or self._word(at) in self._words.copulas or self._word(at) in self._words.right

    def _word(self, at: int) -> str:
        return self._lexemes[at].word if 0 <= at < len(self._lexemes) else ""

    def _kind(self, at: int) -> str:
        return self._lexemes[at].kind if 0 <= at < len(self._lexemes) else LexemeKind.STOP
