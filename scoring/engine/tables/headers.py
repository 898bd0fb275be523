"""Finds the header, which may have a title above it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import column_key

ROWS_ABOVE_HEADER = 30
Records = Iterator[tuple[int, list[str]]]
"""The header and then each row, with the number that a spreadsheet or an editor shows beside it."""


class Sought(NamedTuple):
    """The names by which a header is known."""

    keys: Sequence[str]
    """The first row with the first of these, or else with the second, and so on."""
    hints: Sequence[str] = ()
    """Failing that, the row with the most of these."""

    def match(self, rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
        """How good the best row is, from 0 down, and its place."""
        names = [set(map(column_key, cells)) for cells in rows]
        for rank, key in enumerate(self.keys):
            for place, own in enumerate(names):
                if column_key(key) in own:
                    return -rank, place
        hints = set(map(column_key, self.hints))
        hits = [len(own & hints) for own in names]
        return (-len(self.keys), hits.index(max(hits))) if any(hits) else None

    def fit(self, header: Sequence[str]) -> bool:
        """Whether the row has more than one known name, or no other."""
        names = set(map(column_key, filter(str.strip, header)))
        return len(names & set(map(column_key, [*self.keys, *self.hints]))) >= min(len(names), 2)

    def place_in(self, rows: Sequence[Sequence[str]]) -> int:
        filled = [
            (place, count) for place, cells in enumerate(rows) if (count := sum(map(bool, map(str.strip, cells))))
        ]
        if not filled:
            raise InputError("The file is empty.")
        # With no name to go by, the first row of several cells is the one whose columns are worth listing.
        return found[1] if (found := self.match(rows)) else max(filled[:5], key=lambda row: min(row[1], 2))[0]
