"""The operands, operators and words that a stretch of lexemes is read as."""

from collections.abc import Sequence
from enum import Enum
from typing import Final

from scoring.engine.reading.expressions import Node
from scoring.engine.reading.lexemes import Kind, Lexeme
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.senses import Infix, Sense

_EDGE = Lexeme(Kind.STOP, "", "", spaced=True)
_LOOKAHEAD = (_EDGE,) * 8


class Role:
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
        self.lexemes = tuple(lexemes) + _LOOKAHEAD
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
        for word in words:
            if self.lexemes[at].word != word:
                return False
            at += 1
        return True
