"""Draws a prompt as students saw it: as safe HTML, with its math, tables and pictures."""

import html
import re
from functools import lru_cache

import nh3

from scoring.engine.markup.drawing import draw
from scoring.engine.markup.tags import PartKind
from scoring.engine.prompts.pictures import PICTURE_ADDRESS
from scoring.engine.prompts.pieces import BLOCKS, Piece, pieces_of, read_piece

INLINE_TAGS = frozenset("b strong i em u ins s strike del sup sub small mark code q span br img".split())  # noqa: SIM905
_MATHML_TAGS = frozenset(
    "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "  # noqa: SIM905
    "mmultiscripts mprescripts none mtable mtr mtd mstyle mpadded mphantom semantics annotation".split()
)
"""Those that every browser draws."""
ATTRIBUTES = {
    "*": {"dir", "lang", "hidden", "style"},
    "img": {"src", "alt", "width", "height"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy"},
    "mfrac": {"linethickness"},
    "mover": {"accent"},
    "mspace": {"width"},
}
# No colours, which may not show on a dark page, and nothing that loads a file or moves over the rest of the page.
_STYLES = {"display", "font-style", "font-weight", "list-style-type", "text-align", "text-decoration", "vertical-align"}
_CLEANER = nh3.Cleaner(
    tags=set(BLOCKS | INLINE_TAGS | _MATHML_TAGS),
    attributes=ATTRIBUTES,
    filter_style_properties=_STYLES,
    url_schemes={"data"},
    attribute_filter=lambda _, name, value: value if name != "src" or PICTURE_ADDRESS.fullmatch(value) else None,
)
_TAG_NAME = re.compile(r"</?([\w:.-]+)")
_FORMULA = re.compile(r"(\\\((?:(?!\\\().)*?\\\)|\\\[(?:(?!\\\[).)*?\\\]|\$\$[^$]+\$\$)", re.DOTALL)
_ALT = re.compile(r' alt="([^"]+)"')


@lru_cache(maxsize=32)
def draw_prompt(text: str, language: str) -> str:
    """Return a prompt, a guide or a model answer as HTML that runs no script and loads no file."""
    pieces = pieces_of(text)
    drawn = []
    for place, piece in enumerate(pieces):
        source = piece.source
        # Line breaks are drawn, so one that only sets a tag on a line of its own would leave an empty line.
        if place and _ends_line(pieces[place - 1]):
            source = source.lstrip()
        if place + 1 < len(pieces) and _ends_line(pieces[place + 1]):
            source = source.rstrip()
        drawn.append(_drawn(piece._replace(source=source), language))
    return _CLEANER.clean("".join(drawn)).strip()


def _ends_line(piece: Piece) -> bool:
    return piece.name in BLOCKS or piece.name == "br"


def _drawn(piece: Piece, language: str) -> str:
    if piece.kind is PartKind.MATHML:
        return _mathml(piece.source, language)
    if piece.kind is PartKind.TEXT:
        return _text(piece.source, language)
    return _picture(piece.source) if piece.name == "img" else piece.source


def _mathml(source: str, language: str) -> str:
    is_drawn_by_browsers = source.startswith("<math") and _MATHML_TAGS.issuperset(_TAG_NAME.findall(source))
    plain = None if is_drawn_by_browsers else read_piece(source, language)
    return draw(plain) if plain else source


def _text(source: str, language: str) -> str:
    words = source.strip()
    if plain := read_piece(words, language):
        before, _, after = source.partition(words) if words else (source, "", "")
        return before + draw(plain) + after
    stretches = [stretch for stretch in _FORMULA.split(source) if stretch]
    if len(stretches) > 1:  # Only the formula that cannot be read is shown as it was typed.
        return "".join(_text(stretch, language) for stretch in stretches)
    return html.escape(html.unescape(source))


def _picture(source: str) -> str:
    """A picture that is not inside the text is never loaded. Its description stands in its place."""
    tag = _CLEANER.clean(source)
    description = found[1] if (found := _ALT.search(tag)) else ""
    if ' src="data:' in tag:
        return tag if description else tag.replace("<img", '<img alt="A picture"', 1)
    return f"<i>[Missing picture{': ' * bool(description)}{html.escape(html.unescape(description))}]</i>"
