"""Reads a table as responses, and reports every bad cell by its row and column."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import islice, repeat
from operator import itemgetter
from typing import IO, NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.parts.names import joined_parts, part_in_column
from scoring.engine.points import Score
from scoring.engine.reading.language import DEFAULT_LANGUAGE, language_tag, number_style
from scoring.engine.spans import Span, parse_spans
from scoring.engine.spreadsheet_damage import damage_in
from scoring.engine.tables.attempts import response_id as id_in_attempt
from scoring.engine.tables.cells import (
    NumberCell,
    code_key,
    column_key,
    is_between_quarters,
    maximum_in,
    parse_score,
    without_maximum,
)
from scoring.engine.tables.column_guesses import guess_columns, guess_note
from scoring.engine.tables.dates import DateCell, marked_if_date
from scoring.engine.tables.labelled_rows import LabelledRows
from scoring.engine.tables.language.finding import (
    FoundLanguage,
    LanguageSigns,
    StoredTexts,
    find_language,
    signs_of_file,
)
from scoring.engine.tables.long_tables import LongTableSurvey
from scoring.engine.tables.names import STUDENT_ROLES, role_of
from scoring.engine.tables.problems import Problems, Suspicions
from scoring.engine.tables.reading import Source, Table
from scoring.engine.text import shortened

CONDITIONS = ("blank", "off_topic", "unreadable")
_MOST_CACHED = 1000
_WORKBOOK_CELLS = frozenset({NumberCell, DateCell})
_ROWS_FOR_LANGUAGE = 2_000
AS_WRITTEN = {"score": "score_as_written", "score2": "score2_as_written"}
"""The attributes that keep partial credit such as 0.33, since a score is a multiple of a quarter."""
Mark = tuple[Score | None, str]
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
    score: Score | None
    score2: Score | None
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
            f"Give a score, {', '.join(CONDITIONS)} or none."
        ) from None


def _with_guesses(source: Source, given: Columns, *, is_guessed: bool, is_text_needed: bool) -> Columns:
    """A table that has a column "response" is in our own format, where "name" or "grade" is only an attribute."""
    if given.response != "response":
        return given
    guess = guess_columns(source)
    response = guess.columns["response"]
    if not is_guessed and {"response", "spans"} & set(map(column_key, guess.header)):
        return given
    # A column of an unknown name is taken only beside known ones, and never where the file may bring scores alone.
    is_likely = is_text_needed and any(guess.columns[role] for role in ("student_id", "item", "score"))
    is_known = role_of(response) == "response" or guess.columns["spans"] or any(map(part_in_column, guess.header))
    if guess.is_of_items or not (is_known or (response and is_likely)):
        return given
    names = asdict(given)
    named = {column_key(name) for role, name in names.items() if name != role}
    for role, name in names.items():
        if name == role and column_key(guess.columns[role]) not in ("", role, *named):
            names[role] = guess.columns[role]
    return Columns(**names)


def _in_language(cell: str, language: str) -> str:
    """Gives a workbook's number the language's decimal sign, and its date the language's form."""
    if isinstance(cell, DateCell):
        return cell.in_language(language)
    has_comma = isinstance(cell, NumberCell) and number_style(language).decimal_comma
    return cell.replace(".", ",") if has_comma else str(cell)


