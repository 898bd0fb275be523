"""A prompt's plain text, for lists and for code that looks at its words."""

import html
import re

from scoring.engine.flags import MAX_CHARACTERS
from scoring.engine.markup.tags import PartKind
from scoring.engine.prompts.pieces import BLOCKS, Piece, pieces_of, read_piece
from scoring.engine.reading.language import DEFAULT_LANGUAGE

_TAG = re.compile(r"<[^<>]*>")
_SCRIPTS = ("sup", "sub")
_APART = ("td", "th", "img")


def prompt_words(text: str, language: str = DEFAULT_LANGUAGE) -> str:
    """Return a prompt or a guide without its HTML tags and pictures. A text that has none is returned as it is."""
    pieces = pieces_of(text)
    if not any(piece.name for piece in pieces):
        return text[:MAX_CHARACTERS]
    return _plain_text(pieces, language)


def prompt_in_one_line(text: str, language: str = DEFAULT_LANGUAGE) -> str:
    """Return a prompt for a list, with its formulas too written as plain text."""
    return " ".join(_plain_text(pieces_of(text), language).split())


def _plain_text(pieces: list[Piece], language: str) -> str:
    lines = [""]
    for piece in pieces:
        if piece.kind in (PartKind.TEXT, PartKind.MATHML):
            lines[-1] += piece.source
        elif piece.name in _SCRIPTS:
            lines[-1] += f"</{piece.name}>" if piece.kind is PartKind.CLOSING else f"<{piece.name}>"
        elif piece.name in _APART:
            lines[-1] += " "
        elif piece.name in BLOCKS or piece.name == "br":
            lines.append("")
    plain_lines = (line for source in lines for line in _read(source, language).splitlines())
    return "\n".join(filter(None, (" ".join(line.split()) for line in plain_lines)))[:MAX_CHARACTERS]


def _read(source: str, language: str) -> str:
    plain = read_piece(source, language)
    return plain.text if plain else html.unescape(_TAG.sub(" ", source))
