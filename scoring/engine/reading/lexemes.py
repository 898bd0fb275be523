"""The smallest pieces of plain text: a word, a number or a symbol."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from scoring.engine.reading.senses import Sense

if TYPE_CHECKING:
    from scoring.engine.reading.scanner import Habit


class Kind:
    """What a lexeme is, as one character, so that a response's kinds make a string that patterns can search."""

    NUMBER: Final = "n"
    NUMBER_WORD: Final = "c"
    FRACTION: Final = "f"
    """A whole fraction in one lexeme, such as ¾."""
    ONE: Final = "1"
    """A word for 1 that is also an article or a pronoun."""
    ORDINAL: Final = "d"
    LETTERS: Final = "v"
    """A variable, or a few letters that may be a product of variables."""
    WORD_LETTER: Final = "a"
    PRONOUN_LETTER: Final = "i"
    SYMBOL: Final = "s"
    DASH: Final = "h"
    JOINER: Final = "j"
    """A word that may begin an operator between two operands."""
    LEADER: Final = "p"
    """A word or sign that may come before an operand: a verb, a function, a currency."""
    FOLLOWER: Final = "u"
    """A word or sign that may belong to the operand before it: a unit, a power, an ordinal's ending."""
    OPEN: Final = "("
    CLOSE: Final = ")"
    BAR: Final = "|"
    COMMA: Final = ","
    ALTERNATIVE: Final = "r"
    WORD: Final = "w"
    EXCLAMATION: Final = "!"
    STOP: Final = "."


STOPS = Kind.STOP + Kind.EXCLAMATION
Phrases = tuple[tuple[tuple[str, ...], Sense], ...]


@dataclass(slots=True, eq=False)
class Lexeme:
    """Made once for each distinct piece of text in a language, and compared by identity."""

    kind: str
    word: str
    """Folded, and corrected if it is a known misspelling. For a number, its canonical form."""
    text: str
    spaced: bool
    """Whether a space stands before it."""
    term: str = ""
    """What phrases compare: a word's stem, a number's digits, a symbol. Empty for punctuation."""
    is_word: bool = False
    is_ordinary: bool = False
    """A word that the vocabulary does not know, and that cannot be math."""
    spelling: str = ""
    """Of a word: like `word`, but with its accents."""
    value: int = 0
    """Of a number word or an ordinal."""
    is_denominator: bool = False
    phrases: Phrases = ()
    """The phrases that begin here, longest first: their other words and their sense."""
    units: tuple[tuple[tuple[str, ...], str], ...] = ()
    in_math: "Lexeme | None" = None
    """What stands for it in math. All ordinary words share one stand-in, so like stretches are read once."""
    width: int = 0
    """The length of its piece of the text, which holds the space before it."""
    may_extend_number: bool = False
    """Whether it can be more of a number that stands before it, or begin that number's unit."""
    habit: "Habit | None" = None
    """The scanner's note of what it usually is, made when it is first met in math."""
