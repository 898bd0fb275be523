"""Reads rich text as HTML, to find what a person sees in it.

lxml reports no offsets. So it is given the response's tags with a number in place of each stretch of text, and its
tree says how each numbered stretch looks.
"""

import html
import re
from html.entities import html5
from itertools import pairwise
from typing import NamedTuple

from lxml import etree

from scoring.engine.flags import Flag, UnscorableError, check_nesting
from scoring.engine.markup.elements import NOT_XML, Element
from scoring.engine.markup.layout import OVERLINE
from scoring.engine.markup.seen import END, LOWERED, RAISED, STRUCK, SeenText, SeenWriter, verbatim
from scoring.engine.markup.styles import StyleEffect, StyleSheet
from scoring.engine.markup.tags import Part, PartKind, cut_at_tags

_CELLS = frozenset({"td", "th"})
_BLOCKS = frozenset(
    "p div li ul ol dl dt dd tr table h1 h2 h3 h4 h5 h6 blockquote pre center caption section article header footer "  # noqa: SIM905
    "figure figcaption address aside main".split()
)
_BREAKS = _BLOCKS | {"br", "hr"}
_PICTURES = frozenset({"img", "svg", "canvas", "object", "embed", "iframe", "video", "audio", "v:imagedata"})
# A browser keeps these open until their own closing tags, whatever else closes first. lxml does not.
_LASTING_STRIKES = frozenset({"s", "strike"})
_NUMBER = "mpt-part"
_STORED_MATHML = re.compile(r"""\sdata-mathml\s*=\s*(["'])(.*?)\1""", re.DOTALL | re.IGNORECASE)
_STORED_LATEX = re.compile(r"""\sdata-(?:latex|equation-content)\s*=\s*(["'])(.*?)\1""", re.DOTALL | re.IGNORECASE)
_QUILL_LATEX = re.compile(r"""\sdata-value\s*=\s*(["'])(.*?)\1""", re.DOTALL | re.IGNORECASE)
_SPECIAL = re.compile(r"&(?:(?P<name>[A-Za-z][A-Za-z0-9]{1,31};)|#\d{1,7};|#[xX][0-9A-Fa-f]{1,6};|nbsp)|\r?\n")


class Look(NamedTuple):
    """How the text at some place is shown. `openers` are the parts that it lies in, from the outermost."""

    openers: str = ""
    is_hidden: bool = False
    is_overlined: bool = False
    wraps_lines: bool = False


def read_rich_text(response: str) -> SeenText:
    """The response without its tags, comments and hidden text, and with its entities decoded."""
    seen = _read_once(verbatim(response))
    is_escaped = "&lt;/" in response and "</" not in response  # As some exports store all their HTML.
    return _read_once(seen) if is_escaped else seen


def _read_once(source: SeenText) -> SeenText:
    parts = list(cut_at_tags(source.text))
    looks = _looks(source.text, parts) if any(part.name for part in parts) else {}
    writer = _RichTextWriter(source)
    for number, part in enumerate(parts):
        writer.write(part, looks.get(number, Look()))
    return writer.finished()


def _looks(response: str, parts: list[Part]) -> dict[int, Look]:
    """By the part's number. A tag has the look of the place where it stands."""
    outline = "".join(_in_outline(number, part) for number, part in enumerate(parts))
    page = etree.HTML(f"<html><body>{NOT_XML.sub(' ', outline)}", etree.HTMLParser(no_network=True))
    styles = StyleSheet(response[text.start : text.end] for tag, text in pairwise(parts) if _opens_style(tag))
    looks: dict[int, Look] = {}

    def note(numbers: str | None, look: Look) -> None:
        looks.update(dict.fromkeys(map(int, (numbers or "").split()), look))

    def walk(element: Element, outside: Look, depth: int) -> None:
        check_nesting(depth)
        look = outside
        if number := element.get(_NUMBER):
            part = parts[int(number)]
            look = _look_inside(element, part, outside, styles)
            note(number, look)
            if _stored_formula(part):  # What the element holds is only a drawing of it.
                look = look._replace(is_hidden=True)
        note(element.text, look)
        for child in element:
            walk(child, look, depth + 1)
            note(child.tail, look)

    walk(page, Look(), 0)
    if any(number not in looks for number, part in enumerate(parts) if not part.name):
        raise UnscorableError(Flag.UNREADABLE, "the HTML's tags do not pair up")
    return looks


def _opens_style(part: Part) -> bool:
    return part.name == "style" and part.kind is PartKind.OPENING


def _in_outline(number: int, part: Part) -> str:
    if not part.name:
        return f" {number} "
    # Under their own names, lxml would end <b> or <del> at the next <p>, which no browser does.
    name = part.name if part.name in _BLOCKS or part.name in _CELLS else "x-" + part.name.replace(":", "-")
    opening = f'<{name} {_NUMBER}="{number}"{part.attributes} >'
    closing = f"</{name}>"
    if part.kind is PartKind.CLOSING:
        return f" {number} {closing}"
    return opening + closing if part.kind is PartKind.EMPTY else opening


