"""Cuts a response into HTML tags and the text between them. A < that opens no tag stays text."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from lxml.html import defs

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup.elements import MATHML_START, end_of_mathml


class PartKind(Enum):
    TEXT = auto()
    MATHML = auto()
    OPENING = auto()
    CLOSING = auto()
    EMPTY = auto()
    """An element that is one tag, such as <br>."""


class Part(NamedTuple):
    kind: PartKind
    start: int
    end: int
    name: str = ""
    attributes: str = ""


_NAMES = (defs.tags - {"math"}) | {"bdi", "main", "mark", "nobr", "wbr", "template", "xml"}
_OFFICE_NAME = re.compile(r"(?:[ovw]|st\d):")
_VOID = defs.empty_tags | {"wbr", "embed", "source", "track"}
_VALUE = r"""\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++)"""
_ATTRIBUTE = rf"(?:[\w:.-]++{_VALUE}|(?P<bare_word>[a-z][\w:-]*+))"
_MARKUP = re.compile(
    rf"""(?P<comment><!--)
      | (?P<declaration><\?xml[^<>]*+>|<!DOCTYPE[^<>\[]*+>|<!\[(?:if\s[^<>\]]*+|endif)\]>)
      | (?=<)(?P<mathml>(?-i:{MATHML_START}))
      | <(?P<closing>/)?(?P<name>[a-z][a-z0-9:-]*+)
         (?P<attributes>(?>(?:(?:\s++|(?<=["'])){_ATTRIBUTE})*))\s*+(?P<empty>/)?>""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING_NAME = re.compile(r"</([a-z][a-z0-9:-]*)", re.IGNORECASE)
_LIKE_VARIABLES = frozenset("abiqu")
_STYLE_END = re.compile(r"</style|\Z", re.IGNORECASE)


def cut_at_tags(response: str) -> Iterator[Part]:
    """The parts in order. Comments and declarations are left out."""
    closed = {name.lower() for name in _CLOSING_NAME.findall(response)}
    done = position = 0
    while (start := response.find("<", position)) >= 0:
        position = start + 1
        found = _MARKUP.match(response, start)
        if not found or (found["name"] and not _is_tag(found, closed)):
            continue
        if done < start:
            yield Part(PartKind.TEXT, done, start)
        done = position = _end(found)
        if found["mathml"]:
            yield Part(PartKind.MATHML, start, done)
        elif name := (found["name"] or "").lower():
            kind = _kind(found, name)
            yield Part(kind, start, done, name, found["attributes"])
            if name == "style" and kind is PartKind.OPENING and (end := _STYLE_END.search(response, done)):
                position = end.start()  # Word puts its CSS inside what looks like a comment.
    if done < len(response):
        yield Part(PartKind.TEXT, done, len(response))


def _is_tag(found: re.Match[str], closed: set[str]) -> bool:
    name = found["name"].lower()
    is_closed = name in closed
    has_quotes = '"' in found[0] or "'" in found[0]
    if found["bare_word"] and not has_quotes and (not is_closed or name in _LIKE_VARIABLES or name == "p"):
        return found["bare_word"].lower() == "hidden" or found["bare_word"].startswith("data-")  # Not a<b and b>c.
    if name in _LIKE_VARIABLES and not is_closed and not has_quotes:
        start, end = found.span()
        neighbours = found.string[max(start - 1, 0) : start] + found.string[end : end + 1]
        return not (len(neighbours) == 2 and neighbours.isalnum())  # Not a<b>c.
    return name in _NAMES or bool(_OFFICE_NAME.match(name)) or (is_closed and "-" in name)


def _kind(found: re.Match[str], name: str) -> PartKind:
    if name in _VOID or found["empty"]:
        return PartKind.EMPTY
    return PartKind.CLOSING if found["closing"] else PartKind.OPENING


def _end(found: re.Match[str]) -> int:
    if found["mathml"]:
        return end_of_mathml(found.string, found.start())
    if not found["comment"]:
        return found.end()
    end = found.string.find("-->", found.start() + len("<!"))
    if end < 0:
        raise UnscorableError(Flag.UNREADABLE, "a comment is never closed")
    return end + len("-->")
