"""Rewrites arithmetic that is set out in columns as one line of the same length."""

import re
from typing import Final, NamedTuple

from scoring.engine.reading.numbers.numerals import NumberStyle, exact_value

_SIGN: Final = r"[-+−–xX×*·÷]"
_NUMBER: Final = r"\d(?: \d)+|[$£€]?\d(?:[\d.,]*\d)?"
"""Single digits may have spaces between them, to keep them in their columns."""
_ROW: Final = re.compile(rf"\s*+(?P<before>{_SIGN}|=)?\s*+(?P<number>{_NUMBER})\s*+(?P<after>{_SIGN})?\s*+")
_RULED_LINE: Final = re.compile(r"\s*+(?>(?:[-_=–—─‾¯] ?)+)\s*+")
_MOST_LINES_BETWEEN: Final = 3
"""Where each row is a paragraph, there are empty lines on both sides of a ruled one."""
_OPERATORS: Final = {"−": "-", "–": "-", "x": "×", "X": "×", "*": "×", "·": "×"}


class _Row(NamedTuple):
    line: int
    sign: str
    """The operator beside it, on either side."""
    number: str
    start: int
    """Of the number in its line."""
    is_result: bool
    """Whether a ruled line or an equals sign stands before it."""
    is_ruled_off: bool = False
    """Whether a ruled line follows it."""


def with_columns_in_line(text: str, style: NumberStyle) -> str:
    """Each line end inside a column becomes the operator that it stands for."""
    lines = text.split("\n")
    ends = ["\n"] * (len(lines) - 1) + [""]
    for column in _columns(lines):
        rows = column[1:] if _begins_with_carries(column, style) else column
        operators = _operators(rows, style)
        if operators:
            for line in range(rows[0].line, rows[-1].line + 1):
                lines[line] = " " * len(lines[line])
                ends[line] = " " if line < rows[-1].line else ends[line]
            for row in rows:
                lines[row.line] = (" " * row.start + row.number).ljust(len(lines[row.line]))
            for row, operator in zip(rows[1:], operators, strict=True):
                ends[row.line - 1] = operator
    return "".join([line + end for line, end in zip(lines, ends, strict=True)])


def _columns(lines: list[str]) -> list[list[_Row]]:
    """Each row of lines that hold one number each, with any ruled lines between them."""
    columns: list[list[_Row]] = [[]]
    for at, line in enumerate(lines):
        rows = columns[-1]
        if found := _ROW.fullmatch(line):
            sign = (found["before"] or "").strip("=") or found["after"] or ""
            is_result = found["before"] == "=" or bool(rows and rows[-1].is_ruled_off)
            number = found["number"].replace(" ", "")
            rows.append(_Row(at, _OPERATORS.get(sign, sign), number, found.start("number"), is_result))
        elif rows and _RULED_LINE.fullmatch(line):
            rows[-1] = rows[-1]._replace(is_ruled_off=True)
        elif rows and (line.strip() or at - rows[-1].line > _MOST_LINES_BETWEEN):
            columns.append([])
    return [rows for rows in columns if len(rows) > 1]


def _begins_with_carries(rows: list[_Row], style: NumberStyle) -> bool:
    """Whether the first row holds carried digits, which is so if the calculation is true only without it."""
    return (
        len(rows) > 3 and not rows[0].sign and len(rows[0].number) < len(rows[-1].number) and _is_true(rows[1:], style)
    )


def _operators(rows: list[_Row], style: NumberStyle) -> list[str]:
    """The operator before each row but the first. Empty if the rows are no calculation."""
    if not (rows[-1].is_ruled_off or any(row.is_result for row in rows[1:])):
        # With no line ruled, only a true result tells a calculation from a list with dashes.
        if len(rows) < 3 or not _is_true(rows, style):
            return []
        rows = [*rows[:-1], rows[-1]._replace(is_result=True)]
    if len(rows) == 2 and rows[0].is_ruled_off and not _sign_of(rows):  # A fraction, bar and all.
        return ["/"]
    steps: list[list[_Row]] = []
    for row in rows:
        if row.is_result or not steps:
            steps.append([])
        steps[-1].append(row)
    if len(steps[0]) < 2 or not _sign_of(steps[0]) or any(step[0].sign == "-" for step in steps[1:]):
        return []
    if rows[0].sign == "-" and any(row.sign for row in steps[0][1:]):  # The dash is a minus sign or a bullet.
        return []
    operators: list[str] = []
    for step in steps:
        # The partial products of a long multiplication are added, often with no sign.
        unwritten = _sign_of(step) or ("+" if step is not steps[-1] else "\n")
        operators += ["=", *[row.sign or unwritten for row in step[1:]]]
    return operators[1:]


def _sign_of(rows: list[_Row]) -> str:
    return next((row.sign for row in reversed(rows) if row.sign), "")


def _is_true(rows: list[_Row], style: NumberStyle) -> bool:
    """Whether the last row is what the others come to."""
    stated = [exact_value(style.canonical(row.number.lstrip("$£€"))) for row in rows]
    values = [value for value in stated if value is not None]
    signs = {row.sign for row in rows[:-1]} - {""}
    if len(values) < len(rows) or len(signs) != 1 or rows[-1].sign:
        return False
    first, others, result = values[0], values[1:-1], values[-1]
    if signs == {"×"}:
        return len(others) == 1 and result == first * others[0]
    return (signs == {"+"} and result == first + sum(others)) or (signs == {"-"} and result == first - sum(others))
