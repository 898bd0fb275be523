"""Presents a wide table, which has one row for each student, as a table with one row for each response."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from scoring.engine.reading.language import language_tag
from scoring.engine.tables.attempts import Attempt, Attempts, response_id
from scoring.engine.tables.cells import named_apart, number_in
from scoring.engine.tables.chosen_parts import apply_parts
from scoring.engine.tables.found import Reshaped, listed
from scoring.engine.tables.headers import Records
from scoring.engine.tables.names import is_numbered, role_of
from scoring.engine.tables.platforms import NO_SCORE, NO_STUDENT, ColumnContent
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.wide_columns import Layout, Question, layout_of
from scoring.engine.tables.wide_rows import RowKinds
from scoring.engine.text import composed, filled_lines, shortened

_SAMPLED_ROWS = 50
_ROLES = ("item", "student_id", "response", "score", "response_id", "language", "score2", "spans")
_DETAILS = (ColumnContent.SECOND_SCORE, ColumnContent.PROMPT, ColumnContent.MODEL_ANSWER, ColumnContent.FEEDBACK)
_OUT_OF = re.compile(r"\s*(-?[\d.,]*|--)\s*/\s*(\d+(?:[.,]\d+)?)\s*")
_MOST_DIFFERENT = 100


def reshape_wide(
    read: Callable[[], Records], attempts: str, parts: Mapping[int, ColumnContent], *, is_wide: bool
) -> Reshaped | None:
    """None if the table does not look wide, unless a person says that it `is_wide`. `read` starts at the header."""
    records = read()
    header_row, header = next(records)
    layout = layout_of(header, [cells for _, cells in islice(records, _SAMPLED_ROWS) if any(cells)], is_wide=is_wide)
    if layout:
        apply_parts(layout, parts)
    return _WideTable(read, header_row, layout, attempts).reshaped() if layout else None


class _WideTable:
    """A first reading finds the attempts, and the prompts and maximums that stand in cells."""

    def __init__(self, read: Callable[[], Records], header_row: int, layout: Layout, attempts: str) -> None:
        self._read, self._header_row, self._layout = read, header_row, layout
        self._answers = layout.places_of(ColumnContent.ANSWER)
        self._row_kinds = RowKinds(layout)
        self._other_rows: dict[int, tuple[ColumnContent, list[str]]] = {}
        self._named_by: Counter[tuple[int, ...]] = Counter()
        self._problems = Problems()
        others = [
            at for question in layout.questions for part, at in question.places.items() if part != ColumnContent.ANSWER
        ]
        self._cells: dict[int, set[str]] = {at: set() for at in [*others, *layout.kept]}
        """Some of the different cells of each column that is read, but for the answers."""
        self._attempts = Attempts(self._survey(), attempts)
        self._problems.raise_any()
        self._with_maximum: set[int] = set()
        for question in layout.questions:
            self._describe(question)

    def reshaped(self) -> Reshaped:
        return Reshaped(
            f"one row for each student, as in {self._layout.platform.name}",
            self._records,
            {question.item.key: question.item for question in self._layout.questions},
            self._notes(),
            has_answers=bool(self._answers),
            has_attempts=bool(self._attempts.left_out or self._attempts.further),
        )

    def _student_rows(self) -> Records:
        """Each is as wide as the header, with an empty cell after it for any column that a question lacks."""
        records = self._read()
        _, header = next(records)
        width, is_top = len(header), True
        for number, cells in records:
            if not any(map(str.strip, cells)):
                continue
            padded = cells[:width] + [""] * (width + 1 - min(len(cells), width))
            if cells[1:] == header[1:] or cells == ["```"]:
                self._other_rows[number] = (ColumnContent.LEFT_OUT, [])
            elif part := self._row_kinds.part_of(padded, is_top=is_top):
                self._other_rows[number] = (part, [] if part is ColumnContent.LEFT_OUT else padded)
            elif any(map(str.strip, cells[width:])):
                message = f"Row {number} has more cells than the header. Name each column, and put text that holds "
                self._problems.add(number, "", message + "the separator in double quotes.")
            else:
                is_top = False
                yield number, padded

    def _survey(self) -> Iterator[Attempt]:
        layout = self._layout
        unnamed = [at for at, name in enumerate(layout.header) if not name]
        for number, cells in self._student_rows():
            student, places, is_unique = self._student(number, cells)
            self._named_by[places] += 1
            for at, seen in self._cells.items():
                if len(seen) < _MOST_DIFFERENT:
                    seen.add(cells[at])
            if stray := next((cells[at] for at in unnamed if at > places[0] >= 0 and cells[at].strip()), ""):
                message = f'Row {number} has "{shortened(stray)}" in a column with no name. Name it, or empty it.'
                self._problems.add(number, "", message)
            if self._named_by.total() <= _SAMPLED_ROWS:
                self._sample(student, cells)
            order = 0 if layout.attempt is None else number_in(cells[layout.attempt]) or 0
            # In a sheet that records no attempts, a second row may well be another student.
            is_attempt = is_unique and (bool(layout.platform.signs) or layout.attempt is not None)
            # People type their email addresses with and without capitals.
            identity = composed(student.lower() if "@" in student else student)
            yield Attempt(number, identity, is_attempt, self._row_kinds.is_handed_in(cells), order)

    def _sample(self, student: str, cells: list[str]) -> None:
        for question in self._layout.questions:
            answer = cells[question.places.get(ColumnContent.ANSWER, -1)]
            if answer.strip() not in ("", self._layout.platform.no_answer):
                question.item.first_answers[student] = answer

    def _student(self, number: int, cells: list[str]) -> tuple[str, tuple[int, ...], bool]:
        for places, is_unique in self._layout.identifiers:
            name = " ".join(cells[at].strip() for at in places).strip()
            if name.casefold() not in NO_STUDENT:
                return name, places, is_unique
        # The row's number alone would make the next class's file revise this one's responses.
        digest = hashlib.sha256(ascii([cells[at].split() for at in self._answers]).encode()).hexdigest()
        return f"anonymous-{number - self._header_row}-{digest[:6]}", (-1,), False

    def _describe(self, question: Question) -> None:
        item, places = question.item, question.places
        said = {part: {cell.strip() for cell in self._cells.get(at, ())} - {"", "-"} for part, at in places.items()}
        for part, cells in self._other_rows.values():
            columns = (
                (ColumnContent.SCORE, ColumnContent.ANSWER)
                if part is ColumnContent.MAXIMUM
                else (ColumnContent.ANSWER, ColumnContent.SCORE)
            )
            given = [cells[at].strip() for column in columns if (at := places.get(column, len(cells))) < len(cells)]
            said.setdefault(part, set()).update(islice(filter(None, given), 1))
        out_of = [found for cell in said.get(ColumnContent.SCORE, ()) if (found := _OUT_OF.fullmatch(cell))]
        # 1/2 among plain numbers may be half a point.
        if all(" /" in found[0] for found in out_of) or (
            len({found[2] for found in out_of}) == 1
            and all(number_in(cell) is None for cell in said[ColumnContent.SCORE])
        ):
            said.setdefault(ColumnContent.MAXIMUM, set()).update(found[2] for found in out_of)
            self._with_maximum.add(places.get(ColumnContent.SCORE, -1))
        maximums = [number for cell in said.get(ColumnContent.MAXIMUM, ()) if (number := number_in(cell))]
        item.max_score = item.max_score or max(maximums, default=None)
        # Where students were given different questions, each response keeps its own as an attribute.
        if len(said.get(ColumnContent.PROMPT, ())) == 1:
            [item.prompt] = said[ColumnContent.PROMPT]
        if len(said.get(ColumnContent.MODEL_ANSWER, ())) == 1:
            item.model_answers = filled_lines(*said[ColumnContent.MODEL_ANSWER])

    def _score(self, cell: str, place: int) -> str:
        out_of = place in self._with_maximum and _OUT_OF.fullmatch(cell)
        text = out_of[1] if out_of else cell.strip()
        if text.casefold() in NO_SCORE:
            return ""
        number = number_in(text)
        return text if number is None else f"{number:.10g}"

    def _records(self) -> Records:
        layout, no_answer = self._layout, self._layout.platform.no_answer
        details = [part for part in _DETAILS if any(self._varies(question, part) for question in layout.questions)]
        kept = [at for at in layout.kept if any(self._cells[at]) and list(self._named_by) != [(at,)]]
        header = [*_ROLES[:4], *["response_id"] * bool(self._attempts.further)]
        header += ["language"] * (layout.language is not None)
        header += named_apart((layout.header[at] for at in kept), [*_ROLES, *details])
        yield 0, header + list(map(str, details))
        questions = [
            (
                question.item.key,
                question.places.get(ColumnContent.ANSWER, -1),
                question.places.get(ColumnContent.SCORE, -1),
                dict[str, str](),
                [question.places.get(part, -1) for part in details],
            )
            for question in layout.questions
        ]
        for (number, cells), attempt in zip(self._student_rows(), self._attempts.numbers(), strict=True):
            if not attempt:
                continue
            student = self._student(number, cells)[0]
            shared = [response_id(student, attempt)] * bool(self._attempts.further)
            if layout.language is not None:  # A platform may have codes of its own, which its user cannot mend.
                language = cells[layout.language]
                shared.append(language if not layout.platform.signs or language_tag(language) else "")
            shared += [cells[at] for at in kept]
            for key, answer_at, score_at, scores, detail_places in questions:
                answer, cell = cells[answer_at], cells[score_at]
                if (score := scores.get(cell)) is None:
                    score = self._score(cell, score_at)
                    if len(scores) < _MOST_DIFFERENT:
                        scores[cell] = score
                row = [key, student, "" if answer == no_answer else answer, score, *shared]
                yield number, row + [cells[at] for at in detail_places] if details else row

    def _varies(self, question: Question, part: ColumnContent) -> bool:
        is_filled = any(cell.strip() not in ("", "-") for cell in self._cells.get(question.places.get(part, -1), ()))
        of_item = {ColumnContent.PROMPT: question.item.prompt, ColumnContent.MODEL_ANSWER: question.item.model_answers}
        return is_filled and not of_item.get(part)

    def _notes(self) -> list[str]:
        layout, count = self._layout, len(self._layout.questions)
        keys = listed([question.item.key for question in layout.questions])
        notes = [f"The file has one row for each student, and {count:,} question{'s' * (count > 1)}: {keys}."]
        named_by = [" with ".join(f'"{layout.header[at]}"' for at in ats) for ats in self._named_by if ats != (-1,)]
        if named_by:
            notes[0] += f" Students are known by {', or else '.join(named_by)}."
        if unknown := self._named_by[-1,]:
            notes[0] += f" {unknown:,} row{' names' if unknown == 1 else 's name'} no student, and ids are made up."
        if not self._answers:
            notes.append("The file has scores and no answers.")
        elif not self._cells.keys() & {question.places.get(ColumnContent.SCORE) for question in layout.questions}:
            notes[0] += " It has no scores for single questions."
        if not any(role_of(name) or is_numbered(name) or "?" in name for name in layout.header):
            notes.append(
                f"No column has a usual name. If row {self._header_row} is a student's, add a header row above it."
            )
        if layout.left_out:
            notes.append(f"These columns are left out: {listed(layout.left_out)}.")
        if rows := self._other_rows:
            numbers = shortened(", ".join(map(str, rows)), 100)
            subject = f"Row {numbers} holds" if len(rows) == 1 else f"{len(rows):,} rows ({numbers}) hold"
            notes.append(f"{subject} labels, maximums or totals, and no student's responses.")
        return notes + self._attempts.notes()
