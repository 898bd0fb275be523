"""Turns a table of scored responses into a table of students."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from gradebook.engine.totals import Repeats, counted_place, total_of
from scoring.engine.errors import InputError
from scoring.engine.points import Score, as_score, read_score
from scoring.engine.tables.cells import column_key, number_in, parse_score, without_maximum
from scoring.engine.tables.column_guesses import guess_columns
from scoring.engine.tables.reading import Source, Table
from scoring.engine.tables.responses import CONDITIONS
from scoring.engine.text import shortened

SCORE_COLUMNS = ("final_score", "code", "score", "machine_score")
"""The first that is filled counts. An export has a rater's condition code in `code`, in place of a final score."""
NO_SCORE_COLUMN = 'There is no column of scores. It must be called "final_score", "score" or "machine_score".'


class ScoredTable:
    """Gathers the scores of each student and item, both in the order in which they first come."""

    def __init__(self, repeats: Repeats = Repeats.AGREED) -> None:
        self._repeats = repeats
        self._items: dict[str, None] = {}
        self._students: dict[str, dict[str, list[Score | None]]] = defaultdict(lambda: defaultdict(list))
        self._conditions = 0

    def add(self, item: str, student_id: str, cells: Iterable[tuple[str, str]]) -> None:
        """Takes one response, with its cells of `SCORE_COLUMNS` by name. Raises `ValueError` with the reason."""
        if not student_id.strip():
            raise ValueError("It names no student.")
        if not item.strip():
            raise ValueError("It names no item.")
        self._items[item.strip()] = None
        self._students[student_id.strip()][item.strip()].append(self._first_score(cells))

    def _first_score(self, cells: Iterable[tuple[str, str]]) -> Score | None:
        for name, cell in cells:
            if column_key(cell) in CONDITIONS:
                self._conditions += 1
                return 0
            if name != "code" and (score := _score_in(cell, name)) is not None:
                return score
        return None

    def rows(self) -> Iterator[list[str | Score | None]]:
        """Gives the header, and then a row for each student."""
        yield ["student_id", *(f"item:{item}" for item in self._items), "total", "missing"]
        for student_id, given in self._students.items():
            scores = [self._counted(given.get(item, ())) for item in self._items]
            yield [student_id, *scores, *total_of(scores, [1] * len(scores))]

    def _counted(self, scores: Sequence[Score | None]) -> Score | None:
        place = counted_place(scores, self._repeats)
        return None if place is None else scores[place]

    def notes(self) -> list[str]:
        """Gives sentences on what was not simply added up."""
        notes = []
        repeated = [name for name, given in self._students.items() if any(len(scores) > 1 for scores in given.values())]
        if repeated:
            notes.append(
                f"These students have several responses to one item: {shortened(', '.join(repeated), 200)}. "
                f"The score that counts is {self._repeats.wording}. You can choose the first, the last or the highest."
            )
        if self._conditions:
            notes.append(f"Responses with a condition code, such as blank, earn 0 points: {self._conditions:,}.")
        return notes


@lru_cache(maxsize=1024)  # A column of scores has few different cells.
def _score_in(cell: str, column: str) -> Score | None:
    """A platform's score, such as 0.33, need not be a multiple of a quarter to be added up."""
    text = without_maximum(cell)
    for read in (read_score, number_in):
        if (number := read(text)) is not None:
            return as_score(number)
    try:
        return parse_score(text)
    except ValueError:
        raise ValueError(f'Its {column}, "{shortened(cell)}", is no number. Leave it empty for no score.') from None


def read_scored(source: Source, repeats: Repeats = Repeats.AGREED) -> tuple[ScoredTable, list[str]]:
    """Reads any file that can be imported, even without the responses' text. Also gives notes on the reading."""
    guessed = guess_columns(source).columns
    table = Table(source, "response", hints=["item", "student_id"], is_key_needed=False, is_of_responses=True)
    item_at = table.require(guessed["item"] or "item")
    student_at = table.require(guessed.get("student_id") or "student_id")
    places = {name: place for name in SCORE_COLUMNS if (place := table.find(name)) is not None}
    # Beside our own columns, one called "grade" is the student's year, so a guess is only the last resort.
    if not places.keys() - {"code"}:
        if not guessed.get("score"):
            raise InputError(NO_SCORE_COLUMN)
        places["score"] = table.require(guessed["score"])
    scored = ScoredTable(repeats)
    for number, cells in table:
        try:
            scored.add(cells[item_at], cells[student_at], ((name, cells[place]) for name, place in places.items()))
        except ValueError as error:
            table.problems.add(number, "", f"Row {number}: {error}")
    return scored, [*table.notes(), *scored.notes()]
