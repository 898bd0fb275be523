"""Reads MathML into layout boxes. Presentation elements are read here, and Content elements handed on."""

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup import layout
from scoring.engine.markup.content import CONTENT_ELEMENTS, ContentReader
from scoring.engine.markup.elements import TEXT, Element, parse_elements, place, text_of
from scoring.engine.markup.layout import Box, Tag

_LEAVES: dict[str, Tag] = {"mi": "mi", "mn": "mn", "mo": "mo"}
_PAIRS: dict[str, Tag] = {
    "mfrac": "mfrac", "msup": "msup", "msub": "msub", "mroot": "mroot", "mover": "mover", "munder": "msub",
}  # fmt: skip
_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "menclose", "merror", "mtd", "msrow", "mmultiscripts"})
_LINES = frozenset({"mtable", "mstack", "mlongdiv", "msgroup"})
_UNSEEN = frozenset(
    {"annotation", "annotation-xml", "mphantom", "none", "mprescripts", "maligngroup", "malignmark", "msline", "mglyph"}
)


def parse_mathml(source: str) -> Box:
    return _box(parse_elements(source))


def _box(element: Element) -> Box:
    name, (start, end) = element.tag, place(element)
    if name in _LEAVES:
        text = text_of(element).strip(" \t\r\n")
        return Box(_LEAVES[name] if text.strip() else "mtext", start, end, text or " ")
    if name == TEXT:
        return layout.prose(element.text or "", start, end)
    if name in ("mtext", "ms"):
        return layout.row(_children(element) or [Box("mtext", start, end, " ")], start, end)
    if name == "mspace":
        return Box("mtext", start, end, "\n" if element.get("linebreak") == "newline" else " ")
    if name in _UNSEEN:
        return layout.row([], start, end)
    if name in ("semantics", "maction"):
        return layout.row([_box(child) for child in list(element)[:1]], start, end)
    if name == "menclose" and element.get("notation", "longdiv") == "longdiv":
        return layout.row([Box("mo", start, end, layout.LONG_DIVISION), *_children(element)], start, end)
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
        inner = layout.separated(_children(element), separator + " " if separator else "")
        return layout.fenced(inner, start, end, element.get("open", "("), element.get("close", ")"))
    if name in _LINES:
        lines = [_children(line) if line.tag in ("mtr", "mlabeledtr") else [_box(line)] for line in element]
        return layout.table(lines, start, end)
    return ContentReader(_box).expression(element).box


def _children(element: Element) -> list[Box]:
    return [_box(child) for child in element]


def _exactly(count: int, element: Element) -> tuple[Box, ...]:
    if len(element) != count:
        raise UnscorableError(Flag.UNREADABLE, f"<{element.tag}> needs {count} parts and has {len(element)}")
    return tuple(_children(element))
