"""What is wrong with a table, by row and column, and what merely looks wrong."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from scoring.engine.errors import InputError
from scoring.engine.spreadsheet_damage import DATE_MARK, damage_in

Parsed = TypeVar("Parsed")
_MOST_PROBLEMS = 20
_ROWS_NAMED = 3
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")
_RETYPE = "Format the column as text and enter it again from the source."
_SUSPICIONS = {
    "date": f"looks like a date. A spreadsheet makes one of a fraction such as 3/4. {_RETYPE}",
    "time": f"looks like a time of day. A spreadsheet makes one of a ratio such as 3:4. {_RETYPE}",
    "error": f"is a spreadsheet's error. A spreadsheet takes text that starts with =, + or - for a formula. {_RETYPE}",
    "formula": "is a formula with no stored value, so the response has no score. Save the file from a spreadsheet.",
    "rounded": f"looks like a long id that a spreadsheet has rounded. {_RETYPE}",
}


class CellProblem(NamedTuple):
    row: int
    column: str
    """Empty if the whole row is at fault."""
    message: str

    def __str__(self) -> str:
        return f'Row {self.row}, column "{self.column}": {self.message}' if self.column else self.message


class Problems:
    """Gathers problems, so that a user can mend many at once. The one that makes `most` ends the reading."""

    def __init__(self, most: int = _MOST_PROBLEMS) -> None:
        self.found: list[CellProblem] = []
        self._most = most

    def add(self, row: int, column: str, message: str) -> None:
        self.found.append(CellProblem(row, column, message))
        if self.is_full:
            self.raise_any()

    @property
    def is_full(self) -> bool:
        return len(self.found) >= self._most

    def parsed(self, parse: Callable[[str], Parsed], cell: str, row: int, column: str) -> Parsed | None:
        try:
            return parse(cell)
        except ValueError as error:
            reason = str(error)
        self.add(row, column, reason)
        return None

    def raise_any(self) -> None:
        if self.found:
            self.found.sort(key=lambda problem: problem.row)
            raise BadRowsError(*map(str, self.found), *[f"Stopped after {self._most:,} problems."] * self.is_full)


class BadRowsError(InputError):
    """The table was read, and its `Problems` say what is wrong with its rows."""


class Suspicions:
    """Cells that a spreadsheet may have changed. They are read as they stand, since a student may have meant them.

    `notes` gives what else the reader has to say of the table.
    """

    def __init__(self, notes: Callable[[], list[str]] = list) -> None:
        self._notes = notes
        self._counts: Counter[tuple[str, str]] = Counter()
        self._first: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
        self._partial_count = 0
        self._first_partial = ""

    def check_text(self, cell: str, row: int, column: str) -> None:
        form = damage_in(cell)
        kind = "date" if form.endswith("date") else "time" if form == "short_time" and DATE_MARK in cell else form
        if kind in _SUSPICIONS:
            self.add(kind, cell, row, column)

    def check_id(self, cell: str, row: int, column: str) -> None:
        if "+" in cell and _ROUNDED.fullmatch(cell):
            self.add("rounded", cell, row, column)

    def add(self, kind: str, cell: str, row: int, column: str) -> None:
        """Counts a cell of one of the kinds in `_SUSPICIONS`."""
        self._counts[kind, column] += 1
        if self._counts[kind, column] <= _ROWS_NAMED:
            self._first[kind, column].append((row, cell))

    def add_partial_credit(self, cell: str, row: int, column: str) -> None:
        """Counts a score that is left out because it is no multiple of a quarter."""
        self._partial_count += 1
        self._first_partial = self._first_partial or f'"{cell.strip()}" in row {row}, column "{column}"'

    def warnings(self) -> list[str]:
        """The notes, and then one for each kind of change in each column."""
        sentences = self._notes()
        if count := self._partial_count:
            sentences.append(
                f"Scores are whole numbers, halves or quarters, so {count:,} {'is' if count == 1 else 'are'} left out: "
                f"{self._first_partial}{', and others' * (count > 1)}. Nothing is rounded: each response is read "
                "without that score, and keeps it as the attribute score_as_written. You can also say which "
                "score each one stands for."
            )
        for (kind, column), count in self._counts.items():
            (row, cell), *others = self._first[kind, column]
            rows = ", ".join(str(row) for row, _ in others)
            rest = f" and {count - _ROWS_NAMED:,} more" if count > _ROWS_NAMED else ""
            also = f" The same goes for row{'s' * (count > 2)} {rows}{rest}." if others else ""
            sentences.append(f'Row {row}, column "{column}": "{cell}" {_SUSPICIONS[kind]}{also}')
        return sentences
