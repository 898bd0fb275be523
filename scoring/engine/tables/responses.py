"""Reads a table as responses, and reports every bad cell by its row and column."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from operator import itemgetter
from typing import IO, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag
from scoring.engine.spans import Span, parse_spans
from scoring.engine.tables.cells import code_key, column_key, parse_score
from scoring.engine.tables.problems import Problems, Suspicions
from scoring.engine.tables.reading import Source, Table
from scoring.engine.text import shortened

CONDITIONS = ("blank", "off_topic", "unreadable")
_MOST_CACHED = 1000
Mark = tuple[int | None, str]
"""A score, or a condition, or neither."""


@dataclass(frozen=True)
class Columns:
    """The file's name for each column. Only `response` or `spans` must be there, and any that is given another name.

    An empty name says that the file has no such column, whatever its own are called.
    """

    response: str = "response"
    response_id: str = "response_id"
    student_id: str = "student_id"
    item: str = "item"
    score: str = "score"
    score2: str = "score2"
    language: str = "language"
    spans: str = "spans"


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
    code: str = ""
    """The condition that stands in place of `score`."""
    code2: str = ""

    @property
    def marks(self) -> tuple[Mark, Mark]:
        return (self.score, self.code), (self.score2, self.code2)


def parse_meaning(code: str, meaning: str) -> Mark:
    """What a code in a score column stands for: a score, a condition, or "none"."""
    if column_key(meaning) in CONDITIONS:
        return None, column_key(meaning)
    try:
        return parse_score(meaning), ""
    except ValueError:
        raise InputError(
            f'The code "{shortened(code)}" cannot stand for "{shortened(meaning)}". '
            f"Give a whole number, {', '.join(CONDITIONS)} or none."
        ) from None


class ResponseTable:
    """`language` stands in where a row gives none. With `scores=False`, score cells are left unread.

    `codes` says what cells of a score column stand for, as `parse_meaning` takes it. With `is_text_needed=False`,
    the table may have ids and scores alone.
    """

    def __init__(
        self,
        stream: IO[bytes] | Source,
        columns: Columns | None = None,
        *,
        encoding: str | None = None,
        language: str = DEFAULT_LANGUAGE,
        scores: bool = True,
        codes: Mapping[str, str] | None = None,
        is_text_needed: bool = True,
        problems: Problems | None = None,
    ) -> None:
        self.columns = columns = columns or Columns()
        self.table = table = Table(
            stream,
            columns.response,
            encoding=encoding,
            stand_in=columns.spans,
            hints=list(filter(None, asdict(columns).values())),
            is_key_needed=is_text_needed,
            problems=problems,
        )
        self.header = table.header
        self.problems = table.problems
        self.suspicions = Suspicions()
        self.score_cells: Counter[str] = Counter()
        """How often each different cell stood in a score column."""
        self._language = language
        self._reads_scores = scores
        self._codes = {code_key(code): parse_meaning(code, meaning) for code, meaning in (codes or {}).items()}
        self._marks: dict[str, Mark] = {}
        self._places = {role: table.place_of(role, name) for role, name in asdict(columns).items()}
        taken = set(self._places.values())
        self._others = [(at, name or f"column {at + 1}") for at, name in enumerate(self.header) if at not in taken]

    def has(self, role: str) -> bool:
        return self._places[role] is not None

    @property
    def has_text(self) -> bool:
        return self.has("response") or self.has("spans")

    @property
    def other_columns(self) -> list[str]:
        return [name for _, name in self._others]

    def attributes(self, row: ResponseRow) -> dict[str, str]:
        """The filled cells of all other columns."""
        return {name: cell for at, name in self._others if (cell := row.cells[at])}

    def __iter__(self) -> Iterator[ResponseRow]:
        """Raises `InputError` at the end if any cell was bad."""
        yield from self.rows()
        self.problems.raise_any()

    def rows(self) -> Iterator[ResponseRow]:
        """Bad cells go to `problems`, and are read as empty."""
        problems, suspicions, columns = self.problems, self.suspicions, self.columns
        pick = itemgetter(*(-1 if place is None else place for place in self._places.values()))
        for number, cells in self.table.rows():
            response, response_id, student_id, item, first, second, language, spans = pick([*cells, ""])
            language = language.strip() or self._language
            if not (tag := language_tag(language)):
                problems.add(
                    number, columns.language, f'"{shortened(language)}" is no language. Use a code such as fr-CA.'
                )
            suspicions.check_text(response, number, columns.response)
            suspicions.check_id(response_id, number, columns.response_id)
            suspicions.check_id(student_id, number, columns.student_id)
            score, code = self._mark(first, number, columns.score)
            score2, code2 = self._mark(second, number, columns.score2)
            yield ResponseRow(
                number,
                cells,
                response,
                response_id.strip(),
                student_id.strip(),
                item.strip(),
                tag or DEFAULT_LANGUAGE,
                score,
                score2,
                (problems.parsed(parse_spans, spans, number, columns.spans) or ()) if spans else (),
                code,
                code2,
            )

    def _mark(self, cell: str, number: int, column: str) -> Mark:
        if not (cell and self._reads_scores):
            return None, ""
        is_cached = len(self.score_cells) < _MOST_CACHED or cell in self.score_cells
        if is_cached:
            self.score_cells[cell] += 1
        if mark := self._marks.get(cell):
            return mark
        try:
            mark = self._codes.get(code_key(cell)) or (parse_score(cell), "")
        except ValueError as error:
            self.problems.add(number, column, f"{error} If it is a code, say what it stands for.")
            return None, ""
        if is_cached:
            self._marks[cell] = mark
        return mark
