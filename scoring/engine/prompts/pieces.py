"""Cuts a prompt into its HTML tags and the stretches between them, which are read as a response is."""

import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from scoring.engine.flags import MAX_CHARACTERS, UnscorableError
from scoring.engine.markup.plain import PlainText
from scoring.engine.markup.tags import Part, PartKind, cut_at_tags
from scoring.engine.prompts.pictures import picture_address
from scoring.engine.reading.lexicon import lexicon_for

BLOCKS = frozenset(
    "p div ul ol li dl dt dd table caption colgroup col thead tbody tfoot tr td th h1 h2 h3 h4 h5 h6 "  # noqa: SIM905
    "blockquote pre figure figcaption center section hr".split()
)
_SVG_EDGE = re.compile(r"<svg[\s>]|</svg\s*>", re.IGNORECASE)
_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_STORES_FORMULA = re.compile(r"ql-formula|math/tex|\sdata-(?:mathml|latex|equation-content)\s*=", re.IGNORECASE)
_UNSHOWN = frozenset({"script", "style", "template", "title"})


class Piece(NamedTuple):
    """Text, MathML, or one tag. An element that stores a formula counts as text, since the reader knows it."""

    kind: PartKind
    source: str
    name: str = ""


def pieces_of(text: str) -> list[Piece]:
    """Return the pieces in order. A text whose markup is broken is one piece of escaped text."""
    with_pictures = _with_svg_as_pictures(text)
    try:
        pieces = list(_pieces(with_pictures))
    except UnscorableError:
        return [Piece(PartKind.TEXT, escape(text, quote=False))]
    return [_with_quoted_tags(piece) for piece in pieces] if any(piece.name for piece in pieces) else pieces


def _with_quoted_tags(piece: Piece) -> Piece:
    """Among real tags, an escaped one is text that students saw. Read alone, it would pass for escaped HTML."""
    is_text = piece.kind is PartKind.TEXT and not piece.name
    return piece._replace(source=piece.source.replace("&lt;/", "&#60;/")) if is_text else piece


def read_piece(source: str, language: str) -> PlainText | None:
    """Read text or MathML as a response is read. It is None if that cannot be done."""
    if len(source) > MAX_CHARACTERS:
        return None
    try:
        return PlainText(source, lexicon_for(language).spells_word)
    except UnscorableError:
        return None


def _pieces(text: str) -> Iterator[Piece]:
    parts = cut_at_tags(text)
    for part in parts:
        if part.name == "math-field" or _STORES_FORMULA.search(part.attributes):
            end = _end_of_element(part, parts)
            opening = text[part.start : end if part.name in ("script", "math-field") else part.end]
            yield Piece(PartKind.TEXT, opening, part.name)
        elif part.name in _UNSHOWN:
            _end_of_element(part, parts)
        else:
            yield Piece(part.kind, text[part.start : part.end], part.name)


def _end_of_element(first: Part, parts: Iterator[Part]) -> int:
    """Takes the rest of the element from `parts`."""
    last = first
    depth = int(first.kind is PartKind.OPENING)
    while depth and (part := next(parts, None)):
        last = part
        if part.name == first.name:
            depth += (part.kind is PartKind.OPENING) - (part.kind is PartKind.CLOSING)
    return last.end


def _with_svg_as_pictures(text: str) -> str:
    """Inside an <img>, a browser runs none of an SVG's scripts and loads nothing that it names."""
    written = []
    done = start = depth = 0
    for edge in _SVG_EDGE.finditer(text):
        if not edge[0].startswith("</"):
            start = start if depth else edge.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            inside = text[start + len("<svg") : edge.end()]
            namespace = "" if "xmlns=" in inside.partition(">")[0] else f' xmlns="{_SVG_NAMESPACE}"'
            address = picture_address(f"<svg{namespace}{inside}".encode(errors="replace"))
            written += [text[done:start], f'<img src="{address}">']
            done = edge.end()
    return "".join(written) + text[done:]
