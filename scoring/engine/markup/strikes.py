"""Work that is struck out with characters alone, and what any struck-out work leaves behind."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Final

from scoring.engine.markup.layout import EMPTY_BOX, STROKES
from scoring.engine.markup.seen import END, OPENERS, STRUCK, SeenText, SeenWriter

_COMBINING: Final = "\u0300-\u036f\u20d0-\u20ff"
_STROKED: Final = rf"(?>(?:[^{_COMBINING}{OPENERS}{END}][{_COMBINING}]*?[{STROKES}][{_COMBINING}]*+)+)"
_STROKED_RUN: Final = re.compile(_STROKED)
_STROKE: Final = re.compile(f"[{STROKES}]")
_STRUCK_OUT: Final = re.compile(
    rf"""(?P<stroked>{_STROKED})
      | (?<![\w~])~~(?P<markdown>[^~\s][^~\n]*+)(?<!\s)~~(?!~)
      | (?i:\[(?:s|strike)\](?P<bbcode>[^\[]*+)\[/(?:s|strike)\])""",
    re.VERBOSE,
)
_STRUCK_PART: Final = re.compile(f"{STRUCK}([^{OPENERS}{END}]*+){END}")
_OPERATORS: Final = frozenset("+-−×*·⋅÷/")


def with_strikes_marked(seen: SeenText) -> SeenText:
    """Makes a struck part of each run of combining strokes, of Markdown's ~~48~~ and of BBCode's [s]48[/s]."""
    if not _may_be_struck(seen.text):
        return seen
    writer = SeenWriter(seen)
    position = 0
    for found in _STRUCK_OUT.finditer(seen.text):
        writer.copy(position, found.start())
        position = found.end()
        written = found[found.lastgroup or 0]
        text = _negated_sign(found[0]) or STRUCK + _STROKE.sub("", written) + END
        writer.put(text, *found.span())
    writer.copy(position, len(seen.text))
    return writer.finished()


def _may_be_struck(text: str) -> bool:
    return "~~" in text or "[s" in text or "[S" in text or (not text.isascii() and bool(_STROKE.search(text)))


def as_strokes(text: str) -> str:
    """Struck parts as combining strokes, for MathML, whose elements may hold only text."""
    return _STRUCK_PART.sub(lambda part: "".join(character + "\u0336" for character in part[1]), text)


def cut_at_strokes(text: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of a text, and whether it is struck out."""
    position = 0
    for run in _STROKED_RUN.finditer(text):
        yield text[position : run.start()], False
        sign = _negated_sign(run[0])
        yield sign or _STROKE.sub("", run[0]), not sign
        position = run.end()
    yield text[position:], False


def left_behind(before: str, struck: str, after: str) -> str:
    """What stands for struck-out work, so that its neighbours do not join into something that nobody wrote."""
    if struck == "=" and before.strip() and after.strip() and "=" not in before + after:
        return "≠"
    if before.rstrip()[-1:] in _OPERATORS and after.lstrip()[:1] in _OPERATORS:
        return EMPTY_BOX  # 12 − 5 − 3 without its 5 is not 12 − −3.
    joined = before[-1:] + struck + after[:1]
    is_correction = joined.isdigit() or joined.isalpha()
    return " " if before[-1:].isalnum() and after[:1].isalnum() and not is_correction else ""


def _negated_sign(stroked: str) -> str:
    """Unicode also spells ≠ as = with a stroke."""
    composed = unicodedata.normalize("NFC", stroked)
    return composed if len(composed) == 1 else ""
