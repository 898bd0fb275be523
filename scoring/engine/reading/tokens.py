"""Lexemes, which are the words, numbers and symbols of a text, and the tokens that they are read as."""

from collections.abc import Sequence
from typing import Final

from scoring.engine.reading.expressions import Node
from scoring.engine.reading.senses import Infix, Sense


class LexemeKind:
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


STOPS: Final = LexemeKind.STOP + LexemeKind.EXCLAMATION
Phrases = tuple[tuple[tuple[str, ...], Sense], ...]


class Lexeme:
    """Made once for each distinct piece of text in a language, and compared by identity."""

    __slots__ = (
        "habit", "in_math", "is_denominator", "is_ordinary", "is_word", "kind", "may_extend_number", "phrases",
        "spaced", "spelling", "term", "text", "units", "value", "width", "word",
    )  # fmt: skip

    def __init__(
        self, kind: str, word: str, text: str, spaced: bool, term: str = "", *, is_word: bool = False,
        is_ordinary: bool = False, spelling: str = "", phrases: Phrases = (), in_math: "Lexeme | None" = None,
        width: int = 0,
    ) -> None:  # fmt: skip
        self.kind = kind
        self.word = word
        """Folded, and corrected if it is a known misspelling. For a number, its canonical form."""
        self.text = text
        self.spaced = spaced
        """Whether a space stands before it."""
        self.term = term
        """What phrases compare: a word's stem, a number's digits, a symbol. Empty for punctuation."""
        self.is_word = is_word
        self.is_ordinary = is_ordinary
        """A word that the vocabulary does not know, and that cannot be math."""
        self.spelling = spelling
        """Of a word: like `word`, but with its accents."""
        self.value = 0
        """Of a number word or an ordinal."""
        self.is_denominator = False
        self.phrases = phrases
        """The phrases that begin here, longest first: their other words and their sense."""
        self.units: tuple[tuple[tuple[str, ...], str], ...] = ()
        self.in_math = in_math
        """What stands for it in math. All ordinary words share one stand-in, so like stretches are read once."""
        self.width = width
        """The length of its piece of the text, which holds the space before it."""
        self.may_extend_number = False
        """Whether it can be more of a number that stands before it, or begin that number's unit."""
        self.habit: Habit | None = None
        """The scanner's note of what it usually is, made when it is first met in math."""

    def __repr__(self) -> str:
        return f"Lexeme({self.kind!r}, {self.text!r})"


class TokenRole:
    OPERAND: Final = 0
    INFIX: Final = 1
    PREFIX: Final = 2
    POSTFIX: Final = 3
    OPEN: Final = 4
    CLOSE: Final = 5
    LETTERS: Final = 6
    BREAK: Final = 7
    # These three may stand between an operand and its operator. A link ("and then") starts a new step.
    WORD: Final = 8
    FILLER: Final = 9
    LINK: Final = 10


class Token:
    __slots__ = (
        "arguments", "first", "infix", "inner", "is_sign", "last", "lexeme", "name", "node", "role", "sense", "verb",
    )  # fmt: skip

    def __init__(
        self, role: int, lexeme: Lexeme, first: int, last: int, node: Node | None = None, sense: Sense | None = None
    ) -> None:
        self.role = role
        self.lexeme = lexeme
        """Its first lexeme."""
        self.first = first
        self.last = last
        self.node = node
        """An operand's expression, or the script of a function or a postfix."""
        self.infix: Infix | None = sense.infix if sense else None
        self.sense = sense
        self.name = ""
        """Of a prefix or a postfix. A function's ends in "(", after "^" or "_" if it has a script."""
        self.arguments: Sequence[Node] = ()
        """Of an operand that stood in brackets."""
        self.inner: Sequence[Token] = ()
        """The tokens between those brackets."""
        self.is_sign = False
        self.verb: Token | None = None
        """The verb that made this word an operator."""

    def count_from(self, origin: int) -> None:
        """Makes the lexeme at `origin` number 0."""
        self.first -= origin
        self.last -= origin
        if self.node:
            self.node.count_from(origin)
        if verb := self.verb:  # Other tokens may share it.
            self.verb = Token(verb.role, verb.lexeme, verb.first - origin, verb.last - origin)


def has_role(tokens: list[Token], role: int) -> bool:
    for token in tokens:  # noqa: SIM110 (a generator costs several times as much)
        if token.role == role:
            return True
    return False


class Habit:
    """What a lexeme is on its own. Most are the same wherever they stand, which saves working it out each time."""

    def __init__(
        self, is_steady: bool, role: int = TokenRole.WORD, sense: Sense | None = None,
        unless_before: frozenset[str] = frozenset(), token: Token | None = None,
    ) -> None:  # fmt: skip
        self.is_steady = is_steady
        """If not, its neighbours always decide."""
        self.role = role
        self.sense = sense
        self.unless_before = unless_before
        """The words with which it may make a phrase."""
        self.token = token
        """Of a mere word. Nothing changes it or asks its place, so one token serves for all."""
