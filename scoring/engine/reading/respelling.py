"""Rewrites the notations whose signs mean something only as a whole, such as ]2;9[, in their usual form.

The text keeps its length, so every place in it is still a place in the response.
"""

import re
from typing import Final

from scoring.engine.reading.columns import with_columns_in_line
from scoring.engine.reading.numbers.numerals import NumberStyle

_BOUND: Final = r" ?[-−+]?[\d∞π√][^\[\]();\n]{0,20}?"
# Brackets that pair up in the usual way are matched first, so that neither is taken for half of an interval.
_OUTWARD_BRACKETS: Final = re.compile(rf"\[[^\[\]\n]{{0,60}}\]|(?P<interval>[\[\]]{_BOUND}[;,]{_BOUND}[\[\]])")
_SET_BUILDER: Final = re.compile(r"\{ ?[a-z](?: ?∈ ?[ℝR])? ?[|:∣](?P<condition>[^{}\n]{1,80})\}")
_EITHER_SIGN: Final = re.compile(r"\+ ?(?:or|o|ou|oder) ?[-−]")
_APPROACH: Final = re.compile(
    r"(?P<name>\b[Ll]im)(?P<word> as)?(?P<letter> ?_?\(? ?[a-zθ] ?)(?P<arrow>→\+?|-{1,2}>\+?)"
)
_SOLUTION: Final = r"(?:_?\d|[₁-₃])? ?= ?[-−]?[\d√π(][\d.,/√π()+−sqrt-]{0,20}+"
_NEXT_SOLUTION: Final = re.compile(
    rf"^(?P<line>[ \t]{{0,9}}+(?P<letter>[a-zθ]){_SOLUTION})(?P<gap>\s{{1,9}}+(?:[^\W\d]{{1,4}}\s{{1,9}}+)?)"
    rf"(?=(?:(?P=letter)|[xyz]){_SOLUTION}[ \t\r]{{0,9}}+$)",
    re.MULTILINE,
)
_CONSTANT: Final = re.compile(r"(?<=\+) ?(?:a )?(?:constante?|[kK]onstante|const)(?= ?(?:[.,;\n]|$))")
_SPOKEN_PERIOD: Final = re.compile(r"(?<![\d.,])(\d,) ?[Pp]eriode ?(\d{1,12})")
_RAISED_COMMA: Final = re.compile(r"(?<=\d)['’´](?=\d{1,2}(?![\d'’\"”″]))")
_SWAPS: Final = (
    (re.compile(r"(?<=[)\]])( ?)[Uu](?= ?[(\[][^()\[\]]{1,20}[,;])"), r"\1∪"),
    (re.compile(r"(\( ?[-−]?[\d.,/¼-¾]{1,12} ?)\|(?= ?[-−]?[\d.,/¼-¾]{1,12} ?\))"), r"\1;"),  # The point (2|5).
    (re.compile(r"([,;] ?)\+(?= ?(?:∞|inf))"), r"\1 "),
    # 5+-3 adds a negative number.
    (re.compile(r"(?<![\w)])(?<![\w)] )\+[-−]|(?<= )\+[-−](?= )|\+[-−](?= ?(?:√|sqrt))"), " ±"),
    (re.compile(r"\b(sq|cu|Std)\.(?= ?[a-z\d])"), r"\1 "),  # These stops end no sentence.
    (re.compile(r"(?<![^ =])\{( ?)\}"), r"∅\1 "),
    (re.compile(r"(?<![^\W\d])Σ(?= ?[_\d(A-Za-z₀-₉])"), "∑"),
    (re.compile(r"(?<![\w)])(?<![\w)] )<( ?[-−]?[\w./]{1,12}(?:[,;] ?[-−]?[\w./]{1,12}){1,3} ?)>"), r"⟨\1⟩"),
    # Unicode's one-character signs for feet and inches keep the length of 5'3".
    (re.compile(r"(?<![\d°])(?<!° )(\d{1,3})['’′]( ?\d{1,2}(?:\.\d)?)(?:[\"”″]|['’](?=['’]))"), r"\1㌳\2㏌"),
    (re.compile(r"(?<=many )(\d{1,9})['’]s\b"), r"\1s "),  # As in "how many 6's".
    # A letter in quotes is no derivative.
    (re.compile(r"(?<![\w'’])(['‘]{1,2}[A-Za-z])['’](?![\w(])"), r"\1 "),
)
_MAY_SWAP: Final = re.compile(
    r"Σ|→|>|, ?[Pp]eriode|' ?\d|’ ?\d|′ ?\d|´ ?\d|'(?<=\d.)s|’(?<=\d.)s|"
    r"\+ ?(?:a )?[ckK]onst|\[|\]|\{|\||'(?=\w['’])|‘|\+(?:[-−]| ?[∞io])|\) ?[Uu]|\.(?<=sq\.|cu\.|td\.)"
)
"""It only saves time. Each choice begins with one character, never a set, which lets the search skip over prose."""


def respelled(text: str, style: NumberStyle) -> str:
    """The text as it is cut into lexemes."""
    if "\n" in text:
        text = _NEXT_SOLUTION.sub(_in_one_line, with_columns_in_line(text, style))
    return _swapped(text, style) if _MAY_SWAP.search(text) else text


def _swapped(text: str, style: NumberStyle) -> str:
    text = _OUTWARD_BRACKETS.sub(_with_round_brackets, text)
    text = _SET_BUILDER.sub(_condition_alone, text)
    text = _EITHER_SIGN.sub(lambda found: "±".rjust(len(found[0])), text)
    text = _APPROACH.sub(_with_bound, text)
    text = _CONSTANT.sub(lambda found: "C".rjust(len(found[0])), text)
    text = _SPOKEN_PERIOD.sub(lambda found: f"{found[1]}({found[2]})".ljust(len(found[0])), text)
    if style.dot_groups:  # Spanish pupils write 2'5 for 2,5.
        text = _RAISED_COMMA.sub(",", text)
    for pattern, usual in _SWAPS:
        text = pattern.sub(usual, text)
    return text


def _with_round_brackets(found: re.Match[str]) -> str:
    interval = found["interval"]
    if not interval:
        return found[0]
    return interval[0].replace("]", "(") + interval[1:-1] + interval[-1].replace("[", ")")


def _with_bound(found: re.Match[str]) -> str:
    """A limit's x→3 is read as a sum's i=1 is, since an arrow would end the sentence."""
    return found["name"] + " " * len(found["word"] or "") + found["letter"] + "=".ljust(len(found["arrow"]))


def _in_one_line(found: re.Match[str]) -> str:
    """Solutions on separate lines are one list."""
    gap = found["gap"].replace("\n", " ")
    return found["line"] + (";" + gap[1:] if gap.isspace() and "\n" in found["gap"] else gap)


def _condition_alone(found: re.Match[str]) -> str:
    """{x | x > 3} says what x > 3 says."""
    return (found["condition"] + " ").rjust(len(found[0]))
