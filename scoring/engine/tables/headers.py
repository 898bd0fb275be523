"""Finds the header, which may have a title above it and may take two rows."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import column_key
from scoring.engine.tables.names import is_numbered, role_of

ROWS_ABOVE_HEADER = 30
Records = Iterator[tuple[int, list[str]]]
"""The header and then each row, with the number that a spreadsheet or an editor shows beside it."""
_NEARLY = 0.75
_NAMED_BY_USER = 10_000


class Sought(NamedTuple):
    """The names by which a header is known, beside the usual ones. It is the first row that has about the most."""

    keys: Sequence[str]
    """The column that matters most, and any that may stand in for it."""
    hints: Sequence[str] = ()
    row: int | None = None
    """The header's number, if the user has given it."""

    def has_key(self, cells: Sequence[str]) -> bool:
        """Whether the row has a key column, under that name or another usual one."""
        keys = set(map(column_key, self.keys))
        return any(column_key(cell) in keys or role_of(cell) in keys for cell in cells if cell)

    def merit(self, cells: Sequence[str]) -> int:
        """How much the row looks like the header. One known word is not enough, since a response may be that word."""
        names = {column_key(cell): cell for cell in cells if cell.strip()}
        given = set(map(column_key, [*self.keys, *self.hints]))
        known = sum(key in given or bool(role_of(cell)) for key, cell in names.items())
        numbered = sum(map(is_numbered, names.values()))
        merit = known + (numbered if numbered > 1 else 0) + self.has_key(cells)
        is_named = any(column_key(key) in names and role_of(key) != column_key(key) for key in self.keys)
        return merit + _NAMED_BY_USER * is_named if merit > 1 else 0

    def match(self, rows: Sequence[Sequence[str]]) -> int | None:
        """The header's place, if any row has known names."""
        merits = list(map(self.merit, rows))
        best = max(merits, default=0)
        enough = best - (1 - _NEARLY) * (best % _NAMED_BY_USER)
        return next(place for place, merit in enumerate(merits) if merit >= enough) if best else None

    def fit(self, header: Sequence[str]) -> bool:
        """Whether the row has more than one known name, or no other."""
        names = set(filter(str.strip, header))
        given = set(map(column_key, [*self.keys, *self.hints]))
        return sum(column_key(name) in given or bool(role_of(name)) for name in names) >= min(len(names), 2)

    def place_in(self, rows: Sequence[Sequence[str]]) -> int:
        """The place of the header's first row."""
        filled = [
            (place, count) for place, cells in enumerate(rows) if (count := sum(map(bool, map(str.strip, cells))))
        ]
        if not filled:
            raise InputError("The file is empty.")
        if self.row:
            if self.row - 1 not in dict(filled):
                raise InputError(f"Row {self.row} is empty or past row {ROWS_ABOVE_HEADER}, so it is not the header.")
            return self.row - 1
        place = self.match(rows)
        if place is None:  # With no name to go by, the first row of several cells is the one worth listing.
            return max(filled[:5], key=lambda row: min(row[1], 2))[0]
        return place - 1 if place and joined_header(rows[place - 1], rows[place]) else place


def joined_header(upper: Sequence[str], lower: Sequence[str]) -> list[str] | None:
    """One row of names, if the upper row heads groups of columns that the lower row tells apart."""
    groups: list[tuple[str, list[str]]] = []
    for above, below in zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue=""):
        if above or not (groups and below and groups[-1][1][0] != groups[-1][0]):
            groups.append((above, []))
        groups[-1][1].append(below)
    spread = [names for above, names in groups if above and len(names) > 1]
    if not spread or sum(bool(above) for above, _ in groups) < 2:
        return None
    if not all(map(_tell_apart, spread)):
        return None
    if any(above and names[0] not in ("", above) for above, names in groups if len(names) == 1):
        return None
    below_all = [name for _, names in groups for name in names]
    return [_joined(above, name, is_repeated=below_all.count(name) > 1) for above, names in groups for name in names]


def _tell_apart(names: list[str]) -> bool:
    """Whether they name the columns of one group, as "Answer" and "Score" do, or "Q1" and "Q2"."""
    are_known = any(map(role_of, names)) or all(map(is_numbered, names))
    return are_known and all(names) and len(set(names)) == len(names)


def _joined(above: str, below: str, *, is_repeated: bool) -> str:
    if below in ("", above):
        return above
    if is_repeated or (is_numbered(above) and not is_numbered(below)):
        is_sentence = len(above.split()) > 2 or above.endswith("?")  # Its own last word may be "answer" or "points".
        return f"{above} – {below}" if is_sentence else f"{above} {below}"
    return role_of(below) if role_of(above) == "score" and role_of(below) in ("score", "score2") else below


def with_one_header(records: Records) -> Records:
    """The same records, with a header of two rows made into one."""
    top = list(islice(records, 2))
    if len(top) == 2 and (header := joined_header(top[0][1], top[1][1])):
        top = [(top[1][0], header)]
    return chain(top, records)
