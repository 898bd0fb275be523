"""Finds glosses: a few words in brackets that may restate the term before them, as in "a law (a bill) is passed"."""

from collections.abc import Mapping
from typing import Final

from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.clauses import Clauses

_LONGEST: Final = 7


class Glosses(Clauses):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._nodes = {start + statement.node.first: statement.node for start, statement in reading.statements()}
        self._places: list[range] = []
        for start in [at for at in range(1, len(self._lexemes)) if self._word(at) == "("]:
            inside = range(start + 1, start + _LONGEST + 2)
            end = next((at for at in inside if self._word(at) in ("(", ")") or self._makes_claim(at)), start)
            is_math = self._math.get(start) == range(start, end + 1) and start - 1 in self._math
            is_number = is_math and (end == start + 2 or self._repeats_value(start))
            is_wording = not (start in self._math or self._is_label(start) or self._ends_clause(start - 1))
            if self._word(end) == ")" and (is_number or is_wording):
                self._places.append(range(start, end + 1))

    def interrupting(self) -> list[range]:
        """Those in the middle of a clause, and those that have the value of the math before them."""
        return [gloss for gloss in self._places if self._goes_on(gloss.stop) or self._repeats_value(gloss.start)]

    def is_denied_by(self, gloss: range, cue: int) -> bool:
        """Whether the word that denies the term before it surely denies it too.

        It may give a reason in "not connected (a gap) to the battery" and "does not touch it (a gap) in the picture".
        """
        words, after = self._words, self._word(gloss.stop)
        is_after_verb = gloss.start == cue + 2 and self._lexemes[cue + 1].is_ordinary
        ends_phrase = after in words.places or after in words.infinitive_marks
        may_be_reason = ends_phrase or (is_after_verb and after not in self._vocabulary.or_words)
        is_in_doubt = may_be_reason and cue < gloss.start and self._word(cue) in words.of_clause
        return not (is_in_doubt or self._begins_exception(gloss.start + 1))

    def in_doubt(self, denials: Mapping[int, int]) -> list[range]:
        """Those that follow a denial, and may or may not be part of it."""
        return [
            gloss
            for gloss in self._places
            if gloss.start - 1 in denials
            or gloss.start - 2 in denials
            or self._word(gloss.start - 1) in self._words.of_clause
            if not (gloss.start in denials or self._begins_exception(gloss.start + 1))
        ]

    def _goes_on(self, at: int) -> bool:
        is_new_clause = self._ends_clause(at) or self._is_pronoun(at) or self._is_article(at)
        word = self._word(at)
        return not is_new_clause or word in self._vocabulary.or_words or word in self._words.complements

    def _repeats_value(self, bracket: int) -> bool:
        if bracket not in self._nodes or bracket - 1 not in self._math:
            return False
        value = value_of(self._nodes[bracket])
        return value is not None and value == value_of(self._nodes[self._math[bracket - 1].start])

    def _makes_claim(self, at: int) -> bool:
        """As "is", "only" and "because" do of the words in their brackets. The "as" of "such as" does not."""
        words, word = self._words, self._word(at)
        if word in words.clause_words:
            return not self._is_light(at) or self._word(at - 1) == "("
        return word in words.subjects or word in words.copulas or word in words.harmless or word == "="
