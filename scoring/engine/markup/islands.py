"""Finds the islands of markup in the text that a person sees: formulas, scripts and struck-out work."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Final, Literal, NamedTuple

from scoring.engine.flags import Flag, UnscorableError, check_nesting
from scoring.engine.markup.elements import MATHML_START, end_of_mathml
from scoring.engine.markup.latex import parse_bare_latex, parse_latex
from scoring.engine.markup.latex_commands import FUNCTIONS
from scoring.engine.markup.latex_source import is_command_at
from scoring.engine.markup.layout import EMPTY_BOX, Box, depth_of, has_struck_part
from scoring.engine.markup.linear import LineWriter, Piece
from scoring.engine.markup.presentation import parse_mathml
from scoring.engine.markup.seen import END, LOWERED, OPENERS, RAISED, STRUCK, end_of_part
from scoring.engine.markup.strikes import left_behind

SpellsWord = Callable[[str, bool], bool]


class Island:
    """What stands in for some markup. `pieces` and `formula` count places from the start of that markup."""

    def __init__(
        self, text: str, pieces: tuple[Piece, ...] = (), formula: Box | None = None, wrapped: "Wrapped | None" = None
    ) -> None:
        self.text = text
        self.pieces = pieces
        self.formula = formula
        self.wrapped = wrapped
        self.has_struck_part = formula is not None and has_struck_part(formula)

    def with_text(self, text: str) -> "Island":
        """The same markup, standing for another text."""
        return Island(text, self.pieces, self.formula, self.wrapped)


Placed = tuple[int, int, Island]


class Wrapped(NamedTuple):
    """Text that is drawn inside an HTML element, and its own islands."""

    tag: Literal["s", "sup", "sub"]
    text: str
    islands: Sequence[Placed]


SIGNS: Final = rf"\\$<«^_{{⁰¹²³⁴-⁹⁺⁻ⁿˣーｰ{OPENERS}"
"""The characters with which an island can start, as the inside of a character class."""

_SIGN: Final = re.compile(f"[{SIGNS}]")
_MARKUP: Final = re.compile(
    rf"""(?:
        \\\((?P<inline>(?>(?:[^\\]++|\\[^()])*))\\\)
      | \\\[(?P<display>(?>(?:[^\\]|\\[^\[\]])*))\\\]
      | \$\$(?P<dollars>[^$]++)\$\$
      | (?:(?<![\d\\])\$|\$(?=\\))(?P<dollar>(?>(?:[^$\\\n]|\\.)+))\$(?!\d)
      | (?P<mathml>{MATHML_START})
      | (?P<stacked>{RAISED}(?P<top>\d++){END}\s?[/⁄]\s?{LOWERED}(?P<bottom>\d++){END})
      | (?P<part>[{OPENERS}])
      | (?P<superscript>[⁰¹²³⁴-⁹⁺⁻]{{0,9}}+[ⁿˣ][⁰¹²³⁴-⁹⁺⁻ⁿˣ]*+)
      | (?P<long_vowel>(?<![ァ-ヾｦ-ﾟ])[ーｰ](?=[ ]?[\d(（a-zａ-ｚ]))
      | (?P<stray></?(?:\w+:)?(?:math|apply|c[ni]|m[nio]|mrow|mfrac|msup|mtext)>|«/?m[a-z]+»|<!(?:DOCTYPE|ENTITY))
      | (?P<bare>\\(?P<command>[A-Za-z]+)|\\[$%,;:!&\# {{}}]|[\^_]\{{|\{{[,.]\}}|\^\d[1-9]\d*+\^)
      | (?P<lone_delimiter>\\[()\[\]])
    )""",
    re.VERBOSE,
)
_MATHTYPE: Final = str.maketrans("«»¨§`", "<>\"&'")
_PROSE_WORD: Final = re.compile(r"\s[^\W\d_]{2}|[^\W\d_]{2}\s|^\s|\s$")
_NO_POWERS: Final = frozenset({"st", "nd", "rd", "th", "ths", "rds", "e", "er", "ème", "o", "º", "°"})
_CACHED_LENGTH: Final = 600
_NEIGHBOURS: Final = 6
"""How many characters on each side of a part are looked at."""


def find_islands(text: str, spells_word: SpellsWord) -> Iterator[Placed]:
    """Each island in order, with its start and end in the text."""
    done = position = 0
    while sign := _SIGN.search(text, position):
        if not (found := _MARKUP.match(text, sign.start())):
            position = sign.end()
            continue
        start, end = found.span()
        kind = found.lastgroup or ""
        island: Island | None
        if kind == "dollar" and "\\" not in found[kind] and _is_between_prices(found[kind]):
            island, end = None, start + 1
        elif kind in ("inline", "display", "dollars", "dollar"):
            island = _read_once(_latex, found[0], spells_word)
        elif kind == "mathml":
            end = end_of_mathml(text, start)
            island = _read_once(_mathml, text[start:end], spells_word)
        elif kind == "bare" and found["command"] and not is_command_at(text, start):
            island = None
        elif kind == "bare":
            start = _start_of_bare_latex(found, done)
            formula = parse_bare_latex(text, start)
            island, end = _written(formula, spells_word, delimited=False), start + formula.end
        elif kind == "part":
            end = min(end_of_part(text, start) + 1, len(text))
            island = _part(text, start, end, spells_word)
        elif kind == "stray":
            raise UnscorableError(Flag.UNREADABLE, f"{found[0]} stands outside a formula")
        else:
            island = _short_form(found)
        position = max(end, found.start() + 1)
        if island:
            done = end
            yield start, end, island


def _is_between_prices(text: str) -> bool:
    """Whether two dollar signs are those of prices, and not the delimiters of a formula."""
    return bool(_PROSE_WORD.search(text)) or text.count(END) != sum(map(text.count, OPENERS))


def _start_of_bare_latex(found: re.Match[str], earliest: int) -> int:
    text, start = found.string, found.start()
    if found["command"] == "over" and (brace := text.rfind("{", earliest, start)) >= 0:
        start = brace
    while start > earliest and not text[start - 1].isspace():
        start -= 1
    return start


def _read_once(read: Callable[[str, SpellsWord], Island], source: str, spells_word: SpellsWord) -> Island:
    """Answers to one item repeat the same few formulas, so short ones are read once."""
    return _cached(read, source, spells_word) if len(source) <= _CACHED_LENGTH else read(source, spells_word)


@lru_cache(maxsize=2048)
def _cached(read: Callable[[str, SpellsWord], Island], source: str, spells_word: SpellsWord) -> Island:
    return read(source, spells_word)


def _written(formula: Box, spells_word: SpellsWord, *, delimited: bool = True) -> Island:
    check_nesting(depth_of(formula))
    pieces = LineWriter(spells_word, formula, delimited=delimited).pieces()
    return Island("".join(piece.text for piece in pieces), tuple(pieces), formula)


def _latex(source: str, spells_word: SpellsWord) -> Island:
    return _written(parse_latex(source, margin=2 if source.startswith(("\\", "$$")) else 1), spells_word)


def _mathml(source: str, spells_word: SpellsWord) -> Island:
    return _written(parse_mathml(source.translate(_MATHTYPE) if source.startswith("«") else source), spells_word)


def _short_form(found: re.Match[str]) -> Island:
    length = len(found[0])
    if found["stacked"]:
        origin = found.start()
        parts = tuple(Box("mn", found.start(n) - origin, found.end(n) - origin, found[n]) for n in ("top", "bottom"))
        return Island(f" {found['top']}/{found['bottom']}", (), Box("mfrac", 0, length, children=parts))
    if found["superscript"]:
        return _script(RAISED, unicodedata.normalize("NFKC", found[0]), length)
    # The long vowel mark is what a Japanese keyboard's minus key types. After katakana it is part of a word.
    return Island("−" if found["long_vowel"] else "")


def _part(text: str, start: int, end: int, spells_word: SpellsWord) -> Island:
    """A raised, lowered or struck-out part of rich text."""
    opener, inside = text[start], text[start + 1 : end].removesuffix(END)
    before, after = text[max(start - _NEIGHBOURS, 0) : start], text[end : end + _NEIGHBOURS]
    if opener == STRUCK:
        wrapped = Wrapped("s", inside, _islands_to_draw(inside, spells_word))
        is_base = after.startswith((RAISED, LOWERED)) and not inside.startswith((RAISED, LOWERED))
        return Island(EMPTY_BOX if is_base else left_behind(before, inside, after), wrapped=wrapped)
    islands = list(find_islands(inside, spells_word))
    script = _script(opener, _joined(inside, islands), end - start)
    if islands:
        script = Island(script.text, wrapped=Wrapped("sup" if opener == RAISED else "sub", inside, islands))
    if inside[-1:].isspace() or after.startswith(STRUCK):
        return script.with_text(script.text + " ")
    if after[:1].isdigit() and script.text.startswith(("^", "_")):
        is_factor = opener == RAISED and before[-1:].isalnum() and not before.endswith(tuple(FUNCTIONS))
        return script.with_text(script.text + ("*" if is_factor else " "))
    return script


def _islands_to_draw(struck: str, spells_word: SpellsWord) -> list[Placed]:
    """Struck-out work does not count, so it may be unreadable. It is then drawn as it was typed."""
    try:
        return list(find_islands(struck, spells_word))
    except UnscorableError:
        return []


def _joined(text: str, islands: Sequence[Placed]) -> str:
    parts = []
    position = 0
    for start, end, island in islands:
        parts += [text[position:start], island.text]
        position = end
    return "".join(parts) + text[position:]


def _script(opener: str, written: str, length: int) -> Island:
    script = written.strip()
    if not script or script in _NO_POWERS or (len(script) > 1 and script.lower() in _NO_POWERS):
        return Island(script)
    children = (Box("mrow", 0, length), Box("mn", 0, length, script))
    text = ("^" if opener == RAISED else "_") + (script if script.isdigit() else f"({script})")
    return Island(text, (), Box("msup" if opener == RAISED else "msub", 0, length, children=children))
