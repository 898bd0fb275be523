"""Finds the islands of markup in a response: formulas, HTML tags and entities."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup.latex import is_command, parse_bare_latex, parse_latex
from scoring.engine.markup.layout import Box
from scoring.engine.markup.linear import LineWriter, Piece
from scoring.engine.markup.presentation import parse_mathml

SpellsWord = Callable[[str, bool], bool]


class Island(NamedTuple):
    """What stands in for some markup. `pieces` and `formula` count places from the start of that markup."""

    text: str
    pieces: tuple[Piece, ...]
    formula: Box | None = None


_ATTRIBUTES = r"""(?>(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))*)\s*+/?"""
_BREAKS = "br|p|div|li|tr|ul|ol|table|h[1-6]|hr|blockquote|pre"
_INLINE = "span|b|i|u|em|strong|font|a|small|big|mark|code|td|th|tbody|thead|s|del|strike|html|body|sup|sub|img"
_SIGN = re.compile(r"[\\$<«&^_{⁰¹²³⁴-⁹⁺⁻ⁿˣーｰ]")
_MARKUP = re.compile(
    rf"""(?:
        \\\((?P<inline>(?>(?:[^\\]|\\[^()])*))\\\)
      | \\\[(?P<display>(?>(?:[^\\]|\\[^\[\]])*))\\\]
      | \$\$(?P<dollars>[^$]++)\$\$
      | (?:(?<![\d\\])\$|\$(?=\\))(?P<dollar>(?>(?:[^$\\\n]|\\.)+))\$(?!\d)
      | (?P<mathml>(?:<|«|&lt;|&laquo;)(?:\w+:)?math(?![\w-]))(?=[\s>»/&])
      | (?P<stacked><sup>(?P<top>\d+)</sup>\s?(?:/|⁄|&frasl;)\s?<sub>(?P<bottom>\d+)</sub>)
      | <(?P<script>su[pb])>(?P<raised>[^<>]*+)</su[pb]>
      | (?P<struck><(?:s|del|strike)>[^<>]*+</(?:s|del|strike)>)
      | (?P<superscript>[⁰¹²³⁴-⁹⁺⁻]{{0,9}}+[ⁿˣ][⁰¹²³⁴-⁹⁺⁻ⁿˣ]*+)
      | (?P<long_vowel>(?<![ァ-ヾｦ-ﾟ])[ーｰ](?=[ ]?[\d(（a-zａ-ｚ]))
      | (?P<tag></?(?i:(?P<line_break>{_BREAKS})|(?P<name>{_INLINE})){_ATTRIBUTES}>)
      | (?P<declaration><\?xml[^<>]*+>|<!--[^<>]*-->|<!DOCTYPE[^<>\[]*+>)
      | (?P<stray></?(?:\w+:)?(?:math|apply|c[ni]|m[nio]|mrow|mfrac|msup|mtext)>|«/?m[a-z]+»|<!(?:DOCTYPE|ENTITY))
      | (?P<entity>&(?:[A-Za-z][A-Za-z0-9]{{1,31}}|\#\d{{1,7}}|\#[xX][0-9A-Fa-f]{{1,6}});)
      | (?P<bare>\\(?P<command>[A-Za-z]+)|\\[$%,; {{]|[\^_]\{{|\{{[,.]\}})
      | (?P<lone_delimiter>\\[()\[\]])
    )""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(r"[{\d]")
_MATH_END = re.compile(r"(?:<|«|&lt;|&laquo;)/(?:\w+:)?math\s*(?:>|»|&gt;|&raquo;)")
_EMPTY_MATH = re.compile(r"<(?:\w+:)?math[^<>]*/>")
_ENTITY = re.compile(r"&#?\w{1,31};")
_MATHTYPE = str.maketrans("«»¨§`", "<>\"&'")
_PROSE_WORD = re.compile(r"\s[^\W\d_]{2}|[^\W\d_]{2}\s|^\s|\s$")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th", "ths", "rds", "e", "er", "ème", "o", "º"})
_CACHED_LENGTH = 600


def find_islands(response: str, spells_word: SpellsWord) -> Iterator[tuple[int, int, Island]]:
    """Each island in order, with its start and end in the response."""
    done = position = 0
    while sign := _SIGN.search(response, position):
        if not (found := _MARKUP.match(response, sign.start())):
            position = sign.end()
            continue
        start, end = found.span()
        kind = found.lastgroup or ""
        island: Island | None
        if kind == "dollar" and "\\" not in found[kind] and _PROSE_WORD.search(found[kind]):
            island, end = None, start + 1  # Two prices, not a formula.
        elif kind in ("inline", "display", "dollars", "dollar"):
            island = _read_once(_latex, found[0], spells_word)
        elif kind == "mathml":
            end = _end_of_mathml(response, start)
            island = _read_once(_mathml, response[start:end], spells_word)
        elif kind == "bare":
            if found["command"] and not is_command(found["command"]) and not _ARGUMENT.match(response, end):
                island = None
            else:
                if found["command"] == "over":
                    start = brace if (brace := response.rfind("{", done, start)) >= 0 else start
                while start > done and not response[start - 1].isspace():
                    start -= 1
                formula = parse_bare_latex(response, start)
                island, end = _written(formula, spells_word, delimited=False), start + formula.end
        elif kind == "long_vowel":  # What a Japanese keyboard's minus key types. After katakana it is part of a word.
            island = Island("−", ())
        elif kind == "stray":
            raise UnscorableError(Flag.UNREADABLE, f"{found[0]} stands outside a formula")
        else:
            island = _html(found, spells_word)
        position = max(end, found.start() + 1)
        if island:
            done = end
            yield start, end, island


def _read_once(read: Callable[[str, SpellsWord], Island], source: str, spells_word: SpellsWord) -> Island:
    """Answers to one item repeat the same few formulas, so short ones are read once."""
    return _cached(read, source, spells_word) if len(source) <= _CACHED_LENGTH else read(source, spells_word)


@lru_cache(maxsize=2048)
def _cached(read: Callable[[str, SpellsWord], Island], source: str, spells_word: SpellsWord) -> Island:
    return read(source, spells_word)


def _written(formula: Box, spells_word: SpellsWord, *, delimited: bool = True) -> Island:
    pieces = LineWriter(spells_word, formula, delimited=delimited).pieces()
    return Island("".join(piece.text for piece in pieces), tuple(pieces), formula)


def _latex(source: str, spells_word: SpellsWord) -> Island:
    margin = 2 if source.startswith(("\\", "$$")) else 1
    decoded, places = _unescaped(source[margin:-margin], margin)
    return _written(_moved(parse_latex(decoded), places), spells_word)


def _end_of_mathml(response: str, start: int) -> int:
    if end := _EMPTY_MATH.match(response, start) or _MATH_END.search(response, start):
        return end.end()
    raise UnscorableError(Flag.UNREADABLE, "<math> is never closed")


def _mathml(source: str, spells_word: SpellsWord) -> Island:
    if source.startswith("&"):
        decoded, places = _unescaped(source, 0)
        return _written(_moved(_parse_any_mathml(decoded), places), spells_word)
    return _written(_parse_any_mathml(source), spells_word)


def _parse_any_mathml(source: str) -> Box:
    return parse_mathml(source.translate(_MATHTYPE) if source.startswith("«") else source)


def _unescaped(source: str, offset: int) -> tuple[str, list[int]]:
    """The text without HTML entities, and for each place in it the place in the source."""
    text, places, position = [], list[int](), 0
    for entity in _ENTITY.finditer(source):
        decoded = html.unescape(entity[0])
        text += [source[position : entity.start()], decoded]
        places += [*range(offset + position, offset + entity.start()), *[offset + entity.start()] * len(decoded)]
        position = entity.end()
    places += range(offset + position, offset + len(source) + 1)
    return "".join(text) + source[position:], places


def _moved(box: Box, places: list[int]) -> Box:
    children = tuple(_moved(child, places) for child in box.children)
    return Box(box.tag, places[box.start], places[box.end], box.text, children)


def _html(found: re.Match[str], spells_word: SpellsWord) -> Island:
    source, origin = found[0], found.start()
    if found["stacked"]:
        parts = tuple(Box("mn", found.start(n) - origin, found.end(n) - origin, found[n]) for n in ("top", "bottom"))
        formula = Box("mfrac", 0, len(source), children=parts)
        return Island(f" {found['top']}/{found['bottom']}", (), formula)
    if found["script"] or found["superscript"]:
        raised = unicodedata.normalize("NFKC", found["superscript"] or html.unescape(found["raised"])).strip()
        if not raised or raised in _ORDINAL_ENDINGS:
            return Island(raised, ())
        is_power = found["script"] != "sub"
        script = (Box("mrow", 0, len(source)), Box("mn", 0, len(source), raised))
        text = ("^" if is_power else "_") + (raised if raised.isdigit() else f"({raised})")
        return Island(text, (), Box("msup" if is_power else "msub", 0, len(source), children=script))
    if found["entity"]:
        return Island(html.unescape(source), ())
    if (found["name"] or "").lower() == "img":
        return _image(source, spells_word)
    is_cell = (found["name"] or "").lower() in ("td", "th")
    return Island("\n" if found["line_break"] else " " if is_cell else "", ())


def _image(tag: str, spells_word: SpellsWord) -> Island:
    """MathType keeps the formula in an attribute of its picture. Any other picture cannot be read."""
    attribute = re.search(r"""data-mathml\s*=\s*(["'])(.*?)\1""", tag, re.DOTALL)
    if not attribute:
        raise UnscorableError(Flag.UNREADABLE, "it holds a picture")
    decoded, places = _unescaped(attribute[2], attribute.start(2))
    return _written(_moved(_parse_any_mathml(decoded), places), spells_word)
