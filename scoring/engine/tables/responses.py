"""Reads a table as responses, and reports every bad cell by its row and column."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import IO, NamedTuple, TypeVar

from scoring.engine.errors import InputError
from scoring.engine.markup.plain import Span
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag
from scoring.engine.tables.cells import column_key, parse_score, parse_spans, shortened
from scoring.engine.tables.reading import Table

_MOST_PROBLEMS = 20
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Columns:
    """The file's name for each column. Only `response` or `spans` must be there, and any that is given another name."""

    response: str = "response"
    response_id: str = "response_id"
    student_id: str = "student_id"
    item: str = "item"
    score: str = "score"
    score2: str = "score2"
    language: str = "language"
    spans: str = "spans"


class Problems:
    """Gathers problems, so that a user can mend many at once."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, row: int, column: str, message: str) -> None:
        self._found.append(f'Row {row}, column "{column}": {message}')
        if len(self._found) == _MOST_PROBLEMS:
            raise InputError(*self._found, f"Stopped after {_MOST_PROBLEMS} problems.")

    def parsed(self, parse: Callable[[str], Parsed], cell: str, row: int, column: str) -> Parsed | None:
        try:
            return parse(cell)
        except ValueError as error:
            reason = str(error)
        self.add(row, column, reason)
        return None

    def raise_any(self) -> None:
        if self._found:
            raise InputError(*self._found)


class ResponseRow(NamedTuple):
    number: int
    cells: list[str]
    response: str
    response_id: str
    student_id: str
    item: str
    language: str
    score: int | None
    score2: int | None
    spans: tuple[Span, ...]


class ResponseTable:
    """`language` stands in where a row gives none. With `scores=False`, score cells are left unread."""

    def __init__(
        self,
        stream: IO[bytes],
        columns: Columns | None = None,
        *,
        encoding: str | None = None,
        language: str = DEFAULT_LANGUAGE,
        scores: bool = True,
    ) -> None:
        self.columns = columns = columns or Columns()
        self.table = table = Table(stream, columns.response, encoding=encoding, stand_in=columns.spans)
        self.header = table.header
        self.problems = Problems()
        self._language = language
        self._reads_scores = scores
        self._places = {
            role: table.find(name) if column_key(name) == role else table.require(name)
            for role, name in asdict(columns).items()
        }

    def has(self, role: str) -> bool:
        return self._places[role] is not None

    def attributes(self, row: ResponseRow) -> dict[str, str]:
        """The filled cells of all other columns."""
        cells = ((at, cell) for at, cell in enumerate(row.cells) if cell and at not in self._places.values())
        return {self.header[at] or f"column {at + 1}": cell for at, cell in cells}

    def __iter__(self) -> Iterator[ResponseRow]:
        """Raises `InputError` at the end if any cell was bad."""
        problems, columns, places = self.problems, self.columns, list(self._places.values())
        for number, cells in self.table:
            response, response_id, student_id, item, score, score2, language, spans = (
                "" if place is None else cells[place] for place in places
            )
            language = language.strip() or self._language
            tag = language_tag(language)
            if not tag:
                problems.add(
                    number, columns.language, f'"{shortened(language)}" is no language. Use a code such as fr-CA.'
                )
            yield ResponseRow(
                number,
                cells,
                response,
                response_id.strip(),
                student_id.strip(),
                item.strip(),
                tag or DEFAULT_LANGUAGE,
                problems.parsed(parse_score, score, number, columns.score) if self._reads_scores else None,
                problems.parsed(parse_score, score2, number, columns.score2) if self._reads_scores else None,
                (problems.parsed(parse_spans, spans, number, columns.spans) or ()) if spans else (),
            )
        problems.raise_any()
