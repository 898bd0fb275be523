"""The layout of a formula: a small subset of Presentation MathML whose boxes know their place in the source."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

Tag = Literal[
    "mi", "mn", "mo", "mtext", "mrow", "mfrac", "msup", "msub", "msqrt", "mroot", "mover", "mtable", "mtr", "mtd"
]

FUNCTION_APPLICATION = "\u2061"
INVISIBLE_TIMES = "\u2062"
INVISIBLE_PLUS = "\u2064"
SURE_POINT = "\uff0e"
LONG_DIVISION = "⟌"

_WORDS_AND_SPACES = re.compile(r"\w+|\s+|.")


class Box(NamedTuple):
    """A leaf has text; any other box has children. `start` and `end` count from the start of the formula."""

    tag: Tag
    start: int
    end: int
    text: str = ""
    children: tuple["Box", ...] = ()


def row(children: Sequence[Box], start: int, end: int) -> Box:
    return Box("mrow", start, end, children=tuple(children))


def prose(text: str, start: int, end: int) -> Box:
    """Text inside a formula, cut into words where it stands verbatim so that each can be marked alone."""
    if len(text) != end - start:
        return Box("mtext", start, end, text)
    words = _WORDS_AND_SPACES.finditer(text)
    return row([Box("mtext", start + word.start(), start + word.end(), word[0]) for word in words], start, end)


def fenced(inner: Sequence[Box], start: int, end: int, opening: str = "(", closing: str = ")") -> Box:
    return row([Box("mo", start, end, opening), *inner, Box("mo", start, end, closing)], start, end)


def separated(boxes: Sequence[Box], separator: str) -> list[Box]:
    """The boxes with an operator between them, which spans its two neighbours."""
    result = list(boxes[:1])
    for box in boxes[1:]:
        result += [Box("mo", min(result[-1].start, box.start), max(result[-1].end, box.end), separator), box]
    return result


def call(name: Box, arguments: Sequence[Box], start: int, end: int) -> Box:
    application = Box("mo", start, end, FUNCTION_APPLICATION)
    return row([name, application, fenced(separated(arguments, ", "), start, end)], start, end)


def table(rows: Sequence[Sequence[Box]], start: int, end: int) -> Box:
    lines = [
        Box("mtr", start, end, children=tuple(Box("mtd", cell.start, cell.end, children=(cell,)) for cell in cells))
        for cells in rows
    ]
    return Box("mtable", start, end, children=tuple(lines))
