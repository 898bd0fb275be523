"""A corrected file may spell a student's name or id otherwise, and so make a second student of them."""

from rapidfuzz import fuzz, process

from scoring.engine.tables.found import listed
from scoring.engine.text import composed
from scoring.engine.traces import words_of
from scoring.imports.scratch_db import ScratchDatabase

_LEAST_LIKENESS = 85
_MOST_STUDENTS = 2_000
"""Names in larger files come from a register, and are not typed."""


def respelt_name_warnings(rows: ScratchDatabase) -> list[str]:
    """Names the file's new students who may be earlier ones that it lacks. They are still imported as new."""
    item = next((summary.known for summary in rows.items.values() if summary.known), None)
    if not (item and rows.table.has("student_id") and rows.table.has_text):
        return []
    in_file: set[str] = set()
    for _, _, row in rows.rows_of(item.key):
        in_file.add(composed(row.student_id))
        if len(in_file) > _MOST_STUDENTS:
            return []
    named = item.responses.filter(revision=1).exclude(student_id="").exclude(student_id__startswith="anonymous-")
    latest = named.order_by("-pk").values_list("student_id", "batch")[:_MOST_STUDENTS]
    imports = {composed(student): batch for student, batch in latest}
    new = sorted(student for student in in_file - imports.keys() if student and not student.startswith("anonymous-"))
    missing = sorted(imports.keys() - in_file)
    known = in_file & imports.keys()
    if len(known) >= len(new):  # It is the same class, so any student who has gone may be one who has come.
        same_class = {imports[student] for student in known}
        gone = [student for student in missing if imports[student] in same_class]
    else:
        pairs = {student: earlier for student in new if (earlier := _spelt_alike(student, missing))}
        new, gone = list(pairs), list(pairs.values())
    if not (new and gone):
        return []
    return [
        f"These students are new: {listed(new)}. These earlier ones are not in the file, and keep their responses: "
        f"{listed(gone)}. If a name is only spelt otherwise, that student would be there twice. Spell it as before, "
        "or undo the earlier import first."
    ]


def _spelt_alike(student: str, others: list[str]) -> str | None:
    if any(map(str.isdigit, student)):  # Ids of one school are all much alike.
        return None
    match = process.extractOne(
        student, others, scorer=fuzz.ratio, processor=_in_any_order, score_cutoff=_LEAST_LIKENESS
    )
    return match[0] if match else None


def _in_any_order(name: str) -> str:
    return " ".join(sorted(words_of(name.partition("@")[0])))
