"""What a symbol, word or phrase can mean in math, and how far it reaches across other words."""

from typing import Final, NamedTuple

from scoring.engine.reading.vocabulary import Table, Vocabulary

RELATIONS: Final = frozenset("=≈≠<>≤≥∈∉")
ARITHMETIC: Final = frozenset("+-*/")
FRACTION: Final = "fraction"
OF: Final = "of"
OF_OR_FRACTION: Final = "of or fraction"
JUXTAPOSED: Final = "juxtaposed"
CLOCK: Final = "clock"
"""The colon of a time of day."""
INTO: Final = "into"
"""A division whose order is not known."""


class Infix(NamedTuple):
    """An operator between its operands."""

    symbol: str
    words_before: int = 4
    words_after: int = 0
    """How many ordinary words may follow it. Fillers such as "the" are not counted."""
    is_symbol: bool = False
    is_reversed: bool = False
    is_result: bool = False
    """An equals sign only after a calculation, as "to get" is."""
    is_noun: bool = False
    """Holds its operands together, as "the sum of" does."""
    can_be_sign: bool = False


class Sense:
    """Everything that one phrase may mean. Its neighbours decide."""

    def __init__(self, infix: Infix | None = None, *, function: str | None = None, phrase: str = "") -> None:
        self.infix = infix
        self.prefix: str | None = None
        self.postfix: str | None = None
        self.function = function
        self.frames: dict[str, Infix] = {}
        """As a verb before two operands: the operator for each word that may link them."""
        self.phrase = phrase
        self.may_follow = False
        """Whether, as a verb, it may also come after its operands."""
        self.is_everyday = False
        """Whether it is as often an ordinary word between two numbers, as "take" is."""
        self.tacit: tuple[Infix, ...] = ()
        """The operators that it is if that makes the stated result true."""
        self.possible: Infix | None = None
        """The operator that it is in a second reading, when it stands between two numbers."""


_SYMBOLS: Final = {
    "+": "+➕", "-": "-−–—‐‑‒➖", "*": "*×·⋅∙•∗✕✖⨯", FRACTION: "/⁄∕", "/": "÷➗", "^": "^", "_": "_", ":": ":∶",
    "=": "=", "≈": "≈≃", "≠": "≠", "<": "<", ">": ">", "≤": "≤≦⩽", "≥": "≥≧⩾", "±": "±∓",
    "∈": "∈∊", "∉": "∉", "∪": "∪⋃", "∩": "∩⋂",
}  # fmt: skip
_DIGRAPHS: Final = {
    "<=": "≤",
    "=<": "≤",
    ">=": "≥",
    "!=": "≠",
    "=/=": "≠",
    "==": "=",
    "**": "^",
    "+/-": "±",
    "\\": FRACTION,
}


def _symbol_sense(symbol: str) -> Sense:
    before = 0 if symbol in "^_:±∈∉∪∩" else 7 if symbol in "+*/" else 4
    after = 3 if symbol in ("+", "*", "/") else 2 if symbol in ("-", FRACTION) else 0
    return Sense(Infix(symbol, before, after, is_symbol=True, can_be_sign=symbol in "-±"))


SYMBOL_SENSES: Final = {glyph: _symbol_sense(symbol) for symbol, glyphs in _SYMBOLS.items() for glyph in glyphs} | {
    glyphs: _symbol_sense(symbol) for glyphs, symbol in _DIGRAPHS.items()
}
SYMBOL_SENSES["⟌"] = Sense(Infix("/", 0, is_symbol=True, is_reversed=True))
TIMES: Final = SYMBOL_SENSES["*"]
IMPLICIT_TIMES: Final = Infix(JUXTAPOSED, is_symbol=True)


def word_senses(vocabulary: Vocabulary) -> dict[str, Sense]:
    """Each phrase of the vocabulary that takes part in an operation, with its sense."""
    senses: dict[str, Sense] = {}

    def entries(table: Table) -> list[tuple[str, Sense]]:
        pairs = [(name, phrase) for name, phrases in table.items() for phrase in phrases]
        return [(name, senses.setdefault(phrase, Sense(phrase=phrase))) for name, phrase in pairs]

    for symbol, sense in entries(vocabulary.operators):
        before, after = (0, 0) if symbol == "^" else (7, 2)
        sense.infix = Infix(symbol, before, after, can_be_sign=sense.phrase in vocabulary.signs)
    for symbol, sense in entries(vocabulary.verbs):
        sense.infix = Infix(symbol, words_before=2 if symbol in RELATIONS else 4)
    for symbol, sense in entries(vocabulary.adjacent):
        sense.infix = Infix(symbol, words_before=0)
    for symbol, sense in entries(vocabulary.results):
        sense.infix = Infix(symbol, is_result=True)
    for symbol, sense in entries(vocabulary.reversed):
        sense.infix = Infix(symbol, words_before=2, is_reversed=True)
    for symbol, sense in entries(vocabulary.tacit):
        orders = (False, True) if symbol == "/" else (False,)
        sense.tacit += tuple(Infix(symbol, words_before=0, is_reversed=order) for order in orders)
    for symbol, sense in entries(vocabulary.possible):
        sense.possible = Infix(symbol, words_before=0)
    for factor, sense in entries(vocabulary.multiples):
        sense.postfix = factor
    for name, sense in entries(vocabulary.before):
        sense.prefix = name
    for name, sense in entries(vocabulary.after):
        sense.postfix = name
    for name, sense in entries(vocabulary.functions):
        sense.function = name
    for _, sense in entries({"everyday": sorted(vocabulary.everyday_operators)}):
        sense.is_everyday = True
    entries({"idioms": sorted(vocabulary.idioms)})  # With no sense, they keep their words from being operators.
    for frame in vocabulary.frames:
        entries({"links": frame.links})
        operator = Infix(frame.operator, words_after=1, is_reversed=frame.reversed, is_noun=frame.noun)
        for _, sense in entries({"verbs": frame.verbs}):
            sense.frames |= dict.fromkeys(frame.links, operator)
            sense.may_follow |= frame.may_follow or vocabulary.verbs_may_follow
    return senses
