"""Denials that are more than a negation before its object: what is prevented, missing, rejected or taken back."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final

from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, LexemeKind
from scoring.engine.rules.clauses import LONGEST_LINK, Clauses

_LONGEST_RETRACTED: Final = 15


class ImpliedDenials(Clauses):
    """Gathers, for each lexeme that is denied, the place of the word that denies it."""

    def __init__(self, reading: Reading, kept: list[int] | None = None) -> None:
        super().__init__(reading, kept)
        self._denied: dict[int, int] = {}
        self._doubtful_negations = [bisect_left(kept, at) if kept else at for at in reading.doubtful_negations]

    def _deny_implied(self, cue: int) -> None:
        """Call it once the negations are known, since one of them may cancel the cue."""
        words, word = self._words, self._word(cue)
        if word in words.shortages:
            self._deny_missing(cue)
        elif word in words.suffixes:
            if self._is_suffix(cue):
                self._deny_or_restore([cue - 1 - (self._kind(cue - 1) == LexemeKind.DASH)], cue)
        else:
            self._deny_rejected(cue)
            self._deny_prevented(cue)

    def _deny_prevented(self, cue: int) -> None:
        """Denies the melting of "stops it from melting". The first link that fits decides."""
        for link, verbs in self._words.preventions.items():
            if self._word(cue) in verbs and (prevented := self._prevented(cue, link)):
                self._deny_or_restore(prevented, cue)
                return

    def _deny_or_restore(self, places: Sequence[int], cue: int) -> None:
        """A cue that is itself denied cancels that denial, as in "does not stop it from melting"."""
        if cue not in self._denied:
            self._deny(places, cue)
            return
        for at in places:
            self._denied.pop(at, None)

    def _prevented(self, cue: int, link: str) -> range:
        """A link is a word ("from"), the ending of what is prevented ("-ing"), or empty if that is the object."""
        words = self._words
        if not link or link.startswith("-"):
            thing = range(0) if self._is_article(cue - 1) else self._object(cue + 1)
            ends = [at for at in thing if self._has_ending(at, link[1:])]
            return range(ends[0], ends[0] + 1) if ends else range(0) if link else thing
        start = cue + 1 + (self._kind(cue + 1) == LexemeKind.COMMA and link in words.complements)
        for at in range(start, self._clause_end(start)):
            if self._word(at) == link:
                return self._after_link(at)
            if self._word(at) in words.copulas or self._word(at) in words.degrees:
                break  # "It takes too long to count" denies no counting.
        return range(0)

    def _after_link(self, link: int) -> range:
        verb = self._past_light(link + 1)
        if self._word(link) in self._words.complements:
            return range(link + 1, self._clause_end(link + 1))
        if verb in self._math and self._word(verb - 1) in self._words.copulas:  # As in "too small to be 48".
            return self._math[verb]
        if self._is_of_substance(verb) and not self._is_article(verb - 1):
            is_name = self._lexemes[verb].text.istitle() and self._word(link) not in self._words.places
            # The verb alone: "too big to pass the filter" still has the filter.
            return range(0) if is_name else range(verb, verb + 1)
        return range(0)

    def _has_ending(self, at: int, ending: str) -> bool:
        """As "melting" has, but not "string", nor the "moving" of "the moving car"."""
        lexeme = self._lexemes[at]
        describes = self._is_article(at - 1) and at + 1 in self._object(at)
        return bool(ending) and lexeme.word.endswith(ending) and lexeme.term != lexeme.word and not describes

    def _object(self, start: int) -> range:
        """The words that a verb takes, up to math, a preposition or the end of the clause."""
        words = self._words
        first = end = self._past_light(start)
        if any(self._word(at) in words.infinitive_marks for at in range(start, first)):
            return range(0)  # As in "stops to rest".
        for at in range(first, self._clause_end(start)):
            if self._begins_adjunct(at) or self._word(at) in words.copulas or self._is_light(at):
                break
            if not self._lexemes[at].is_word or at in self._math or (at > first and self._is_pronoun(at)):
                break
            end = at + 1
        return range(first, end)

    def _deny_missing(self, cue: int) -> None:
        """Denies the oxygen of "oxygen is missing" and of "it is missing oxygen".

        "The amount of vinegar is missing" says only that it was not told.
        """
        words = self._words
        is_predicate = self._word(self._before_light(cue)) in words.copulas and not self._is_article(cue - 1)
        if (words.shortages_follow_copula and not is_predicate) or self._phrase_length(cue - 1, words.idioms):
            return
        clause = [self._word(at) for at in range(self._clause_start(cue), self._clause_end(cue))]
        if any(word in words.details or word in words.questions for word in clause):
            return
        if self._word(cue + 1) in words.of_clause:
            return
        after = self._past_light(cue + 1)
        is_last = self._ends_clause(after) or self._is_pronoun(after) or self._begins_adjunct(after)
        if thing := self._object(cue + 1):
            if not (words.shortages_follow_copula and self._is_definite(cue + 1)):  # "She is missing her father."
                self._deny_or_restore(thing, cue)
        elif is_last and cue not in self._denied:
            self._deny_subject(cue, is_of_words=True)

    def _is_suffix(self, cue: int) -> bool:
        """As in "oxygen-free" and "it is oxygen free", but not in "has free electrons" or "set the bird free"."""
        words = self._words
        if self._kind(cue - 1) == LexemeKind.DASH:
            return not (self._lexemes[cue - 1].spaced or self._lexemes[cue].spaced) and self._is_of_substance(cue - 2)
        goes_on = self._is_light(cue + 1) or self._kind(cue + 1) == LexemeKind.DASH
        if goes_on or not self._is_of_substance(cue - 1) or self._is_small(cue - 1) or cue - 1 in self._math:
            return False
        has_noun, before = bool(self._object(cue + 1)), cue - 2
        if self._is_article(before) or self._begins_adjunct(before):
            return has_noun and self._word(cue - 1) not in self._vocabulary.determiners
        verb = self._word(self._before_light(cue - 1))
        is_predicate = verb in words.copulas or verb in words.of_clause
        return not has_noun and (is_predicate or self._kind(cue - 2) in STOPS)

    def _deny_rejected(self, cue: int) -> None:
        """Denies the number of "36 is too big" and of "36 is not it". A calculation that gave it still stands."""
        words = self._words
        end = cue + self._phrase_length(cue, words.rejections)
        if end == cue or self._word(end) == "?" or not (self._ends_clause(end) or self._is_pronoun(end)):
            return
        at = cue - 1
        while cue - at < LONGEST_LINK and (self._is_small(at) or self._word(at) in words.intensifiers):
            at -= 1
        if self._is_pronoun(at + 1) or self._word(at) in words.relatives:  # "I tried 36, but it is too big."
            while cue - at < LONGEST_LINK and self._joins_clauses(at):
                at -= 1
        elif at not in self._math and self._is_of_substance(at) and self._word(at) not in words.of_clause:
            at -= 1  # As in "36 slices is too many", but not in "the 2 magnets are too big".
            if self._is_definite(at - 1):
                return
        math = self._math.get(at)
        if math is None or math.start in self._calculations or self._begins_adjunct(math.start - 1):
            return
        is_question_tag = self._word(math.start - 1) in words.copulas and math.stop == cue
        if not (is_question_tag and self._word(cue) in words.of_clause):  # As in "it is 36 isn't it".
            self._deny(math, cue)

    def _deny_retracted(self, pronoun: int, cue: int) -> None:
        """Denies the melting of "some think that it melts, but it doesn't" and of "... but that is wrong"."""
        words, claims, link = self._words, self._vocabulary.claims, pronoun - 1
        if self._word(pronoun) not in words.impersonal or self._word(link) not in words.oppositions:
            return
        for at in range(link - 1, max(link - _LONGEST_RETRACTED, 0), -1):
            if self._ends_clause(at) and at < link - 1:
                return
            is_theirs = self._word(at) in words.beliefs and self._word(at - 1) in claims.people
            if is_theirs or self._word(at) in claims.saying:
                self._deny(range(at + 1, link), cue)
                return

    def _deny_dismissed(self, cue: int) -> None:
        """Denies the subject of "friction has nothing to do with it", "plays no role" and "is not used"."""
        words = self._words
        start = cue + 1 + (self._word(cue + 1) in words.copulas)  # As in "no es necesario".
        places = range(start, min(self._past_light(start), self._clause_end(start)) + 1)
        if any(self._phrase_length(at, words.ties) for at in places):
            self._deny_subject(cue)
            return
        found = [at for at in places if self._word(at) in words.relevance or self._word(at) in words.uses]
        is_habit = bool(found) and self._word(found[-1] + 1) in words.infinitive_marks  # As in "not used to".
        if found and not (is_habit or self._is_in_side_clause(cue)):
            end = self._past_light(found[-1] + 1)
            is_followed = self._is_pronoun(end) and not words.copulas.isdisjoint((self._word(end), self._word(end + 1)))
            is_placed = self._word(found[-1]) in words.uses and self._word(found[-1] + 1) in words.places
            if self._ends_clause(end) or is_followed or is_placed:
                self._deny_subject(cue, is_of_words=True)  # "5 is not a factor" still states 5.

    def _deny_subject(self, cue: int, *, is_of_words: bool = False) -> None:
        """Denies what is called wrong: the math just before, or else the subject of the clause."""
        words, at = self._words, cue - 1
        while cue - at < LONGEST_LINK and (self._is_link(at) or self._is_part_of_negation(at)):
            at -= 1
        subject = at
        self._deny_retracted(subject, cue)
        is_pronoun = self._word(at) in words.subjects or self._word(at) in words.clause_words
        while is_pronoun and subject - at < 3 and (self._word(at) in words.subjects or self._joins_clauses(at)):
            at -= 1  # As in "I got 48, but that is wrong".
        if is_pronoun and subject - at == 1 and self._word(subject) in words.subjects - self._vocabulary.determiners:
            return  # As in "I got 48 he is wrong".
        if at not in self._math and at - 1 in self._math and self._lexemes[at].text.islower():
            at -= 1  # As in "48 slices is wrong".
        if formula := self._formula_ending_at(at):
            self._deny(formula, cue)
        elif at in self._math:
            self._deny(() if is_of_words else self._math[at], cue)
        elif not is_pronoun and self._word(self._clause_start(cue) - 1) not in words.suppositions:
            self._deny([at for at in range(self._subject_start(subject), subject + 1) if at not in self._math], cue)

    def _formula_ending_at(self, last: int) -> range:
        """The lexemes of a name such as "CO2" or "H2O", whose digits are no number that the student states."""
        first = last
        while first > 0 and not self._lexemes[first].spaced and self._lexemes[first - 1].text.isalnum():
            first -= 1
        return range(first, last + 1) if first < last and self._lexemes[first].text[:1].isupper() else range(0)

    def _deny(self, places: Sequence[int], cue: int) -> None:
        for at in places:
            self._denied[at] = cue
