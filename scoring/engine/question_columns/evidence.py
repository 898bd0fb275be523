"""What an item's responses show of a column: whether it holds numbers or marks, and whether the answers follow it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scoring.engine.filling.columns import number_in_cell, plain_cell
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE

_MOSTLY = 0.8
_FEWEST_ANSWERS = 20
_FEWEST_IN_GROUP = 5
_MOST_GROUPS = 10
_FEWEST_SCORED = 5
_FEWEST_ROW_NUMBERS = 10
_SMALL_COUNTS = (-1, 0, 1, 2, 3, 4)
"""As with "yes" and "no", many different questions have one of these for an answer."""
_UNLIKELY = 0.01
_SLIPS = 0.05
_NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,]\d+)*(?:/\d+)?")
_UNIT = re.compile(r"(?<=\d) ?(?:[a-zµ°]{1,12}|°?[CFKLNJVW])(?:/[a-z]{1,3})?[²³]?$")
_MATH = re.compile(r"(?:[\d\s.,;:/+\-−*×÷^=<>()\[\]%$£€¥₹²³√π]|[a-z](?![a-z\d]))+")
_DATE_OR_TIME = re.compile(r"\d+([-/.])\d+\1\d+|\d:\d\d:\d\d")
_LONGEST_CELL = 200
_WORD = re.compile(r"\w+")
_LEADS = ("the", "a", "an", "it", "s", "is", "i", "think", "answer", "because", "they", "there", "are", "to")


class Row(NamedTuple):
    """One response, with its other columns."""

    text: str
    cells: Mapping[str, str]
    language: str = DEFAULT_LANGUAGE
    score: Score | None = None

    def number_in(self, column: str) -> float | None:
        """Give the value of a cell, without its unit."""
        cell = plain_cell(self.cells.get(column, ""), self.language)[:_LONGEST_CELL]
        number = number_in_cell(_UNIT.sub("", cell).removesuffix("%"), self.language)
        return None if number is None else float(number)

    @property
    def numbers(self) -> list[float]:
        """Those that the student wrote, in order. The last is taken for the answer."""
        found = (number_in_cell(written, self.language) for written in _NUMBER.findall(self.text))
        return [float(number) for number in found if number is not None]


def holds_numbers(cells: Sequence[str]) -> bool:
    """Say whether the cells are numbers, perhaps with units, or lists or expressions of numbers."""
    return _share(map(_is_math, cells)) >= _MOSTLY


def _is_math(cell: str) -> bool:
    bare = _UNIT.sub("", plain_cell(cell, DEFAULT_LANGUAGE)[:_LONGEST_CELL])
    return any(map(str.isdigit, bare)) and bool(_MATH.fullmatch(bare)) and not _DATE_OR_TIME.search(bare)


def holds_marks(rows: Sequence[Row], column: str) -> bool:
    """Say whether the column is one of yes and no as 1 and 0, or holds the score or a part of it."""
    values = [row.number_in(column) for row in rows]
    if set(values) == {0, 1}:
        return True
    pairs = [(value, row.score) for value, row in zip(values, rows, strict=True)]
    scored = [(value, score) for value, score in pairs if value is not None and score is not None]
    if len(scored) < _FEWEST_SCORED or len({score for _, score in scored}) < 2:
        return False
    is_part = 0 in values and _share(0 <= value <= score for value, score in scored) >= _MOSTLY
    is_on_scale = max(value for value, _ in scored) <= max(score for _, score in scored)
    return is_on_scale and (is_part or _share(value == score for value, score in scored) >= _MOSTLY)


def counts_rows(cells: Sequence[str]) -> bool:
    """Say whether the cells, which are the first of their column, count from 0 or 1."""
    counts = ([str(start + place) for place in range(len(cells))] for start in (0, 1))
    return len(cells) >= _FEWEST_ROW_NUMBERS and list(cells) in counts


def is_unrelated(rows: Sequence[Row], column: str, *, is_alone: bool) -> bool:
    """Say whether there are enough answers to show that they are the same whatever the column holds.

    Unless it `is_alone` in doubt, another column may hide its effect, and so more is asked.
    """
    rows = [row for row in rows if row.text.strip()]
    if len(rows) < _FEWEST_ANSWERS:
        return False
    numbers = [row.numbers for row in rows]
    values = [row.number_in(column) for row in rows]
    if _is_quoted(values, numbers) or _are_copies_scored_apart(rows):
        return False
    answers = [written[-1] if written else _first_words(row.text) for row, written in zip(rows, numbers, strict=True)]
    by_cell: dict[tuple[float, str], list[object]] = defaultdict(list)
    for row, value, answer in zip(rows, values, answers, strict=True):
        by_cell[value or 0, row.cells[column]].append(answer)
    groups = [by_cell[cell] for cell in sorted(by_cell)]
    # Where each value was given to several students, the groups would show any effect that it has.
    is_each_tried = min(map(len, groups)) >= _FEWEST_IN_GROUP
    if _has_own_answer(groups if is_each_tried else _pooled(groups, len(rows)), Counter(answers)):
        return False
    finals = Counter(written[-1] for written in numbers if written)
    if 3 * finals.total() < len(rows):
        return is_each_tried or not _is_a_choice(rows)
    [(commonest, count)] = finals.most_common(1)
    is_shared = 3 * count >= finals.total() and commonest not in _SMALL_COUNTS
    are_few = 3 * sum(count for _, count in finals.most_common(3)) >= finals.total()
    return is_shared or (are_few and is_alone and min(map(len, groups)) >= 2 * _FEWEST_IN_GROUP)


def _is_quoted(values: Sequence[float | None], numbers: Sequence[list[float]]) -> bool:
    """Whether students write their own number far more often than they write another student's."""
    quoted = sum(value in written for value, written in zip(values, numbers, strict=True))
    counts = Counter(values)
    by_chance = sum(counts[number] for written in numbers for number in set(written)) / len(values)
    return quoted > 1.5 * by_chance + 2 * math.sqrt(by_chance) + 1


