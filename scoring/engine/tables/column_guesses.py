"""Proposes which column is which, for a person to confirm. Commands never guess."""

from dataclasses import fields
from itertools import islice
from typing import NamedTuple

from scoring.engine.tables.items import ITEM_COLUMNS
from scoring.engine.tables.problems import Problems
from scoring.engine.tables.reading import Source, Table
from scoring.engine.tables.responses import Columns

RESPONSE_COLUMNS = tuple(column.name for column in fields(Columns))
_SAMPLED_ROWS = 200
_OTHER_NAMES = {
    "response": "responses answer answers student_response student_answer response_text answer_text essaytext essay "
    "text réponse respuesta antwort actions",
    "response_id": "responseid answer_id id row_id",
    "student_id": "studentid student pupil_id pupil candidate_id candidate examinee_id examinee user_id élève",
    "item": "item_id itemid question_id questionid task_id task essayset question",
    "score": "human_score score1 score_1 sc1 rater1 rater_1 mark marks grade points rating label punkte",
    "score2": "score_2 sc2 rater2 rater_2 second_score",
    "language": "lang locale langue idioma sprache",
    "spans": "highlights offsets",
    "title": "name",
    "kind": "type",
    "min_score": "min lowest_score",
    "max_score": "max highest_score max_points",
    "prompt": "question_text stem",
    "stimulus": "passage",
}


class ColumnGuess(NamedTuple):
    header: list[str]
    is_of_items: bool
    columns: dict[str, str]
    """For each column of a table of responses or of items, the file's name, or an empty one."""


def guess_columns(source: Source) -> ColumnGuess:
    names = {role: [role, *_OTHER_NAMES[role].split()] for role in (*RESPONSE_COLUMNS, *ITEM_COLUMNS)}
    hints = [name for own in names.values() for name in own]
    problems = Problems(10**9)  # They are reported by the reading that follows.
    table = Table(source, "response", stand_in="spans", hints=hints, is_key_needed=False, problems=problems)
    columns = {
        role: next((table.header[place] for place in map(table.find, own) if place is not None), "")
        for role, own in names.items()
    }
    has_text = bool(columns["response"] or columns["spans"])
    has_scores = bool(columns["score"] or columns["score2"])
    is_titles = set(table.header) <= {columns[role] for role in ITEM_COLUMNS} and bool(columns["title"])
    has_details = is_titles or any(columns[role] for role in ("prompt", "stimulus", "max_score"))
    is_of_items = has_details and not (has_text or has_scores)
    if is_of_items:
        columns["item"] = columns["item"] or columns["response_id"]
    elif not has_text:
        columns["response"] = _wordiest(table, set(columns.values()), is_needed=not has_scores)
    return ColumnGuess(table.header, is_of_items, columns)


def _wordiest(table: Table, taken: set[str], *, is_needed: bool) -> str:
    """Beside ids and scores, it must look like sentences, since such a file may bring scores alone."""
    rows = [cells for _, cells in islice(table.rows(), _SAMPLED_ROWS)]
    free = {name: [cells[at] for cells in rows] for at, name in enumerate(table.header) if name and name not in taken}
    name = max(free, key=lambda name: sum(map(len, set(free[name]))), default="")
    return name if name and (is_needed or sum(cell.count(" ") for cell in set(free[name])) >= 2 * len(rows)) else ""
