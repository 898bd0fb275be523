"""One attempt at reading a stretch. An ambiguous notation leads to a second attempt."""

from collections.abc import Sequence
from enum import Enum
from typing import Final

from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.tokens import Lexeme, LexemeKind

_EDGE: Final = Lexeme(LexemeKind.STOP, "", "", spaced=True)
_LOOKAHEAD: Final = (_EDGE,) * 8


class Ambiguity(Enum):
    """A notation that can fairly be read two ways. The second reading is matched too, unless it is in `DOUBTS`."""

    UNIT_OR_VARIABLE = "the m in 5m"
    FRACTION_OR_DIVISION = "the 120/5 in 3*120/5"
    RATIO_OR_DIVISION = "the colon in 56:7"
    WORD_OR_OPERATOR = "the to in 3 to 5"
    LIST_OR_NOT = "the and in 4 and 9"
    POINT_OR_NUMBER = "(2,150)"
    ONE_NUMBER_OR_TWO = "12 500"
    FRACTION_OR_MULTIPLE = "3 eights"
    FACTOR_OR_DIVISOR = "the x in 1/2x"
    FACTOR_OR_EXPONENT = "the x in e^2x"
    RECURRING_DIGITS = "0.27 recurring"
    INTO_PARTS = "divide 3 into 12, as 3/12"
    INTO_DIVIDEND = "divide 3 into 12, as 12/3"


DOUBTS: Final = (
    Ambiguity.POINT_OR_NUMBER,
    Ambiguity.ONE_NUMBER_OR_TWO,
    Ambiguity.FRACTION_OR_MULTIPLE,
    Ambiguity.FACTOR_OR_DIVISOR,
    Ambiguity.FACTOR_OR_EXPONENT,
    Ambiguity.RECURRING_DIGITS,
    Ambiguity.INTO_PARTS,
    Ambiguity.INTO_DIVIDEND,
)
"""Their two readings are different answers. So only the likelier is matched, and the other is left to a person."""


class Attempt:
    """One reading of a stretch: the likelier choice at every ambiguity but the `flipped` one."""

    __slots__ = ("_has_algebra", "ambiguities", "flipped", "is_formula", "length", "lexemes", "lexicon")

    def __init__(
        self, lexemes: Sequence[Lexeme], lexicon: Lexicon, flipped: Ambiguity | None, *, is_formula: bool
    ) -> None:
        self.length = len(lexemes)
        # Padded, so that looking a little past either end finds a full stop.
        self.lexemes = tuple(lexemes) + _LOOKAHEAD
        self.lexicon = lexicon
        self.flipped = flipped
        self.is_formula = is_formula
        """Whether all of it is known to be math, as a rule is."""
        self.ambiguities: list[Ambiguity] = []
        self._has_algebra: bool | None = None

    def has_algebra(self) -> bool:
        """Whether a letter after a number is likely to be a variable."""
        if self._has_algebra is None:
            words = {lexeme.word for lexeme in self.lexemes}
            self._has_algebra = self.is_formula or (not words.isdisjoint("+-=") and words.isdisjoint("$£€"))
        return self._has_algebra

    def choose(self, ambiguity: Ambiguity, likelier: bool) -> bool:
        if ambiguity not in self.ambiguities:
            self.ambiguities.append(ambiguity)
        return likelier != (ambiguity is self.flipped)

    def has_words(self, words: tuple[str, ...], at: int) -> bool:
        for word in words:
            if self.lexemes[at].word != word:
                return False
            at += 1
        return True
