"""The layout of a formula: a small subset of Presentation MathML whose boxes know their place in the source."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scoring.engine.flags import Flag, UnscorableError

Tag = Literal[
    "mi", "mn", "mo", "mtext", "mrow", "mfrac", "msup", "msub", "msqrt", "mroot", "mover", "mtable", "mtr", "mtd",
    "menclose",
]  # fmt: skip
"""An "menclose" is always struck-out work."""

FUNCTION_APPLICATION = "\u2061"
INVISIBLE_TIMES = "\u2062"
INVISIBLE_PLUS = "\u2064"
SURE_POINT = "\uff0e"
LONG_DIVISION = "⟌"

EMPTY_BOX = "□"
DIFFERENTIAL = "ⅆ"
OVERLINE = "\u0305"
STROKES = "\u0335\u0336\u0337\u0338\u20d2\u20d3\u20e0\u20e5\u20e6\u20eb"
"""The combining marks that run through a character."""

_WORDS_AND_SPACES = re.compile(rf"(?:\w+|\s+|.)[{STROKES}]*")
_TAKE_OPERANDS = re.compile(r"(?:arc)?(?:sin|cos|tan|sec|csc|cot)h?|log|ln|lg|lim|[∫∑∏]")
_STRIKING_NOTATION = re.compile(r"strike|diagonalarrow|(?:north|south)(?:east|west)\w*arrow")
_FRAMES = frozenset({"box", "roundedbox", "roundexbox", "circle", "left", "right", "top", "bottom"})
"""MathLive spells one of them "roundexbox"."""


class Box(NamedTuple):
    """A leaf has text; any other box has children. `start` and `end` count from the start of the formula."""

    tag: Tag
    start: int
    end: int
    text: str = ""
    children: tuple["Box", ...] = ()


def row(children: Sequence[Box], start: int, end: int) -> Box:
    return Box("mrow", start, end, children=tuple(children))


def flattened(boxes: Sequence[Box]) -> Iterator[Box]:
    """The boxes, with each row replaced by what it holds."""
    for box in boxes:
        if box.tag == "mrow":
            yield from flattened(box.children)
        elif box.text or box.children:
            yield box


def depth_of(box: Box) -> int:
    """How many fractions, roots, scripts and the like lie one inside another."""
    deepest = 0
    waiting = [(box, 0)]
    while waiting:
        box, depth = waiting.pop()
        deepest = max(deepest, depth)
        waiting += [(child, depth + (box.tag != "mrow")) for child in box.children]
    return deepest


def has_struck_part(box: Box) -> bool:
    waiting = [box]
    for part in waiting:
        waiting += part.children
    return any(part.tag == "menclose" or not set(part.text).isdisjoint(STROKES) for part in waiting)


def is_blank(box: Box) -> bool:
    return not any(part.children or part.text.strip() for part in flattened([box]))


def takes_operand(box: Box) -> bool:
    """Whether what follows is an operand, as after log₂ or ∫, and not a factor."""
    while box.tag in ("msub", "msup", "mrow") and box.children:
        box = box.children[-1 if box.tag == "mrow" else 0]
    return bool(_TAKE_OPERANDS.fullmatch(box.text))


def or_empty_box(box: Box) -> Box:
    return Box("mi", box.start, box.end, EMPTY_BOX) if is_blank(box) else box


def with_empty_boxes(box: Box) -> tuple[Box, ...]:
    """Its children, with a visible box for each part of a fraction, root or script that was left empty."""
    if box.tag in ("mfrac", "msqrt", "mroot"):
        return tuple(map(or_empty_box, box.children))
    if box.tag in ("msup", "msub"):
        return box.children[0], or_empty_box(box.children[1])
    return box.children


def struck(box: Box, start: int, end: int) -> Box:
    return Box("menclose", start, end, children=(box,))


def accented(base: Box, accent: str, start: int, end: int) -> Box:
    return Box("mover", start, end, children=(or_empty_box(base), Box("mo", start, end, accent)))


def enclosed(notation: str, box: Box, start: int, end: int) -> Box:
    """The meaning of MathML's <menclose>, and of LaTeX's \\enclose."""
    names = set(notation.lower().replace(",", " ").split())
    if any(map(_STRIKING_NOTATION.search, names)):
        return struck(box, start, end)
    if "longdiv" in names:
        return row([Box("mo", start, end, LONG_DIVISION), box], start, end)
    if "radical" in names:
        return Box("msqrt", start, end, children=(box,))
    if names == {"top"}:
        return accented(box, "¯", start, end)
    if names <= _FRAMES:
        return or_empty_box(box)
    raise UnscorableError(Flag.UNREADABLE, f"the notation {notation[:40]} is not understood")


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