def _are_copies_scored_apart(rows: Sequence[Row]) -> bool:
    """Whether people gave equal answers different scores more often than slips would explain."""
    scores: dict[str, Counter[Score]] = defaultdict(Counter)
    for row in rows:
        if row.score is not None:
            scores[row.text.strip().casefold()][row.score] += 1
    dissenting = sum(given.total() - max(given.values()) for given in scores.values())
    return dissenting > 1 + _SLIPS * sum(given.total() - 1 for given in scores.values())


def _first_words(text: str) -> str:
    return " ".join([word for word in _WORD.findall(text[:_LONGEST_CELL].casefold()) if word not in _LEADS][:3])


def _is_a_choice(rows: Sequence[Row]) -> bool:
    """Whether nearly all begin in one of a few ways, as with "yes" and "no"."""
    openings = Counter(_first_words(row.text).partition(" ")[0] for row in rows)
    return sum(count for _, count in openings.most_common(3)) >= _MOSTLY * len(rows)


def _pooled(groups: Sequence[list[object]], total: int) -> list[list[object]]:
    """Joins the groups of neighbouring values until each is large enough to judge."""
    pools: list[list[object]] = [[]]
    for group in groups:
        if len(pools[-1]) >= max(_FEWEST_IN_GROUP, total / _MOST_GROUPS):
            pools.append([])
        pools[-1] += group
    return pools


def _has_own_answer(groups: Sequence[list[object]], everyone: Counter[object]) -> bool:
    """Whether some group's commonest answer is far rarer among all the others."""
    for group in groups:
        [(answer, count)] = Counter(group).most_common(1)
        elsewhere = (everyone[answer] - count + 0.5) / (everyone.total() - len(group) + 1)
        is_marked = count >= max(2 * elsewhere, 0.15) * len(group)
        if is_marked and _chance_of_at_least(count, len(group), elsewhere) < _UNLIKELY:
            return True
    return False


def _chance_of_at_least(count: int, trials: int, chance: float) -> float:
    terms = (
        math.comb(trials, hits) * chance**hits * (1 - chance) ** (trials - hits) for hits in range(count, trials + 1)
    )
    return sum(terms)


def _share(facts: Iterable[bool]) -> float:
    counts = Counter(facts)
    return counts[True] / max(counts.total(), 1)
