"""The operands, operators and words that a stretch of lexemes is read as."""

from collections.abc import Sequence
from enum import Enum
from operator import attrgetter

from scoring.engine.reading.expressions import Node
from scoring.engine.reading.lexemes import Kind, Lexeme
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.senses import Infix, Sense

_word = attrgetter("word")
_EDGE = Lexeme(Kind.STOP, "", "", spaced=True)
_LOOKAHEAD = (_EDGE,) * 8


class Role:
    OPERAND, INFIX, PREFIX, POSTFIX, OPEN, CLOSE, LETTERS, BREAK = range(8)
    WORD, FILLER, LINK = range(8, 11)
    """These three may stand between an operand and its operator. A link ("and then") starts a new step."""


class Token:
    __slots__ = (
        "arguments", "first", "infix", "inner", "is_sign", "last", "lexeme", "name", "node", "role", "sense", "verb",
    )  # fmt: skip

    def __init__(self, role: int, lexeme: Lexeme, first: int, last: int, node: Node | None = None) -> None:
        self.role = role
        self.lexeme = lexeme
        """Its first lexeme."""
        self.first = first
        self.last = last
        self.node = node
        """An operand's expression, or the script of a function or a postfix."""
        self.infix: Infix | None = None
        self.sense: Sense | None = None
        self.name = ""
        """Of a prefix or a postfix. A function's ends in "(", after "^" or "_" if it has a script."""
        self.arguments: Sequence[Node] = ()
        """Of an operand that stood in brackets."""
        self.inner: Sequence[Token] = ()
        """The tokens between those brackets."""
        self.is_sign = False
        self.verb: Token | None = None
        """The verb that made this word an operator."""


class Doubt(Enum):
    """A notation that can fairly be read two ways. The second reading is matched too."""

    UNIT_OR_VARIABLE = "the m in 5m"
    FRACTION_OR_DIVISION = "the 120/5 in 3*120/5"
    RATIO_OR_DIVISION = "the colon in 56:7"


class Attempt:
    """One reading of a stretch: the likelier choice at every doubt but the `flipped` one."""

    __slots__ = ("doubts", "flipped", "is_formula", "length", "lexemes", "lexicon")

    def __init__(self, lexemes: Sequence[Lexeme], lexicon: Lexicon, flipped: Doubt | None, *, is_formula: bool) -> None:
        self.length = len(lexemes)
        # Padded, so that looking a little past either end finds a full stop.
        self.lexemes = (*lexemes, *_LOOKAHEAD)
        self.lexicon = lexicon
        self.flipped = flipped
        self.is_formula = is_formula
        """Whether all of it is known to be math, as a rule is."""
        self.doubts: list[Doubt] = []

    def choose(self, doubt: Doubt, likelier: bool) -> bool:
        if doubt not in self.doubts:
            self.doubts.append(doubt)
        return likelier != (doubt is self.flipped)

    def has_words(self, words: tuple[str, ...], at: int) -> bool:
        return self.lexemes[at].word == words[0] and words == tuple(map(_word, self.lexemes[at : at + len(words)]))
