"""Rewrites the notations whose signs mean something only as a whole, such as ]2;9[, in their usual form.

The text keeps its length, so every place in it is still a place in the response.
"""

import re

from scoring.engine.reading.columns import with_columns_in_line
from scoring.engine.reading.numbers.numerals import NumberStyle

_BOUND = r" ?[-−+]?[\d∞π√][^\[\]();\n]{0,20}?"
# Brackets that pair up in the usual way are matched first, so that neither is taken for half of an interval.
_OUTWARD_BRACKETS = re.compile(rf"\[[^\[\]\n]{{0,60}}\]|(?P<interval>[\[\]]{_BOUND}[;,]{_BOUND}[\[\]])")
_SET_BUILDER = re.compile(r"\{ ?[a-z](?: ?∈ ?[ℝR])? ?[|:∣](?P<condition>[^{}\n]{1,80})\}")
_EITHER_SIGN = re.compile(r"\+ ?(?:or|o|ou|oder) ?[-−]")
_SWAPS = (
    (re.compile(r"(?<=[)\]])( ?)[Uu](?= ?[(\[][^()\[\]]{1,20}[,;])"), r"\1∪"),
    (re.compile(r"(\( ?[-−]?[\d.,/¼-¾]{1,12} ?)\|(?= ?[-−]?[\d.,/¼-¾]{1,12} ?\))"), r"\1;"),  # The point (2|5).
    (re.compile(r"([,;] ?)\+(?= ?(?:∞|inf))"), r"\1 "),
    # 5+-3 adds a negative number.
    (re.compile(r"(?<![\w)])(?<![\w)] )\+[-−]|(?<= )\+[-−](?= )|\+[-−](?= ?(?:√|sqrt))"), " ±"),
    (re.compile(r"\b(sq|cu|Std)\.(?= ?[a-z\d])"), r"\1 "),  # These stops end no sentence.
    (re.compile(r"(?<![^ =])\{( ?)\}"), r"∅\1 "),
    # A letter in quotes is no derivative.
    (re.compile(r"(?<![\w'’])(['‘]{1,2}[A-Za-z])['’](?![\w(])"), r"\1 "),
)
_MAY_SWAP = re.compile(r"\[|\]|\{|\||'(?=\w['’])|‘|\+(?:[-−]| ?[∞io])|\) ?[Uu]|\.(?<=sq\.|cu\.|td\.)")
"""It only saves time. Each choice begins with one character, which lets the search skip over prose."""


def respelled(text: str, style: NumberStyle) -> str:
    """The text as it is cut into lexemes."""
    if "\n" in text:
        text = with_columns_in_line(text, style)
    if _MAY_SWAP.search(text):
        text = _OUTWARD_BRACKETS.sub(_with_round_brackets, text)
        text = _SET_BUILDER.sub(_condition_alone, text)
        text = _EITHER_SIGN.sub(lambda found: "±".rjust(len(found[0])), text)
        for pattern, usual in _SWAPS:
            text = pattern.sub(usual, text)
    return text


def _with_round_brackets(found: re.Match[str]) -> str:
    interval = found["interval"]
    if not interval:
        return found[0]
    return interval[0].replace("]", "(") + interval[1:-1] + interval[-1].replace("[", ")")


def _condition_alone(found: re.Match[str]) -> str:
    """{x | x > 3} says what x > 3 says."""
    return (found["condition"] + " ").rjust(len(found[0]))
