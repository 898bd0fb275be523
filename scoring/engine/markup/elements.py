"""Parses an island of MathML with lxml, keeping each element's place in the source.

lxml reports no offsets, and editors write XML that it would refuse (bare `<` and `&`, HTML entities, undeclared
prefixes). So the island is first rewritten, tag by tag, as strict XML that carries the offsets as attributes.
No declaration survives that, which leaves entity tricks nothing to work with.
"""

import html
import re

from lxml import etree

from scoring.engine.flags import Flag, UnscorableError, check_nesting
from scoring.engine.markup.strikes import as_strokes

Element = etree._Element

TEXT = "mpt-text"
"""The element that wraps each stretch of character data."""

_FRAGMENT = "mrow|m[nio]|mtext|mfrac|msu[pb]|msubsup|msqrt|mroot|mover|munder|munderover|menclose|mtable|mstyle"
MATHML_START = rf"[<«](?:\w+:)?(?i:math)(?=[\s>»/])|<(?:{_FRAGMENT})(?=\s*+>|\s++[\w:-]++=[\"'])"
"""MathLive gives its MathML with no <math> around it."""

_FRAGMENT_START = re.compile(rf"\s*+(?=<(?:{_FRAGMENT}|mspace)[\s>/])")
_MATH_END = re.compile(r"[<«]/(?:\w+:)?math\s*[>»]", re.IGNORECASE)
_EMPTY_MATH = re.compile(r"<(?:\w+:)?math[^<>]*/>")
_TAG = re.compile(
    r"""<(?P<closing>/)?(?:[A-Za-z][\w.-]*+:)?(?P<name>[A-Za-z][A-Za-z0-9_-]*+)
          (?P<attributes>(?>(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"]*+"++|'[^']*+'))*))\s*+(?P<empty>/)?>
      | <!--[^<>]*-->
      | <\?[^<>]*\?>
      | <!\[CDATA\[ | \]\]>""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(
    r"""\s(open|close|separators|type|base|cd|notation|linebreak|linethickness|style|class|crossout|width)\s*=\s*(["'])(.*?)\2"""
)
_UNKNOWN_ENTITY = re.compile(r"&[A-Za-z]\w*;")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def end_of_mathml(text: str, start: int) -> int:
    """Where the MathML that begins at `start` ends. Elements side by side with no <math> are one formula."""
    if not _FRAGMENT_START.match(text, start):
        if end := _EMPTY_MATH.match(text, start) or _MATH_END.search(text, start):
            return end.end()
        raise UnscorableError(Flag.UNREADABLE, "<math> is never closed")
    depth = 0
    for tag in _TAG.finditer(text, start):
        if tag["name"] and not tag["empty"]:
            depth += -1 if tag["closing"] else 1
        if not depth and not _FRAGMENT_START.match(text, tag.end()):
            return tag.end()
    raise UnscorableError(Flag.UNREADABLE, "the MathML's tags do not pair up")


def parse_elements(source: str) -> Element:
    """A row that holds the source's elements."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        return etree.fromstring(
            f'<mrow start="0" end="{len(source)}">{_strict_xml(NOT_XML.sub(" ", source))}</mrow>', parser
        )
    except etree.XMLSyntaxError as error:
        raise UnscorableError(Flag.UNREADABLE, "the MathML's tags do not pair up") from error


def place(element: Element) -> tuple[int, int]:
    return int(element.attrib["start"]), int(element.attrib["end"])


def text_of(element: Element) -> str:
    return "".join(part.text or "" for part in element.iter(TEXT))


def _strict_xml(source: str) -> str:
    pieces: list[str] = []
    unclosed: list[int] = []
    position = 0
    for tag in _TAG.finditer(source):
        pieces.append(_character_data(source, position, tag.start()))
        position = tag.end()
        if tag["closing"]:
            if unclosed:
                pieces[unclosed.pop()] += f' end="{position}">'
            pieces.append(f"</{tag['name'].lower()}>")
        elif tag["name"]:
            kept = {name: html.unescape(value) for name, _, value in _ATTRIBUTE.findall(tag["attributes"])}
            attributes = "".join(f' {name}="{_in_attribute(value)}"' for name, value in kept.items())
            pieces.append(f'<{tag["name"].lower()}{attributes} start="{tag.start()}"')
            if tag["empty"]:
                pieces[-1] += f' end="{position}"/>'
            else:
                unclosed.append(len(pieces) - 1)
                check_nesting(len(unclosed))
    return "".join(pieces)


def _in_attribute(value: str) -> str:
    """A parser would turn a tab or a line end into a space."""
    return html.escape(value).replace("\t", "&#9;").replace("\n", "&#10;").replace("\r", "&#13;")


def _character_data(source: str, start: int, end: int) -> str:
    written = source[start:end]
    if not written.strip(" \t\r\n"):
        return ""
    text = NOT_XML.sub(" ", html.unescape(as_strokes(written)))
    if entity := _UNKNOWN_ENTITY.search(text):
        raise UnscorableError(Flag.UNREADABLE, f"the entity {entity[0]} is unknown")
    return f'<{TEXT} start="{start}" end="{end}">{html.escape(text, quote=False)}</{TEXT}>'
