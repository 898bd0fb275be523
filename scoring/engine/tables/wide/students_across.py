"""Turns a sheet that has the students across the top, and a row for each question, into a wide table."""

import re
from itertools import islice, zip_longest

from scoring.engine.errors import InputError
from scoring.engine.tables.cells import MAX_COLUMNS
from scoring.engine.tables.headers import Records
from scoring.engine.tables.names import STUDENT_ROLES, role_of

_QUESTION = re.compile(r"(?:q|qu|qn|question|exercise|exercice|frage|aufgabe|pregunta|ejercicio)\b|q\d|.*\?$", re.I)
"""Narrower than a question's number, since students may be called P1 and P2."""
_SAMPLED_ROWS = 50


def has_students_across(records: Records) -> bool:
    """Whether the first column mostly names different questions, and the header has no usual name after its first."""
    header, *below = (cells for _, cells in islice(records, _SAMPLED_ROWS) if any(map(str.strip, cells)))
    names = [name for name in header[1:] if name.strip()]
    if len(names) < 2 or any(map(_names_a_column, names)):
        return False
    labels = [label for cells in below if (label := cells[0].strip()) and not role_of(label)]
    questions = list(filter(_QUESTION.match, labels))
    return len(set(questions)) == len(questions) > max(1, len(labels) / 2)


def _names_a_column(name: str) -> bool:
    is_a_first_name_too = role_of(name) in ("max_score", "min_score", "kind") or name.strip() == "Mark"
    return (bool(role_of(name)) and not is_a_first_name_too) or bool(_QUESTION.match(name.strip()))


def turned(records: Records) -> Records:
    """Gives the columns as rows, numbered from 1."""
    rows = [cells for _, cells in islice(records, MAX_COLUMNS + 1) if cells != ["```"]]
    if len(rows) > MAX_COLUMNS:
        raise InputError(f"A table with the students across the top may have at most {MAX_COLUMNS:,} rows.")
    header, *students = map(list, zip_longest(*rows, fillvalue=""))
    if role_of(header[0]) not in STUDENT_ROLES:
        header[0] = "Student"
    return enumerate([header, *students], 1)
