"""What a table with one row for each response says beside its responses: about its items, and about attempts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from scoring.engine.tables.attempts import Attempt, Attempts, identity_of_student
from scoring.engine.tables.cells import number_in
from scoring.engine.tables.found import FoundItem
from scoring.engine.tables.names import places_of
from scoring.engine.tables.reading import Table
from scoring.engine.text import filled_lines, with_plain_line_ends

_DESCRIBING_ROLES = ("prompt", "max_score", "model_answers")
_MOST_ITEMS = 2_001
"""An import refuses a file with more."""


class LongTableSurvey:
    """A first reading of the table, which is made only if its columns or the choice of `attempts` call for one.

    `places` has the column of each role of a response.
    """

    def __init__(self, table: Table, places: Mapping[str, int | None], attempts: str) -> None:
        self._table = table
        self._places = {role: -1 if place is None else place for role, place in places.items()}
        self._describing = {role: place for role in _DESCRIBING_ROLES if (place := self._free_place(role)) is not None}
        self._attempt_place = self._free_place("attempt")
        self._cells: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        """By item and role, up to two of the different cells."""
        may_repeat = places["student_id"] is not None and places["response_id"] is None
        has_attempts = may_repeat and (bool(attempts) or self._attempt_place is not None)
        self.attempts = Attempts(self._survey(), attempts) if has_attempts else None
        if self._describing and not has_attempts:
            for _, cells in table.rows():
                self._note_cells([*cells, ""])
        self.items: dict[str, FoundItem] = {}
        self.item_columns: dict[str, set[int]] = {}
        """By item, the columns that describe it. One that differs between its responses describes those instead."""
        for key, cells_by_role in self._cells.items():
            self._describe(key, {role: min(cells) for role, cells in cells_by_role.items() if len(cells) == 1})

    def _free_place(self, role: str) -> int | None:
        return next((at for at in places_of(role, self._table.header) if at not in self._places.values()), None)

    def _survey(self) -> Iterator[Attempt]:
        places = self._places
        for place, (_, row) in enumerate(self._table.rows()):
            cells = [*row, ""]
            self._note_cells(cells)
            student = cells[places["student_id"]].strip()
            identity = ascii([cells[places["item"]].strip(), identity_of_student(student) or place])
            is_answered = bool((cells[places["response"]] + cells[places["spans"]]).strip())
            order = 0 if self._attempt_place is None else number_in(cells[self._attempt_place]) or 0
            yield Attempt(place, identity, True, is_answered, order)

    def _note_cells(self, cells: list[str]) -> None:
        key = cells[self._places["item"]].strip()
        for role, place in self._describing.items() if key in self._cells or len(self._cells) < _MOST_ITEMS else ():
            if (cell := cells[place].strip()) and len(seen := self._cells[key][role]) < 2:
                seen.add(with_plain_line_ends(cell))

    def _describe(self, key: str, said: dict[str, str]) -> None:
        prompt = said.get("prompt", "")
        item = FoundItem(
            key,
            prompt=prompt if number_in(prompt) is None else "",  # Some tables number their prompts.
            max_score=number_in(said.get("max_score", "")),
            model_answers=filled_lines(said.get("model_answers", "")),
        )
        if columns := {place for role, place in self._describing.items() if getattr(item, role)}:
            self.items[key] = item
            self.item_columns[key] = columns

    @property
    def columns_of_items_alone(self) -> set[int]:
        """The columns that are no response's attribute."""
        return {
            place
            for role, place in self._describing.items()
            if any(place in columns for columns in self.item_columns.values())
            and all(place in self.item_columns.get(key, ()) for key, cells in self._cells.items() if cells.get(role))
        }