def _look_inside(element: Element, part: Part, outside: Look, styles: StyleSheet) -> Look:
    """The look of an element's text, given that of the text around it."""
    if part.name in _LASTING_STRIKES:
        return outside
    style = element.get("style", "")
    effects = styles.effects(part.name, style=style, classes=element.get("class", ""), identifier=element.get("id", ""))
    openers = outside.openers + (
        RAISED if StyleEffect.RAISED in effects else LOWERED if StyleEffect.LOWERED in effects else ""
    )
    if StyleEffect.STRUCK in effects and STRUCK not in openers:
        openers = outside.openers + STRUCK + openers[len(outside.openers) :]
    is_hidden = (StyleEffect.HIDDEN in effects or element.get("hidden") is not None) and not _holds_latex(part)
    keeps_lines = part.name == "pre" or "white-space" in style
    return Look(
        openers,
        outside.is_hidden or is_hidden,
        outside.is_overlined or StyleEffect.OVERLINED in effects,
        (outside.wraps_lines or part.name == "p") and not keeps_lines,
    )


def _holds_latex(part: Part) -> bool:
    return part.name == "math-field" or (part.name == "script" and "math/tex" in part.attributes)


def _stored_formula(part: Part) -> re.Match[str] | None:
    """MathType, Canvas, Quill and others keep a formula in an attribute."""
    quill = _QUILL_LATEX.search(part.attributes) if "ql-formula" in part.attributes else None
    return _STORED_MATHML.search(part.attributes) or _STORED_LATEX.search(part.attributes) or quill


class _RichTextWriter:
    def __init__(self, source: SeenText) -> None:
        self.response = source.text
        self.seen = SeenWriter(source)
        self.openers = ""
        self.strikes: list[int] = []
        """For each <s> that is open, how many parts it lies in."""
        self.in_latex = False

    def write(self, part: Part, look: Look) -> None:
        if part.name in _LASTING_STRIKES:
            if part.kind is PartKind.OPENING:
                self.strikes.append(len(look.openers))
            elif part.kind is PartKind.CLOSING:
                del self.strikes[-1:]
            return
        if look.is_hidden:
            return
        if self.strikes and STRUCK not in look.openers:
            depth = self.strikes[0]
            look = look._replace(openers=look.openers[:depth] + STRUCK + look.openers[depth:])
        if part.name:
            self.tag(part, look)
            return
        self.move_into(look.openers, part.start)
        if part.kind is PartKind.MATHML:
            self.seen.copy(part.start, part.end)
        else:
            self.text(part.start, part.end, look)

    def tag(self, part: Part, look: Look) -> None:
        if formula := _stored_formula(part):
            offset = part.start + len("<") + len(part.name)
            start, end = offset + formula.start(2), offset + formula.end(2)
            opening, closing = ("", "") if formula.re is _STORED_MATHML else ("\\(", "\\)")
            self.move_into(look.openers, start)
            self.seen.put(opening, start, start)
            self.text(start, end, Look())
            self.seen.put(closing, end, end)
        elif part.name in _PICTURES and STRUCK not in look.openers:
            raise UnscorableError(Flag.UNREADABLE, "it holds a picture")
        elif part.name in _BREAKS or part.name in _CELLS:
            self.move_into("", part.start)
            self.seen.put("\n" if part.name in _BREAKS else " ", part.start, part.end)
        elif part.kind is PartKind.OPENING and _holds_latex(part):
            self.move_into(look.openers, part.start)
            self.seen.put("\\(", part.start, part.end)
            self.in_latex = True
        elif self.in_latex and part.name in ("math-field", "script"):
            self.seen.put("\\)", part.start, part.end)
            self.in_latex = False

    def move_into(self, openers: str, place: int) -> None:
        """Ends and opens parts only where the look changes, so that <sup>1</sup><sup>2</sup> is one power."""
        shared = len(self.openers)
        while not openers.startswith(self.openers[:shared]):
            shared -= 1
        self.seen.put(END * (len(self.openers) - shared) + openers[shared:], place, place)
        self.openers = openers

    def text(self, start: int, end: int, look: Look) -> None:
        for special in _SPECIAL.finditer(self.response, start, end):
            is_unknown = special["name"] and special["name"] not in html5
            if is_unknown or (special[0].isspace() and not look.wraps_lines):
                continue
            self.characters(start, special.start(), look)
            self.seen.put(" " if special[0].isspace() else html.unescape(special[0]), *special.span())
            start = special.end()
        self.characters(start, end, look)

    def characters(self, start: int, end: int, look: Look) -> None:
        if not look.is_overlined:
            self.seen.copy(start, end)
            return
        for place in range(start, end):
            character = self.response[place]
            self.seen.put(character + OVERLINE * character.isdigit(), place, place + 1)

    def finished(self) -> SeenText:
        self.move_into("", len(self.response))
        return self.seen.finished()
