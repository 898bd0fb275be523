"""What cells mean: column names, scores, spans, and text that a spreadsheet would run."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from scoring.engine.points import Score, as_score, is_on_step, read_score
from scoring.engine.text import shortened

MAX_COLUMNS = 2_000
_RUNNABLE = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_INNER_START = r"([;\t\r\n])"
_INNER_FORMULA = r"""(?='*+[ "]*+(?:=|[+\-@][^;\t\r\n]*[(|!]))"""
_UNGUARDED_AFTER = {start: re.compile(start + _INNER_FORMULA) for start in ";\t\r\n"}
"""A search for one character is several times as quick as one for any of four."""
_GUARDED_INSIDE = re.compile(f"{_INNER_START}'{_INNER_FORMULA}")
_NUMBER = re.compile(r"[-+]?\d{1,9}(?:\.\d*)?(?:[eE][-+]?0?\d)?")
_FRACTIONAL = re.compile(r"[-−]?(?:\d{0,9}[.,]\d+|\d{0,9} ?[⅐-⅞])")
_MAXIMUM = re.compile(r"(?<=\S) / (\d+(?:[.,]\d+)?)\s*$")
_LONGEST_SCORE = 60
_WIDEST_PAIR = 5
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none"})


class NumberCell(str):
    """A workbook's number, such as 1.125, whose point is a decimal sign even where typed text would mean thousands."""

    __slots__ = ()


@lru_cache(maxsize=1024)  # Finding the header asks for the same few names thousands of times.
def column_key(name: str) -> str:
    """ "Response ID" and "response_id" are one column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def identity_of(column: str) -> str:
    """No two columns of a table may share it. Traits keep their spelling: one item's "Answer" is another's "answer"."""
    return column.strip() if column.startswith("trait:") else column_key(column)


def named_apart(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """A user's columns beside ours: as `attribute:<name>` where the name is taken, so that the file reads again."""
    keys, apart = set(map(column_key, taken)), []
    for name in names:
        while name and column_key(name) in keys:
            name = f"attribute:{name}"
        keys.add(column_key(name))
        apart.append(name)
    return apart


def cell_in(cells: Mapping[str, str], column: str) -> str:
    """Empty if there is no such column."""
    return next((cell for name, cell in cells.items() if column and column_key(name) == column_key(column)), "").strip()


def guarded(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run. `unguarded` undoes exactly this.

    One that splits at semicolons alone does not see the quotes of a file with commas, so it starts a new cell after
    any semicolon or line break in the text. There, a sign is guarded only if it could call something.
    """
    if _RUNNABLE.match(text):
        text = "'" + text
    if not ("=" in text or "-" in text or "+" in text or "@" in text):  # Much quicker than the patterns.
        return text
    for start, unguarded_after in _UNGUARDED_AFTER.items():
        if start in text:
            text = unguarded_after.sub(start + "'", text)
    return text


def unguarded(text: str) -> str:
    text = _GUARDED_INSIDE.sub(r"\1", text) if "'" in text else text
    return text[1:] if text.startswith("'") and _RUNNABLE.match(text) else text


def code_key(cell: str) -> str:
    """ "2a" is the code "2A", and "9.0" the code "9"."""
    return re.sub(r"(?<=\d)[.,]0*$", "", column_key(cell) if cell.strip()[:1].isalpha() else cell.strip().casefold())


def number_in(cell: str) -> float | None:
    """The cell's value, if it is a number with a decimal point or comma."""
    text = cell.strip().replace(",", ".")
    return float(text) if re.fullmatch(r"-?\d{1,9}(?:\.\d*)?", text) else None


@lru_cache(maxsize=256)  # A column of scores has few different cells.
def parse_score(text: str) -> Score | None:
    """None for an empty cell. Raises `ValueError` with the reason."""
    cell = text.strip().replace("−", "-").replace(",", ".")
    if cell.casefold() in _MISSING:
        return None
    if _NUMBER.fullmatch(cell) and is_on_step(float(cell)):
        return as_score(float(cell))
    if (score := read_score(text)) is not None:
        return score
    raise ValueError(
        f'"{shortened(text)}" is not a whole number, a half or a quarter. Leave the cell empty if there is no score.'
    )


def without_maximum(cell: str) -> str:
    """The points of a cell such as "1.00 / 2". Without the spaces, "1/2" may be half a point."""
    return _MAXIMUM.sub("", cell)


def maximum_in(cell: str) -> float:
    """Gives the 2 of a cell such as "1.00 / 2", and 0 for any other."""
    found = _MAXIMUM.search(cell)
    return (found and number_in(found[1])) or 0


def is_between_quarters(cell: str) -> bool:
    """Whether the cell is a number that no score can be, such as 0.33, ⅔ or "0,10 / 1,00"."""
    if not 0 < len(cell) < _LONGEST_SCORE or not _FRACTIONAL.fullmatch(points := without_maximum(cell).strip()):
        return False
    return read_score(points.replace(",", ".")) is None


def highest_score(maximum: float) -> Score:
    """Gives the top of a scale that holds a stated maximum, which may be 2.5 or 3.33."""
    return as_score(maximum) if is_on_step(maximum) else math.ceil(maximum)


def stray_score(scores: Collection[Score]) -> Score | None:
    """A score far from all the others, as a slip of the finger is, or a code such as 9 or -99 for "missing"."""
    points = sorted(set(scores))
    if len(points) < 3:
        return max(points, key=abs) if points and points[-1] - points[0] > _WIDEST_PAIR else None
    gaps = [max(high - low, 1) for low, high in pairwise(points)]
    if gaps[-1] > 2 * max(gaps[:-1]):
        return points[-1]
    return points[0] if gaps[0] > 2 * max(gaps[1:]) else None
