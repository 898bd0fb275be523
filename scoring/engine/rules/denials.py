"""Finds what a student denies: "not 48", "there is no gap", "48 is wrong".

A negation denies the rest of its clause. Math is denied only if nothing of substance stands between it and the
negation, since in "the part not shaded is 3/9" and "not shaded: 3/9" the negation is about something else.
A negation of seeing, knowing or saying denies that verb alone: "they didn't say how much vinegar".
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS, Lexeme, LexemeKind
from scoring.engine.rules.clauses import LONGEST_LINK, LONGEST_SUBJECT, first_words
from scoring.engine.rules.disbeliefs import Disbeliefs
from scoring.engine.rules.glosses import Glosses

Denials = dict[int, int]
"""For each lexeme that is denied, the place of the word that denies it."""


def find_denials(reading: Reading) -> Denials:
    cues = _cue_words(reading.lexicon)
    places = [at for at, lexeme in enumerate(reading.lexemes) if lexeme.word in cues]
    if not places:
        return {}
    return _around_glosses(reading, places) if LexemeKind.OPEN in reading.kinds else _Denier(reading).find(places)


def _around_glosses(reading: Reading, cues: list[int]) -> Denials:
    """A gloss interrupts no denial, and is denied with the term that it restates."""
    glosses, as_written = Glosses(reading), _Denier(reading).find(cues)
    denying = set(as_written.values())
    interrupting = [gloss for gloss in glosses.interrupting() if denying.isdisjoint(gloss)]
    if not interrupting:
        return as_written
    left_out = {at for gloss in interrupting for at in gloss}
    kept = [at for at in range(len(reading.lexemes)) if at not in left_out]
    found = _Denier(reading, kept).find([bisect_left(kept, at) for at in cues if at not in left_out])
    denials = {kept[at]: kept[cue] for at, cue in found.items() if 0 <= at < len(kept)}
    for gloss in interrupting:
        if (cue := denials.get(gloss.start - 1)) is not None and glosses.is_denied_by(gloss, cue):
            denials.update(dict.fromkeys(gloss, cue))
    return denials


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


def has_denial(lexemes: Sequence[Lexeme], lexicon: Lexicon) -> bool:
    """Whether some words hold a negation, or a word such as "lacks" or "prevents" that denies what follows."""
    words = lexicon.vocabulary.denial
    text = f" {' '.join([lexeme.word for lexeme in lexemes])} "
    phrases = words.contrasts.union(words.shortages, words.suffixes, *words.preventions.values())
    return has_negation(lexemes, lexicon) or any(f" {phrase} " in text for phrase in phrases)


@lru_cache(maxsize=256)
def _cue_words(lexicon: Lexicon) -> frozenset[str]:
    words = lexicon.vocabulary.denial
    phrases = words.contrasts.union(words.disbeliefs, words.rejections, *words.preventions.values())
    implying = words.wrong.union(words.absences, words.shortages, words.suffixes, words.zeros)
    return words.of_clause.union(words.of_noun, words.second_halves, implying, first_words(phrases))


class _Denier(Disbeliefs):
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
                    self._deny_onward(cue, cue + length, stop, spans_copula=True, verbs=LONGEST_SUBJECT)
                    self._deny_claim(cue, cue + length - (self._word(cue + length - 1) in words.complements), stop)
            elif word in words.wrong or word in words.absences:
                self._after_wrong(cue, stop)
            elif word in words.zeros:
                self._denied[cue + 1] = cue
            elif word in words.of_noun and not self._phrase_length(cue, words.adverbs):
                self._deny_dismissed(cue)
                if not is_doubled:
                    self._after_noun_negation(cue, stop)
            else:
                self._deny_dismissed(cue)
                self._after_negation(cue, stop)
        for at in candidates:
            self._deny_implied(at)
        return self._denied

    def _is_cue(self, at: int) -> bool:
        word, words = self._word(at), self._words
        if self._phrase_length(at, words.idioms):
            return False
        if word in words.zeros:
            return self._counts_none(at)
        if word in words.second_halves:
            return self._first_half(at) is not None or at in self._doubtful_negations
        is_phrase = self._phrase_length(at, words.contrasts) + self._phrase_length(at, words.disbeliefs) > 0
        return (
            is_phrase
            or word in words.of_clause
            or word in words.of_noun
            or word in words.wrong
            or word in words.absences
        )

    def _counts_none(self, zero: int) -> bool:
        """As in "there is zero friction", but not in "the zero stays" or "zero holds the place"."""
        words, noun = self._words, zero + 1
        if self._ends_clause(noun) or not self._lexemes[noun].is_ordinary or self._is_small(noun):
            return False
        if self._begins_adjunct(noun):
            return False
        if self._ends_clause(zero - 1):
            after = self._word(noun + 1)
            return self._ends_clause(noun + 1) or after in words.copulas or after in words.beliefs
        return self._word(zero - 1) in words.copulas or self._word(zero - 1) in words.before_zero

    def _after_negation(self, cue: int, stop: int) -> None:
        words = self._words
        before = self._word(cue - 1)
        if before in self._vocabulary.alternatives:
            return  # As in "whether or not".
        if self._kind(cue + 1) in STOPS:
            self._deny_retracted(cue - 1 - (before in words.copulas or before in words.before_verb), cue)
        if self._says_not_right(cue):
            self._deny_subject(cue)
            if words.follows_verb and before in words.right and self._word(cue - 2) not in words.subjects:
                return  # As in "46 stimmt nicht es sind 48".
        if words.follows_verb and (verb := self._reporting_verb(cue)) is not None:
            self._denied[verb] = cue
            return
        is_belief = words.follows_verb and before in words.beliefs
        start = self._after_aside(cue)
        has_verb = self._word(cue) in words.before_verb or before in words.before_verb
        if is_belief or not (words.follows_verb and (self._is_pronoun(start) or self._starts_subject(start))):
            verbs = LONGEST_SUBJECT if is_belief else int(has_verb)
            self._deny_onward(cue, start, stop, spans_copula=is_belief, verbs=verbs)
        if is_belief:
            self._deny_claim(cue, start, stop)
        if words.follows_verb and self._word(cue + 1) not in words.harmless:
            self._deny_verb(cue)

    def _reporting_verb(self, cue: int) -> int | None:
        """Where the negation follows the verb: the "sais" of "je ne sais pas", and the "sehen" that ends a clause."""
        if self._word(cue - 1) in self._words.harmless or self._is_report(cue, cue - 1, cue + 1):
            return cue - 1
        if self._words.first_halves:
            return None
        verbs = self._words.reports | self._words.sightings
        places = [*range(self._clause_start(cue), cue - 1), self._clause_end(cue) - 1]
        is_before_object = self._is_light(cue + 1) or self._word(cue + 1) in self._words.complements
        return None if is_before_object else next((at for at in places if self._word(at) in verbs), None)

    def _is_report(self, cue: int, verb: int, after: int) -> bool:
        """Whether a negated verb only says that what comes `after` it was not seen, known or told."""
        words, word = self._words, self._word(verb)
        if word in words.reports and word in words.beliefs:  # "I wouldn't say it melts" is a disbelief.
            is_modal = self._word(cue) in words.modals or self._word(cue - 1) in words.modals
            return not (is_modal or self._word(after) in words.subjects or after in self._math)
        if word in words.sightings:  # "I can't see a gap" says that there is none.
            return self._is_definite(after + (self._word(after) in words.prepositions))
        if word in words.givings:
            places = range(after, self._clause_end(after))[:3]
            return any(self._word(at) in words.details and self._is_definite(at - 1) for at in places)
        return word in words.reports and self._word(after) not in words.quantifiers

    def _is_question(self, at: int) -> bool:
        """As in "they left out how much", but not in "it does not depend on how much" or "I don't see how it can"."""
        words = self._words
        return self._word(at) in words.questions and not (
            self._is_disbelief(at - 1) or self._word(at - 1) in words.prepositions
        )

    def _is_disbelief(self, verb: int) -> bool:
        """As in "I don't see how it can" and "it does not show that he is"."""
        if self._word(verb) in self._words.givings:
            return self._word(verb + 1) in self._words.complements or self._word(verb + 2) in self._words.copulas
        is_how = self._word(verb) in self._words.sightings and self._word(verb + 1) in self._words.doubting_questions
        return is_how and self._word(verb + 2) not in self._words.degrees

    def _after_aside(self, cue: int) -> int:
        """Where the denial starts: past the aside of "does not, however, melt" or "does not (I think) melt"."""
        words, end = self._words, cue + 2
        if self._word(cue + 1) == ")" and self._word(cue - 1) == "(":
            return end
        if self._word(cue + 1) == "(" and cue + 1 not in self._math:
            closing = next((at for at in range(end, cue + LONGEST_LINK) if self._word(at) == ")"), cue)
            return closing + 1 if self._is_of_substance(closing + 1) and not self._is_small(closing + 1) else cue + 1
        while end - cue < LONGEST_LINK and (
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
        elif self._follows_own_verb(cue):
            self._denied[cue - 1] = cue

    def _follows_own_verb(self, cue: int) -> bool:
        """As in "Holz leitet keinen Strom"."""
        words, verb = self._words, cue - 1
        if not words.follows_verb or words.first_halves or self._word(cue) in words.conditions:
            return False
        is_word = self._is_of_substance(verb) and not self._is_small(verb)
        return is_word and self._clause_start(cue) < verb and self._verb_before(cue) == verb

    def _after_wrong(self, cue: int, stop: int) -> None:
        at = self._before_light(cue)
        if self._word(at) in self._words.copulas and self._word(at) not in self._words.of_clause:
            self._deny_subject(cue, is_of_words=self._word(cue) in self._words.absences)  # "3 are absent" states 3.
            is_first = self._word(at - 1) in self._words.subjects and self._kind(at - 2) in STOPS
            if is_first and self._word(cue + 1) in self._words.subjects & self._vocabulary.fillers:
                self._deny_onward(cue, cue + 1, stop, spans_copula=True)  # As in "It is false that x is 4".
            if is_first and self._word(cue + 1 + (self._word(cue + 1) == ",")) in self._words.complements:
                self._deny_claim(cue, cue + 1, stop)

    def _deny_onward(
        self, cue: int, at: int, stop: int, *, spans_copula: bool = False, verbs: int = 0, is_of_noun: bool = False
    ) -> None:
        """Denies to the end of the clause.

        With `spans_copula` the clause's verb is still to come, as after "I don't think" and "no light". `verbs` is how
        many words of substance may stand before math that is denied: the "weigh" of "does not weigh 5 kg".
        """
        words = self._words
        has_subject, substance = False, 0
        is_past_verb = False
        is_short = self._is_in_side_clause(cue)
        at += self._phrase_length(at, words.causes)
        while at < stop:
            word = self._word(at)
            if substance and self._is_label(at):
                return
            if at in self._math and self._kind(at) != LexemeKind.WORD and not self._is_small(at):
                end = self._end_of_math(at, stop, spans_copula)
                if substance <= verbs:
                    self._deny(range(at, end), cue)
                is_listed = self._word(end) in self._vocabulary.alternatives
                is_listed = is_listed or (self._word(end) == "," and self._is_in_list(end))
                # As in "dass ein Fünftel 24 ist" and "that three of the groups make 72".
                is_subject = self._word(at - 1) in words.complements and not self._is_pronoun(end)
                is_before_verb = spans_copula and (words.follows_verb or is_subject)
                substance = substance if is_listed or is_before_verb else verbs + 1
                at, has_subject = end + is_listed, True
                continue
            # The comma of "ich glaube nicht, dass" ends nothing.
            is_doubted = spans_copula and words.follows_verb and word == "," and self._word(at + 1) in words.subjects
            is_listed = word == "," and has_subject and self._is_in_list(at)
            if self._ends_clause(at) and not (is_listed or ((word in words.light or is_doubted) and not substance)):
                return
            if self._begins_exception(at):
                return
            if self._is_question(at) or (substance and not spans_copula and self._starts_subject(at)):
                return
            is_past_verb = is_past_verb or word in words.definite or word in self._vocabulary.articles
            if not is_past_verb and self._is_report(cue, at, at + 1):
                self._denied[at] = cue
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
            elif (word in words.beliefs or self._is_disbelief(at)) and not substance:
                spans_copula, verbs = True, LONGEST_SUBJECT
                self._deny_claim(cue, at + 1, stop)
            elif self._is_article(at) and not (substance or spans_copula):
                verbs = 0  # What follows is no verb.
            elif self._is_of_substance(at):
                has_subject, substance = True, substance + 1
            self._denied[at] = cue
            at += 1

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
        start = self._own_clause_start(cue)
        if first is None and self._is_verb_first(start):
            self._denied[start] = cue
            return
        end = (
            cue + 1 + (self._is_light(cue + 1) and not self._starts_subject(cue + 1) and not self._is_pronoun(cue + 1))
        )
        is_last = self._ends_clause(end) or self._is_pronoun(end) or self._starts_subject(end)
        if first is None and is_last and start < cue - 1 and not self._is_light(cue - 1):
            subject = start if self._is_pronoun(start) else self._past_light(start)
            first = min(subject + 1, cue - 1)  # The subject is not denied.
        elif first is None and not self._words.first_halves:
            first = self._verb_before(cue)
        if first is not None:
            self._deny([at for at in range(max(first, 0), cue) if at not in self._math], cue)

    def _own_clause_start(self, cue: int) -> int:
        """Past any earlier clause that runs into it, as in "es ist dunkel die Lampe leuchtet nicht"."""
        start = self._clause_start(cue)
        for at in range(cue - 2, start + 1, -1):
            has_verb = self._is_pronoun(at) and self._is_of_substance(at + 1)
            if has_verb or (at < cue - 2 and self._starts_subject(at)):
                return at
        return start

    def _is_verb_first(self, start: int) -> bool:
        """As after "dann" in "dann leuchtet die Lampe nicht"."""
        has_subject = self._is_pronoun(start + 1) or self._word(start + 1) in self._words.subject_articles
        is_verb = self._is_of_substance(start) and not self._is_small(start)
        is_verb = is_verb and self._word(start) not in self._words.prepositions
        return has_subject and is_verb and self._word(start - 1) in self._words.clause_words

    def _verb_before(self, cue: int) -> int | None:
        """The "schwimmt" of "der Stein schwimmt nicht im Wasser", but not the "warm" of "es ist warm nicht kalt"."""
        at = cue - 1
        while cue - at < 4 and (self._is_light(at) or self._word(at) in self._vocabulary.links):
            at -= 1
        start = self._own_clause_start(cue)
        has_copula = any(self._word(place) in self._words.copulas for place in range(start, at + 1))
        return at if at >= 0 and self._lexemes[at].text.islower() and not has_copula else None

    def _says_not_right(self, cue: int) -> bool:
        """As in "48 is not the answer" and "48 stimmt nicht", but not in "it is not a right angle"."""
        words, at = self._words, cue + 1
        if words.follows_verb and self._word(cue - 1) in words.right:
            return self._ends_clause(at) or self._is_pronoun(at) or self._starts_subject(at)
        if words.follows_verb and self._is_pronoun(cue - 1) and self._word(cue - 2) in words.copulas:
            return self._ends_clause(at)  # As in "48 ist es nicht".
        while at - cue < LONGEST_LINK and self._is_link(at):
            at += 1
        is_last = self._ends_clause(at) or self._word(at) in words.subjects
        is_verb = at == cue + 2 and self._word(cue + 1) in self._vocabulary.answer_words  # "She does not answer."
        return is_last and not is_verb and any(self._word(place) in words.right for place in range(cue + 1, at))

    def _has_nor(self, at: int) -> bool:
        """As in "neither 46 nor 47"."""
        return at in self._math and self._word(self._math[at].stop) in self._words.of_clause