class ResponseTable:
    """`language` stands in where a row gives none. If it is empty, it is found from the file, and `rows` raises
    `WhichLanguageError` at an answer that depends on a doubt about it.
    With `scores=False`, score cells are left unread.

    `codes` says what cells of a score column stand for, as `parse_meaning` takes it. With `is_text_needed=False`,
    the table may have ids and scores alone.

    Columns are also known by their other usual names if none is called "response", or with `is_guessed`.

    A long table gives every row, unless it `chooses_attempts` as a wide one does. If it `describes_items` too, its
    columns of prompts, maximums and model answers go to `found_items` and are no attributes.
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
        is_guessed: bool = False,
        chooses_attempts: bool = False,
        describes_items: bool = False,
        problems: Problems | None = None,
    ) -> None:
        source = stream if isinstance(stream, Source) else Source(stream, encoding=encoding)
        given = columns or Columns()
        self.columns = columns = _with_guesses(source, given, is_guessed=is_guessed, is_text_needed=is_text_needed)
        self._guessed = {role: name for role, name in asdict(columns).items() if name != getattr(given, role)}
        open_table = partial(
            Table,
            source,
            columns.response,
            stand_in=columns.spans,
            hints=list(filter(None, asdict(columns).values())),
            is_key_needed=is_text_needed,
            is_of_responses=True,
        )
        self.table = table = open_table(problems=problems)
        self._places = {role: table.place_of(role, name) for role, name in asdict(columns).items()}
        survey = None
        if not source.reshaped and chooses_attempts:
            # The reading that follows reports the problems.
            survey = LongTableSurvey(open_table(problems=Problems(10**9)), self._places, source.options.attempts)
            self.table = table = open_table(problems=problems)
        self.is_language_chosen = bool(language)
        self.signs = LanguageSigns()
        self.first_items: dict[str, None] = {}
        """Those of the rows that the language is found from."""
        if not language:
            self.signs = self._language_signs(open_table(problems=Problems(10**9)))
            self.table = table = open_table(problems=problems)
        self.stored_texts = StoredTexts()
        """Set it before the rows are read, if they go to items that exist."""
        self._attempts = survey.attempts if survey else None
        self.reshaped = source.reshaped
        self.found_items = source.reshaped.items if source.reshaped else {}
        """What a platform's file says of its items, by key and in the test's order."""
        self.is_scores_alone = False
        """Set it to take only the scores of a platform's file."""
        self.header = table.header
        self.problems = table.problems
        self.suspicions = Suspicions(self._notes)
        self.score_cells: Counter[str] = Counter()
        """How often each different cell stood in a score column."""
        self._chosen_language = language
        self._reads_scores = scores
        self._codes = {code_key(code): parse_meaning(code, meaning) for code, meaning in (codes or {}).items()}
        self._has_partial_credit = False
        self._marks: dict[str, Mark] = {}
        taken = set(self._places.values())
        self._item_columns: dict[str, set[int]] = {}
        if survey and describes_items:
            self.found_items, self._item_columns = survey.items, survey.item_columns
            taken |= survey.columns_of_items_alone
        self._others = [(at, name or f"column {at + 1}") for at, name in enumerate(self.header) if at not in taken]
        self._parts = {part: at for at, name in self._others if (part := part_in_column(name))}
        # The other commands give a result for every response_id, which may well be "model answer".
        response_id = self._places["response_id"] if chooses_attempts else None
        names = [at for at, name in self._others if role_of(name) in (*STUDENT_ROLES, "first_name", "last_name")]
        text = [self._places["response"], self._places["spans"], *self._parts.values()]
        self.labelled_rows = LabelledRows(
            naming=(at for at in (self._places["student_id"], *names, response_id) if at is not None),
            text=(at for at in text if at is not None),
            item=self._places["item"],
        )

    def _language_signs(self, table: Table) -> LanguageSigns:
        signs = signs_of_file(table)
        places = self._places
        said = [at for at, name in enumerate(table.header) if part_in_column(name) or role_of(name) == "prompt"]
        with suppress(InputError):  # The reading that follows reports it.
            for _, cells in islice(table.rows(), _ROWS_FOR_LANGUAGE):
                cell_of = {role: "" if place is None else cells[place] for role, place in places.items()}
                if not cell_of["language"].strip():
                    self.first_items[cell_of["item"].strip()] = None
                    signs.add_texts([cell_of["response"], *(cells[at] for at in said)])
                    signs.scores += [cell_of["score"], cell_of["score2"]]
        return signs

    @cached_property
    def language(self) -> FoundLanguage:
        """That of the rows that name none."""
        if self._chosen_language:
            return FoundLanguage(self._chosen_language)
        if self.has("spans") and not self.reshaped:  # A highlight's language only says which stimulus it is of.
            return self.stored_texts.only_language or FoundLanguage()
        return find_language(self.signs, self.stored_texts)

    def _notes(self) -> list[str]:
        named = [f'"{name}" as {role}' for role, name in self._guessed.items() if role_of(name)]
        by_names = [f"These columns are read by their names: {', '.join(named)}."] if named else []
        of_attempts = self._attempts.notes() if self._attempts else []
        guessed = guess_note(self._guessed.get("response", ""))
        return self.table.notes() + by_names + guessed + of_attempts + self.labelled_rows.notes()

    def has(self, role: str) -> bool:
        is_numbered = role == "response_id" and bool(self._attempts and self._attempts.further)
        return is_numbered or self._places[role] is not None

    @property
    def has_attempts(self) -> bool:
        """Whether any student has several attempts."""
        return self.reshaped.has_attempts if self.reshaped else bool(self._attempts and self._attempts.has_choice)

    @property
    def has_text(self) -> bool:
        return not self.is_scores_alone and (self.has("response") or self.has("spans") or bool(self._parts))

    @property
    def other_columns(self) -> list[str]:
        return [name for _, name in self._others]

    def attributes(self, row: ResponseRow) -> dict[str, str]:
        """The filled cells of all other columns."""
        of_item = self._item_columns.get(row.item, ())
        attributes = {name: str(cell) for at, name in self._others if (cell := row.cells[at]) and at not in of_item}
        if self._has_partial_credit:
            attributes |= {name: cell for role, name in AS_WRITTEN.items() if (cell := self.partial_credit(row, role))}
        return attributes

    def maximum_of(self, row: ResponseRow) -> float:
        """The maximum that the row's score is written with, as in "1.5 / 2", or else 0."""
        place = self._places["score"]
        return maximum_in(row.cells[place]) if place is not None and " / " in row.cells[place] else 0

    def partial_credit(self, row: ResponseRow, role: str) -> str:
        """The cell of "score" or "score2" as it is written, if it is a number that no score can be."""
        place = self._places[role]
        cell = "" if place is None else row.cells[place]
        return cell.strip() if is_between_quarters(cell) and code_key(cell) not in self._codes else ""

    def __iter__(self) -> Iterator[ResponseRow]:
        """Raises `InputError` at the end if any cell was bad."""
        yield from self.rows()
        self.problems.raise_any()

    def rows(self) -> Iterator[ResponseRow]:
        """Bad cells go to `problems`, and are read as empty."""
        problems, suspicions, columns = self.problems, self.suspicions, self.columns
        pick = itemgetter(*(-1 if place is None else place for place in self._places.values()))
        attempts = self._attempts.numbers() if self._attempts else repeat(1)
        numbers_attempts = bool(self._attempts and self._attempts.further)
        answers = {self._places["response"], *self._parts.values()}
        for (number, cells), attempt in zip(self.table.rows(), attempts, strict=False):
            if not attempt or (not self.reshaped and self.labelled_rows.takes(cells)):
                continue
            response, response_id, student_id, item, first, second, language, spans = pick([*cells, ""])
            if numbers_attempts:
                response_id = id_in_attempt(student_id.strip(), attempt)
            is_language_named = bool(language.strip())
            language = language.strip() or self.language.tag
            if not (tag := language_tag(language)):
                problems.add(
                    number, columns.language, f'"{shortened(language)}" is no language. Use a code such as fr-CA.'
                )
            if not is_language_named and self.language.rivals:
                for cell in (response, *(cells[at] for at in self._parts.values())):
                    self.language.check(cell, number)
            if not _WORKBOOK_CELLS.isdisjoint(map(type, cells)):
                shown = [_in_language(cell, tag or DEFAULT_LANGUAGE) for cell in cells]
                cells[:] = [marked_if_date(text, cells[at]) if at in answers else text for at, text in enumerate(shown)]
                response = pick([*cells, ""])[0]
            if damage_in(response):
                suspicions.check_text(response, number, self._place_name(columns.response, item))
            if self._parts and not response.strip():
                response = joined_parts({part: cells[at] for part, at in self._parts.items()})
                if self.reshaped:
                    cells[self.table.require(columns.response)] = response
            for at in self._parts.values():
                suspicions.check_text(cells[at], number, self.header[at])
            suspicions.check_id(response_id, number, columns.response_id)
            suspicions.check_id(student_id, number, columns.student_id)
            score, code = self._mark(first, number, columns.score, item)
            score2, code2 = self._mark(second, number, columns.score2, item)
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

    def _place_name(self, column: str, item: str) -> str:
        """A platform's file has no such column itself, so the item is named too."""
        return f"{column} of {shortened(item)}" if self.reshaped else column

    def _mark(self, cell: str, number: int, column: str, item: str) -> Mark:
        if not (cell and self._reads_scores):
            return None, ""
        is_cached = len(self.score_cells) < _MOST_CACHED or cell in self.score_cells
        if is_cached:
            self.score_cells[cell] += 1
        if mark := self._marks.get(cell):
            return mark
        try:
            mark = self._codes.get(code_key(cell)) or (parse_score(without_maximum(cell)), "")
        except ValueError as error:
            place = self._place_name(column, item)
            if is_between_quarters(cell):
                self._has_partial_credit = True
                self.suspicions.add_partial_credit(cell, number, place)
            elif cell.startswith("="):
                self.suspicions.add("formula", cell, number, column)
            else:
                self.problems.add(number, place, f"{error} If it is a code, say what it stands for.")
            return None, ""
        if is_cached:
            self._marks[cell] = mark
        return mark
