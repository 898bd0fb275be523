"""Presents a wide table, which has one row for each student, as a table with one row for each response."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import islice

from scoring.engine.reading.language import language_tag
from scoring.engine.tables.attempts import Attempt, Attempts, identity_of_student, response_id
from scoring.engine.tables.cells import named_apart, number_in
from scoring.engine.tables.found import ROLES, Reshaped, listed
from scoring.engine.tables.headers import Records
from scoring.engine.tables.names import is_numbered, role_of
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.wide.chosen_parts import apply_parts
from scoring.engine.tables.wide.columns import Layout, Question, layout_of
from scoring.engine.tables.wide.platforms import NO_SCORE, NO_STUDENT, ColumnContent
from scoring.engine.tables.wide.question_parts import with_parts_joined
from scoring.engine.tables.wide.rows import RowKinds
from scoring.engine.text import filled_lines, shortened

_SAMPLED_ROWS = 50
_DETAILS = (ColumnContent.SECOND_SCORE, ColumnContent.PROMPT, ColumnContent.MODEL_ANSWER, ColumnContent.FEEDBACK)
_OUT_OF = re.compile(r"\s*(-?[\d.,]*|--)\s*/\s*(\d+(?:[.,]\d+)?)\s*")
_MOST_DIFFERENT = 100


def reshape_wide(
    read: Callable[[], Records],
    attempts: str,
    parts: Mapping[int, ColumnContent],
    question_parts: str,
    known_items: Collection[str],
    *,
    is_wide: bool,
) -> Reshaped | None:
    """None if the table does not look wide, unless a person says that it `is_wide`. `read` starts at the header."""
    records = read()
    header_row, header = next(records)
    layout = layout_of(header, [cells for _, cells in islice(records, _SAMPLED_ROWS) if any(cells)], is_wide=is_wide)
    if not layout:
        return None
    apply_parts(layout, parts)
    table = _WideTable(read, header_row, layout, attempts).reshaped()
    return with_parts_joined(table, layout.questions, question_parts, known_items)


class _WideTable:
    """A first reading finds the attempts, and the prompts and maximums that stand in cells."""

    def __init__(self, read: Callable[[], Records], header_row: int, layout: Layout, attempts: str) -> None:
        self._read, self._header_row, self._layout = read, header_row, layout
        self._answers = layout.places_of(ColumnContent.ANSWER)
        self._row_kinds = RowKinds(layout)
        self._other_rows: dict[int, tuple[ColumnContent, list[str]]] = {}
        self._trial_rows: set[int] = set()
        self._unfinished_rows: set[int] = set()
        self._reads_unfinished = attempts == "all"
        self._doubtful_rows: dict[str, int] = {}
        """By a word such as "max", the first row that is read as a student of that name."""
        self._unanswered = set(self._answers)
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
        self._text_blocks = [question.item.key for question in layout.questions if self._is_text_block(question)]
        self._left_out = layout.left_out
        layout.questions = [question for question in layout.questions if question.item.key not in self._text_blocks]
        for question in layout.questions:
            self._describe(question)

    def reshaped(self) -> Reshaped:
        return Reshaped(
            f"one row for each student, as in {self._layout.platform.name}",
            self._records,
            {question.item.key: question.item for question in self._layout.questions},
            self._notes(),
            has_answers=bool(self._answers),
            has_attempts=self._attempts.has_choice or bool(self._unfinished_rows),
            written_header=self._layout.header,
            written_scores=[
                cell for at in self._layout.places_of(ColumnContent.SCORE) for cell in self._cells.get(at, ())
            ],
        )

    def _student_rows(self) -> Records:
        """Each is as wide as the header, with an empty cell after it for any column that a question lacks."""
        records = self._read()
        _, header = next(records)
        width, is_top, follows_summary = len(header), True, False
        for number, cells in records:
            if not any(map(str.strip, cells)):
                continue
            padded = cells[:width] + [""] * (width + 1 - min(len(cells), width))
            if cells[1:] == header[1:] or cells == ["```"]:
                self._other_rows[number] = (ColumnContent.LEFT_OUT, [])
            elif part := self._row_kinds.part_of(padded, is_top=is_top, follows_summary=follows_summary):
                self._other_rows[number] = (part, [] if part is ColumnContent.LEFT_OUT else padded)
                # Students may follow a heading, such as "Class 7B", which has no figures.
                follows_summary = not is_top and sum(map(bool, cells)) > 1
            elif any(map(str.strip, cells[width:])):
                message = f"Row {number} has more cells than the header. Name each column, and put text that holds "
                self._problems.add(number, "", message + "the separator in double quotes.")
            elif self._row_kinds.is_trial(padded):
                self._trial_rows.add(number)
            elif self._row_kinds.is_unfinished(padded) and not self._reads_unfinished:
                self._unfinished_rows.add(number)
            else:
                is_top = follows_summary = False
                yield number, padded

    def _survey(self) -> Iterator[Attempt]:
        layout = self._layout
        unnamed = [at for at, name in enumerate(layout.header) if not name and at not in self._cells]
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
            self._unanswered = {at for at in self._unanswered if not cells[at].strip()}
            if name := self._row_kinds.label_or_name(cells):
                self._doubtful_rows.setdefault(name, number)
            order = 0 if layout.attempt is None else number_in(cells[layout.attempt]) or 0
            # In a sheet that records no attempts, a second row may well be another student.
            is_attempt = is_unique and (bool(layout.platform.signs) or layout.attempt is not None)
            yield Attempt(number, identity_of_student(student), is_attempt, self._row_kinds.is_answered(cells), order)

    def _sample(self, student: str, cells: list[str]) -> None:
        for question in self._layout.questions:
            answer = cells[question.places.get(ColumnContent.ANSWER, -1)]
            if answer.strip() not in ("", self._layout.platform.no_answer):
                question.item.first_answers[student] = answer

    def _is_text_block(self, question: Question) -> bool:
        if (
            not self._layout.platform.has_text_blocks
            or question.places.get(ColumnContent.ANSWER) not in self._unanswered
        ):
            return False
        if (place := question.places.get(ColumnContent.SCORE)) is None:
            return True
        is_worth_nothing = question.item.max_score == 0 or not self._layout.header[place]
        return is_worth_nothing or (question.item.max_score is None and not any(self._cells[place]))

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
        header = [*ROLES[:4], *["response_id"] * bool(self._attempts.further)]
        header += ["language"] * (layout.language is not None)
        header += named_apart((layout.header[at] for at in kept), [*ROLES, *details])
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
        layout = self._layout
        asked = [
            question for question in layout.questions if ColumnContent.ANSWER in question.places
        ] or layout.questions
        count, keys = len(asked), listed([question.item.key for question in asked])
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
        if self._left_out:
            notes.append(f"These columns are left out: {listed(self._left_out)}.")
        first = min(self._answers, default=len(layout.header))
        if later := [layout.header[at] for at in layout.kept if at > first and not role_of(layout.header[at])]:
            notes.append(f"These columns are no questions, and are kept with each response: {listed(later)}.")
        if self._text_blocks:
            notes.append(
                f"These questions have no answers and no points, and are left out: {listed(self._text_blocks)}."
            )
        return notes + self._notes_on_rows() + self._attempts.notes()

    def _notes_on_rows(self) -> list[str]:
        contents: list[tuple[Collection[int], str]] = [
            (self._other_rows, "labels, maximums or totals, and no student's responses."),
            (self._trial_rows, "a preview, a test student or spam, and no student's responses."),
            (self._unfinished_rows, "work that was not handed in. It is left out, unless you choose every attempt."),
        ]
        notes = [f"{_rows_hold(rows)} {content}" for rows, content in contents if rows]
        return notes + [
            f'Row {number} is read as a student called "{name.title()}". If it is no student\'s, delete it, or label '
            'it "Highest", "Lowest" or "Out of".'
            for name, number in self._doubtful_rows.items()
        ]


def _rows_hold(rows: Collection[int]) -> str:
    numbers = shortened(", ".join(map(str, sorted(rows))), 100)
    return f"Row {numbers} holds" if len(rows) == 1 else f"{len(rows):,} rows ({numbers}) hold"
