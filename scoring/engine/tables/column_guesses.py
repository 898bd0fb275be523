"""Proposes which column is which, from their usual names and their cells."""

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.parts.names import part_in_column
from scoring.engine.tables.cells import number_in
from scoring.engine.tables.items import ITEM_COLUMNS, ITEM_TEXTS
from scoring.engine.tables.names import STUDENT_ROLES, places_of, plain_name, role_of
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source, Table
from scoring.engine.text import shortened

RESPONSE_COLUMNS = ("response", "response_id", "student_id", "item", "score", "score2", "language", "spans")
_SAMPLED_ROWS = 200


class ColumnGuess(NamedTuple):
    header: list[str]
    is_of_items: bool
    columns: dict[str, str]
    """For each column of a table of responses or of items, the file's name, or an empty one."""


def guess_columns(source: Source) -> ColumnGuess:
    """Says whether the table is of responses or of items, and which of its columns has each role."""
    roles = (*RESPONSE_COLUMNS, *ITEM_COLUMNS)
    problems = Problems(10**9)  # They are reported by the reading that follows.
    table = Table(source, "response", stand_in="spans", is_key_needed=False, is_of_responses=True, problems=problems)
    header = table.header
    if source.reshaped:
        return ColumnGuess(header, source.reshaped.is_of_items, {role: role * (role in header) for role in roles})
    columns = {role: _named(table, role) for role in roles}
    has_text = bool(columns["response"] or columns["spans"]) or any(map(part_in_column, header))
    rows = _first_rows(table)
    # A French "note" is a score, and an English one is a remark.
    if plain_name(columns["score"]) == "note":
        place = table.require(columns["score"])
        columns["score"] *= any(number_in(cells[place]) is not None for cells in rows)
    has_scores = bool(columns["score"] or columns["score2"])
    title = columns["title"] or _named(table, "name")
    is_titles = bool(title) and set(header) <= {title, *(columns[role] for role in ITEM_COLUMNS)}
    has_details = is_titles or any(columns[role] for role in (*ITEM_TEXTS.values(), "max_score"))
    if has_details and not (has_text or has_scores):
        return ColumnGuess(header, True, columns | {"item": columns["item"] or columns["response_id"], "title": title})
    if has_details and not has_text and _has_a_row_for_each_item(table, columns, rows):
        return ColumnGuess(header, True, columns | {"max_score": columns["max_score"] or columns["score"]})
    # Beside a first or a last name, "Name" is only the other half.
    is_split = bool(places_of("first_name", header) or places_of("last_name", header))
    students = (_named(table, role) for role in STUDENT_ROLES if not (is_split and role == "name"))
    columns["student_id"] = next(filter(None, students), "")
    if not has_text:
        columns["response"] = _wordiest(header, rows, set(columns.values()), is_needed=not has_scores)
    return ColumnGuess(header, False, columns)


def _has_a_row_for_each_item(table: Table, columns: dict[str, str], rows: list[list[str]]) -> bool:
    """In such a table, "Points" are what the item is worth."""
    if not columns["item"] or any(_named(table, role) for role in (*STUDENT_ROLES, "response_id")):
        return False
    place = table.require(columns["item"])
    return len({cells[place] for cells in rows}) == len(rows)


def guess_note(response_column: str) -> list[str]:
    """Says so if a column whose name is not a usual one was guessed to hold the responses."""
    if not response_column or role_of(response_column) == "response":
        return []
    return [
        f'No column has a usual name for responses, so "{shortened(response_column)}" is taken, which has the most '
        "text. If each row is one student, with a column for each question, choose that in the preview (with mpt "
        "convert, by --wide)."
    ]


def _first_rows(table: Table) -> list[list[str]]:
    rows = []
    with suppress(InputError):  # The reading that follows reports it.
        for _, cells in islice(table.rows(), _SAMPLED_ROWS):
            rows.append(cells)
    return rows


def _named(table: Table, role: str) -> str:
    places = [table.find(role), *places_of(role, table.header)]
    return next((table.header[place] for place in places if place is not None), "")


def _wordiest(header: list[str], rows: list[list[str]], taken: set[str], *, is_needed: bool) -> str:
    """Beside ids and scores, it must look like sentences, since such a file may bring scores alone."""
    free = {name: [cells[at] for cells in rows] for at, name in enumerate(header) if name and name not in taken}
    free = {name: cells for name, cells in free.items() if not role_of(name)} or free
    name = max(free, key=lambda name: sum(map(len, set(free[name]))), default="")
    return name if name and (is_needed or sum(cell.count(" ") for cell in set(free[name])) >= 2 * len(rows)) else ""
