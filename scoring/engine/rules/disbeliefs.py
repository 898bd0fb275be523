"""How far a disbelieved claim reaches, as after "it is not true that" and "I don't think"."""

from scoring.engine.reading.tokens import STOPS, LexemeKind
from scoring.engine.rules.implied_denials import ImpliedDenials


class Disbeliefs(ImpliedDenials):
    def _deny_claim(self, cue: int, start: int, stop: int) -> None:
        """Denies a claim with its conditions, and with what an "and" adds to it, but not an aside in brackets.

        It ends at a reason or a contrast, and where the student's own claim begins, as in "... it's 46 it is 48".
        """
        words = self._words
        start += self._word(start) == "," and self._word(start + 1) in words.complements
        is_opened = self._word(start) in words.complements
        if not (is_opened or self._is_pronoun(start)):
            return
        is_flat = any(self._word(at) in words.right or self._word(at) in words.wrong for at in range(cue - 1, start))
        has_math = has_copula = is_aside = False
        # The main clause of "that if you heat it, it melts" and "that with 4 people we divide" is still to come.
        awaits_main_clause = is_opened and (self._begins_adjunct(start + 1) or self._is_conjunction(start + 1))
        for at in range(start, min(stop + is_opened, len(self._lexemes))):
            word = self._word(at)
            if self._kind(at) in STOPS:
                return
            if is_aside or (word == "(" and at not in self._math):
                is_aside = word != ")"
                continue
            if awaits_main_clause and at > start + 2 and (word == "," or self._is_subject(at)):
                awaits_main_clause = False
            elif at > start + is_opened and self._ends_claim(at, is_opened=is_opened, is_flat=is_flat):
                return
            elif at > start + 1 and not awaits_main_clause:
                is_restated = has_math and word in words.copulas and self._restates(at, after_copula=has_copula)
                if is_restated or self._begins_own_claim(at, is_opened=is_opened):
                    return
            has_math = has_math or at in self._math
            has_copula = has_copula or word in words.copulas
            self._denied[at] = cue

    def _ends_claim(self, at: int, *, is_opened: bool, is_flat: bool) -> bool:
        """`is_flat` is for a claim that is called false. What follows "I don't think ... and" is often believed."""
        words, vocabulary, word = self._words, self._vocabulary, self._word(at)
        if not self._ends_clause(at) or word in words.relatives:
            return False
        if at in self._math and self._math[at].start < at and word not in vocabulary.breaks:
            return word == ","
        if word == ",":
            is_before_that = self._word(at + 1) in vocabulary.and_words and self._word(at + 2) in words.complements
            is_before_condition = words.follows_verb and self._word(at + 1) in words.subordinators
            return not (is_opened and (is_before_that or is_before_condition or self._is_in_list(at)))
        if word in vocabulary.and_words and word in vocabulary.links:
            is_added = self._kind(at + 1) == LexemeKind.LEADER or self._word(at + 1) in words.complements
            is_own = self._is_pronoun(at + 1) or at + 1 in self._calculations
            is_short = self._clause_end(at + 1) <= at + 2 + words.follows_verb  # As in "bigger and heavier".
            return not (is_added or (is_opened and not is_own and (is_flat or is_short)))
        # The "as" of "as heavy as" and "the same as" gives no reason.
        compares = self._is_light(at) and (self._is_light(at - 1) or word in (self._word(at - 2), self._word(at + 2)))
        return not (compares or (is_opened and word in words.subordinators))

    def _is_conjunction(self, at: int) -> bool:
        return self._word(at) in self._words.clause_words

    def _is_subject(self, at: int) -> bool:
        return self._is_pronoun(at) and self._word(at + 1) != ","

    def _restates(self, copula: int, *, after_copula: bool) -> bool:
        """As the second "is" of "that the answer is 46 the answer is 48" does, after math that is disbelieved."""
        if self._word(copula) in self._words.subjects or self._word(copula - 1) in self._vocabulary.answer_words:
            return True
        subject = range(self._clause_start(copula), copula)
        return after_copula and copula - 1 not in self._math and any(at in self._math for at in subject)

    def _begins_own_claim(self, at: int, *, is_opened: bool) -> bool:
        """Without a "that" to open the disbelieved claim, any new subject ends it."""
        words, word, before = self._words, self._word(at), self._word(at - 1)
        if not self._is_pronoun(at) or before in words.complements or before in words.questions:
            return False
        if before in words.subordinators:
            return False
        is_self = word in self._vocabulary.claims.selves and word not in self._vocabulary.fillers
        return is_self or not is_opened or self._word(at + 1) in words.copulas
