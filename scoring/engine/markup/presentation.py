"""Reads MathML into layout boxes. Presentation elements are read here, and Content elements handed on."""

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup import layout
from scoring.engine.markup.content import CONTENT_ELEMENTS, ContentReader
from scoring.engine.markup.elements import TEXT, Element, parse_elements, place, text_of
from scoring.engine.markup.layout import EMPTY_BOX, Box, Tag
from scoring.engine.markup.styles import USUAL_STYLES, StyleEffect

_LEAVES: dict[str, Tag] = {"mi": "mi", "mn": "mn", "mo": "mo"}
_PAIRS: dict[str, Tag] = {
    "mfrac": "mfrac", "msup": "msup", "msub": "msub", "mroot": "mroot", "mover": "mover", "munder": "msub",
}  # fmt: skip
_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "merror", "mtd", "msrow", "mmultiscripts"})
_LINES = frozenset({"mtable", "mstack", "mlongdiv", "msgroup"})
_UNSEEN = frozenset(
    {"annotation", "annotation-xml", "mphantom", "none", "mprescripts", "maligngroup", "malignmark", "msline", "mglyph"}
)
_INVISIBLE = (layout.INVISIBLE_TIMES, layout.FUNCTION_APPLICATION)


def parse_mathml(source: str) -> Box:
    return _box(parse_elements(source))


def _box(element: Element) -> Box:
    effects = _effects(element)
    if StyleEffect.HIDDEN in effects:
        return layout.row([], *place(element))
    box = _unstyled(element)
    return layout.struck(box, *place(element)) if StyleEffect.STRUCK in effects else box


def _effects(element: Element) -> set[StyleEffect]:
    if element.get("crossout", "none") != "none":
        raise UnscorableError(Flag.UNREADABLE, "digits are crossed out in a column")
    return USUAL_STYLES.effects(element.tag, style=element.get("style", ""), classes=element.get("class", ""))


def _unstyled(element: Element) -> Box:
    name, (start, end) = element.tag, place(element)
    if name in _LEAVES and any(child.tag != TEXT and _effects(child) for child in element):
        return layout.row(_children(element), start, end)
    if name in _LEAVES:
        text = text_of(element).strip(" \t\r\n")
        return Box(_LEAVES[name] if text.strip() else "mtext", start, end, text or " ")
    if name == TEXT:
        return layout.prose(element.text or "", start, end)
    if name in ("mtext", "ms", "s", "del", "strike", "span"):
        return layout.row(_children(element) or [Box("mtext", start, end, " ")], start, end)
    if name == "mspace" and element.get("width", "").startswith(("-", "negative")):
        return layout.row([], start, end)
    if name == "mspace":
        return Box("mtext", start, end, "\n" if element.get("linebreak") == "newline" else " ")
    if name in _UNSEEN:
        return layout.row([], start, end)
    if name in ("semantics", "maction"):
        return layout.row([_box(child) for child in list(element)[:1]], start, end)
    if name == "menclose":
        inner = layout.row(_children(element), start, end)
        return layout.enclosed(element.get("notation", "longdiv"), inner, start, end)
    if name == "mlongdiv" and len(element) > 2:
        divisor, result, dividend = _children(element)[:3]
        division = layout.separated([divisor, dividend], layout.LONG_DIVISION)
        return layout.row(
            [*division, Box("mo", start, end, "="), result] if text_of(element[1]) else division, start, end
        )
    if name == "mfrac" and element.get("linethickness", "").rstrip("pxtem") == "0":
        return layout.call(Box("mi", start, end, "binom"), _exactly(2, element), start, end)
    if name in _ROWS:
        children = _children(element)
        # Content expressions side by side are separate statements, not a product.
        apart = any(child.tag in CONTENT_ELEMENTS for child in element)
        return layout.row(layout.separated(children, "\n") if apart else children, start, end)
    if name in _PAIRS:
        return Box(_PAIRS[name], start, end, children=_exactly(2, element))
    if name in ("msubsup", "munderover"):
        base, below, above = _exactly(3, element)
        return Box("msup", start, end, children=(Box("msub", base.start, below.end, children=(base, below)), above))
    if name == "msqrt":
        return Box("msqrt", start, end, children=(layout.row(_children(element), start, end),))
    if name == "mfenced":
        separator = element.get("separators", ",").strip()[:1]
        parts = layout.separated(_children(element), separator + " " if separator else "")
        return layout.fenced(parts, start, end, element.get("open", "("), element.get("close", ")"))
    if name in _LINES:
        lines = [_cells(line) for line in element]
        return layout.table(lines, start, end)
    if any(_effects(part) or part.tag == "menclose" for part in element.iterdescendants()):
        raise UnscorableError(Flag.UNREADABLE, f"a part of <{name}> is struck out or styled")
    return ContentReader(_box).expression(element).box


def _children(element: Element) -> list[Box]:
    """MathLive writes an empty box as a question mark that is in no element of its own."""
    boxes = [_box(child) for child in element]
    if element.tag in ("mtext", "ms"):
        return boxes
    return [
        Box("mi", box.start, box.end, EMPTY_BOX) if child.tag == TEXT and set(child.text or "") == {"?"} else box
        for child, box in zip(element, boxes, strict=True)
    ]


def _cells(line: Element) -> list[Box]:
    if line.tag not in ("mtr", "mlabeledtr"):
        return [_box(line)]
    cells = _children(line)
    return (
        [layout.struck(cell, cell.start, cell.end) for cell in cells] if StyleEffect.STRUCK in _effects(line) else cells
    )


def _exactly(count: int, element: Element) -> tuple[Box, ...]:
    parts = _children(element)
    if len(parts) > count:  # MathLive lets invisible operators stray into a power.
        parts = [part for part in parts if part.text not in _INVISIBLE]
    elif parts and parts[-1].text == EMPTY_BOX:  # Its question marks side by side are one stretch of text.
        parts += parts[-1:] * (count - len(parts))
    if len(parts) != count:
        raise UnscorableError(Flag.UNREADABLE, f"<{element.tag}> needs {count} parts and has {len(element)}")
    return tuple(parts)
