"""Finds what a student denies: "not 48", "there is no gap", "48 is wrong".

A negation denies the rest of its clause. Math is denied only if nothing of substance stands between it and the
negation, since in "the part not shaded is 3/9" and "not shaded: 3/9" the negation is about something else.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind

Denials = dict[int, int]
"""For each lexeme that is denied, the place of the word that denies it."""

_LONGEST_SUBJECT: Final = 6
_LONGEST_LINK: Final = 6
_ENDS_CLAUSE: Final = STOPS + LexemeKind.COMMA
_OF_OPERATORS: Final = LexemeKind.LEADER + LexemeKind.JOINER


def find_denials(reading: Reading) -> Denials:
    cues = _cue_words(reading.lexicon)
    places = [at for at, lexeme in enumerate(reading.lexemes) if lexeme.word in cues]
    return _Denier(reading).find(places) if places else {}


def denying_word(denials: Denials, first: int, last: int) -> int | None:
    """The place of the word that denies a match. A match that holds that word is read as it is written."""
    for end in (first, last):
        cue = denials.get(end)
        if cue is not None and not first <= cue <= last:
            return cue
    return None


def has_negation(lexemes: Sequence[Lexeme], lexicon: Lexicon) -> bool:
    words = lexicon.vocabulary.denial
    return any(lexeme.word in words.of_clause or lexeme.word in words.of_noun for lexeme in lexemes)


@lru_cache(maxsize=256)
def _cue_words(lexicon: Lexicon) -> frozenset[str]:
    words = lexicon.vocabulary.denial
    first_words = [phrase.split()[0] for phrase in words.contrasts | words.disbeliefs]
    return words.of_clause.union(words.of_noun, words.second_halves, words.wrong, first_words)


class _Denier:
    def __init__(self, reading: Reading) -> None:
        self._lexemes = reading.lexemes
        self._lexicon = reading.lexicon
        self._vocabulary = reading.lexicon.vocabulary
        self._words = self._vocabulary.denial
        self._denied: Denials = {}
        self._math: dict[int, range] = {}
        """For each lexeme of a statement, the whole statement."""
        for start, statement in reading.statements():
            whole = range(start + statement.node.first, start + statement.node.last + 1)
            for at in whole:
                self._math[at] = whole

    def find(self, candidates: list[int]) -> Denials:
        words = self._words
        cues = [at for at in candidates if self._is_cue(at)]
        for cue, stop in zip(cues, [*cues[1:], len(self._lexemes)], strict=False):
            word = self._word(cue)
            is_doubled = cue - 1 in self._denied  # "It cannot grow without light" says that it has light.
            if length := self._phrase_length(cue, words.contrasts):
                self._deny_onward(cue, stop if is_doubled else cue + length, stop, verbs=1, is_of_noun=True)
            elif length := self._phrase_length(cue, words.disbeliefs):
                if not has_negation(self._lexemes[max(cue - 2, 0) : cue], self._lexicon):
                    self._deny_onward(cue, cue + length, stop, spans_copula=True, verbs=_LONGEST_SUBJECT)
            elif word in words.wrong:
                self._after_wrong(cue, stop)
            elif word in words.of_noun:
                if not is_doubled:
                    self._after_noun_negation(cue, stop)
            else:
                self._after_negation(cue, stop)
        return self._denied

    def _is_cue(self, at: int) -> bool:
        word, words = self._word(at), self._words
        if self._phrase_length(at, words.idioms):
            return False
        if word in words.second_halves:
            return self._first_half(at) is not None
        is_phrase = self._phrase_length(at, words.contrasts) + self._phrase_length(at, words.disbeliefs) > 0
        return is_phrase or word in words.of_clause or word in words.of_noun or word in words.wrong

    def _phrase_length(self, start: int, phrases: frozenset[str]) -> int:
        """How many words the phrase that starts here has, or 0."""
        words = [lexeme.word for lexeme in self._lexemes[start : start + 3]]
        return next((length for length in (3, 2, 1) if " ".join(words[:length]) in phrases), 0)

    def _after_negation(self, cue: int, stop: int) -> None:
        words = self._words
        before = self._word(cue - 1)
        if before in self._vocabulary.alternatives or (words.follows_verb and before in words.harmless):
            return  # As in "whether or not", and "je ne sais pas".
        if self._says_not_right(cue):
            self._deny_subject(cue)
        is_belief = words.follows_verb and before in words.beliefs
        start = self._after_aside(cue)
        if is_belief and self._kind(start) == LexemeKind.COMMA and self._word(start + 1) in words.subjects:
            start += 1  # As in "ich glaube nicht, dass".
        has_verb = self._word(cue) in words.before_verb or before in words.before_verb
        self._deny_onward(cue, start, stop, spans_copula=is_belief, verbs=int(has_verb))
        if words.follows_verb and self._word(cue + 1) not in words.harmless:
            self._deny_verb(cue)

    def _after_aside(self, cue: int) -> int:
        """Where the denial starts: past the "however" of "does not, however, melt", or else at the next word."""
        words, end = self._words, cue + 2
        while end - cue < _LONGEST_LINK and (
            self._is_small(end) or self._word(end) in words.clause_words or self._word(end) in words.beliefs
        ):
            end += 1
        if not (self._kind(cue + 1) == self._kind(end) == LexemeKind.COMMA):
            return cue + 1
        # In "it does not, however, the ice melts" a new clause follows.
        is_noun = self._is_article(end + 1) and words.copulas.isdisjoint((self._word(cue - 1), self._word(cue)))
        return cue + 1 if is_noun or self._word(end + 1) in words.subjects else end + 1

    def _after_noun_negation(self, cue: int, stop: int) -> None:
        before, after = cue - 1, self._word(cue + 1)
        if self._word(before) == "?" and before and self._ends_clause(cue + 1):
            self._deny(self._math.get(before - 1, range(before - 1, before)), cue)  # As in "Is it 48? No."
        is_first = self._ends_clause(before) or self._word(before) in self._vocabulary.correction_words
        starts_anew = cue + 1 in self._math or after in self._words.subjects or after in self._vocabulary.fillers
        if is_first and starts_anew and not (after in self._vocabulary.pronoun_numbers or self._has_nor(cue + 1)):
            return  # As in "no it is 48", and "wait no 48".
        self._deny_onward(cue, cue + 1, stop, spans_copula=is_first, is_of_noun=not is_first)
        if self._words.follows_verb and self._first_half(cue) is not None:
            self._deny_verb(cue)

    def _after_wrong(self, cue: int, stop: int) -> None:
        at = cue - 1
        while cue - at < _LONGEST_LINK and self._is_light(at) and self._word(at) not in self._words.copulas:
            at -= 1
        if self._word(at) in self._words.copulas and self._word(at) not in self._words.of_clause:
            self._deny_subject(cue)
            is_first = self._word(at - 1) in self._words.subjects and self._kind(at - 2) in STOPS
            if is_first and self._word(cue + 1) in self._words.subjects & self._vocabulary.fillers:
                self._deny_onward(cue, cue + 1, stop, spans_copula=True)  # As in "It is false that x is 4".

    def _deny_onward(
        self, cue: int, at: int, stop: int, *, spans_copula: bool = False, verbs: int = 0, is_of_noun: bool = False
    ) -> None:
        """Denies to the end of the clause.

        With `spans_copula` the clause's verb is still to come, as after "I don't think" and "no light". `verbs` is how
        many words of substance may stand before math that is denied: the "weigh" of "does not weigh 5 kg".
        """
        words = self._words
        has_subject, substance = False, 0
        is_short = self._is_in_side_clause(cue)
        at += self._phrase_length(at, words.causes)
        while at < stop:
            word = self._word(at)
            if at in self._math and self._kind(at) != LexemeKind.WORD and not self._is_small(at):
                end = self._end_of_math(at, stop, spans_copula)
                if substance <= verbs:
                    self._deny(range(at, end), cue)
                is_listed = self._word(end) in self._vocabulary.alternatives
                at, has_subject, substance = end + is_listed, True, substance if is_listed else verbs + 1
                continue
            if self._ends_clause(at) and not (word in words.light and not substance):
                return
            if word in words.copulas:
                if has_subject and not spans_copula:
                    return
                if spans_copula:
                    has_subject, substance, spans_copula = False, 0, False
            elif word in words.subjects:
                if has_subject and not spans_copula:
                    return
                has_subject = True
            elif substance and (
                (is_of_noun and (word in words.places or self._is_article(at)) and not self._is_light(at - 1))
                or (is_short and self._kind(at - 1) == LexemeKind.WORD and not self._is_light(at - 1))
            ):
                return
            elif word in words.harmless:
                self._denied[at] = cue
                return
            elif word in words.beliefs and not substance:
                spans_copula, verbs = True, _LONGEST_SUBJECT
            elif self._is_article(at) and not (substance or spans_copula):
                verbs = 0  # What follows is no verb.
            elif self._is_of_substance(at):
                has_subject, substance = True, substance + 1
            self._denied[at] = cue
            at += 1

    def _is_in_side_clause(self, cue: int) -> bool:
        """Its main clause may follow with no comma, as in "water that is not covered evaporates".

        So there only the first word of substance is denied.
        """
        words = self._words
        before = (cue - 2, cue - 1)
        is_relative = any(self._word(at) in words.relatives and not self._ends_clause(at - 1) for at in before)
        openers = (self._word(cue), self._word(cue - 1), self._word(self._clause_start(cue) - 1))
        return is_relative or not words.conditions.isdisjoint(openers)

    def _is_of_substance(self, at: int) -> bool:
        is_operator = self._kind(at) in _OF_OPERATORS and at + 1 in self._math
        return self._lexemes[at].is_word and not (self._is_light(at) or is_operator)

    def _end_of_math(self, at: int, stop: int, spans_copula: bool) -> int:
        """The reader may join two clauses into one equation, as in "it is not 2+16 it is 2x16"."""
        end = min(self._math[at].stop, stop)
        for later in range(at + 1, end):
            lexeme = self._lexemes[later]
            starts_clause = lexeme.word in self._words.subjects or lexeme.word in self._words.copulas
            if starts_clause and lexeme.is_word and len(lexeme.word) > 1 and not spans_copula:
                return later
        return end

    def _deny_verb(self, cue: int) -> None:
        """Where the negation follows the verb: "l'eau ne bout pas", "die Lampe leuchtet nicht"."""
        first = self._first_half(cue)
        is_last = self._ends_clause(cue + 1 + self._is_light(cue + 1))
        if first is None and is_last and self._clause_start(cue) < cue - 1 and not self._is_light(cue - 1):
            first = self._clause_start(cue)
            while first < cue - 1 and self._is_light(first):
                first += 1
            first = min(first + 1, cue - 1)  # The subject is not denied.
        elif first is None and not self._words.first_halves:
            first = self._verb_before(cue)
        if first is not None:
            self._deny([at for at in range(max(first, 0), cue) if at not in self._math], cue)

    def _verb_before(self, cue: int) -> int | None:
        """The "schwimmt" of "der Stein schwimmt nicht im Wasser", but not the "warm" of "es ist warm nicht kalt"."""
        at = cue - 1
        while cue - at < 4 and (self._is_light(at) or self._word(at) in self._vocabulary.links):
            at -= 1
        has_copula = any(self._word(place) in self._words.copulas for place in range(self._clause_start(at), at + 1))
        return at if at >= 0 and self._lexemes[at].text.islower() and not has_copula else None

    def _deny_subject(self, cue: int) -> None:
        """Denies what is called wrong: the math just before, or else the subject of the clause."""
        words, at = self._words, cue - 1
        while cue - at < _LONGEST_LINK and (self._is_link(at) or self._is_first_half(at)):
            at -= 1
        subject = at
        is_pronoun = self._word(at) in words.subjects or self._word(at) in words.clause_words
        while is_pronoun and subject - at < 3 and (self._word(at) in words.subjects or self._joins_clauses(at)):
            at -= 1  # As in "I got 48, but that is wrong".
        if is_pronoun and subject - at == 1 and self._word(subject) in words.subjects - self._vocabulary.determiners:
            return  # As in "I got 48 he is wrong".
        if at not in self._math and at - 1 in self._math and self._lexemes[at].text.islower():
            at -= 1  # As in "48 slices is wrong".
        if at in self._math:
            self._deny(self._math[at], cue)
        elif not is_pronoun:
            self._deny([at for at in range(self._clause_start(subject), subject + 1) if at not in self._math], cue)

    def _says_not_right(self, cue: int) -> bool:
        """As in "48 is not the answer" and "48 stimmt nicht", but not in "it is not a right angle"."""
        words, at = self._words, cue + 1
        if words.follows_verb and self._word(cue - 1) in words.right:
            return self._ends_clause(at)
        while at - cue < _LONGEST_LINK and self._is_link(at):
            at += 1
        is_last = self._ends_clause(at) or self._word(at) in words.subjects
        is_verb = at == cue + 2 and self._word(cue + 1) in self._vocabulary.answer_words  # "She does not answer."
        return is_last and not is_verb and any(self._word(place) in words.right for place in range(cue + 1, at))

    def _has_nor(self, at: int) -> bool:
        """As in "neither 46 nor 47"."""
        return at in self._math and self._word(self._math[at].stop) in self._words.of_clause

    def _first_half(self, cue: int) -> int | None:
        return next((at for at in range(cue - 1, cue - 5, -1) if self._is_first_half(at)), None)

    def _is_first_half(self, at: int) -> bool:
        word = self._word(at)
        return any(word == half or (half.endswith("'") and word.startswith(half)) for half in self._words.first_halves)

    def _clause_start(self, at: int) -> int:
        start = at
        while at - start < _LONGEST_SUBJECT and not self._ends_clause(start - 1):
            start -= 1
        return start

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

    def _deny(self, places: Sequence[int], cue: int) -> None:
        for at in places:
            self._denied[at] = cue

    def _word(self, at: int) -> str:
        return self._lexemes[at].word if 0 <= at < len(self._lexemes) else ""

    def _kind(self, at: int) -> str:
        return self._lexemes[at].kind if 0 <= at < len(self._lexemes) else LexemeKind.STOP
