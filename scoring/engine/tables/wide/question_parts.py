"""Makes one item of a wide table's questions such as 3a and 3b, with a column for each part."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter

from scoring.engine.parts.names import joined_parts, part_column
from scoring.engine.points import read_score
from scoring.engine.tables.cells import named_apart, number_in
from scoring.engine.tables.found import FoundItem, Reshaped, listed
from scoring.engine.tables.headers import Records
from scoring.engine.tables.wide.columns import Question, identity_of_question, split_part
from scoring.engine.tables.wide.platforms import ColumnContent

JOINED = "joined"
_SCORES = (ColumnContent.SCORE, ColumnContent.SECOND_SCORE)
_TEXTS = (ColumnContent.ANSWER, ColumnContent.PROMPT, ColumnContent.MODEL_ANSWER, ColumnContent.FEEDBACK)
Cells = dict[str, str]
"""A row, by the names of its columns."""


@dataclass
class _Group:
    """The questions that are parts of one."""

    key: str
    parts: dict[str, Question] = field(default_factory=dict)
    whole: Question | None = None
    """It has the column of scores for all the parts together."""

    @property
    def has_scored_parts(self) -> bool:
        return any(ColumnContent.SCORE in question.places for question in self.parts.values())

    @property
    def members(self) -> list[str]:
        return [question.item.key for question in (*self.parts.values(), self.whole) if question]

    def is_one_item(self, known_items: Collection[str]) -> bool:
        was_joined = self.key in known_items and not any(part.item.key in known_items for part in self.parts.values())
        return was_joined or (self.whole is not None and not self.has_scored_parts)

    def _first_parts(self) -> dict[str, dict[str, str]]:
        by_student: dict[str, dict[str, str]] = {}
        for name, question in self.parts.items():
            for student, answer in question.item.first_answers.items():
                by_student.setdefault(student, {})[name] = answer
        return by_student

    def item(self) -> FoundItem:
        items = {name: question.item for name, question in self.parts.items()}
        maximums = [item.max_score or 0 for item in items.values()]
        answers = {name: "".join(item.model_answers[:1]) for name, item in items.items()}
        return FoundItem(
            self.key,
            prompt=joined_parts({name: item.prompt for name, item in items.items()}),
            max_score=(self.whole and self.whole.item.max_score) or (sum(maximums) if all(maximums) else None),
            first_answers={student: joined_parts(parts) for student, parts in self._first_parts().items()},
            model_answers=[joined_parts(answers).replace("\n", " ")] * all(answers.values()),
        )


def with_parts_joined(
    table: Reshaped, questions: Iterable[Question], choice: str, known_items: Collection[str]
) -> Reshaped:
    """Joins parts if the `choice` is `JOINED`, if they have one score between them, or if they were joined before."""
    groups = _groups(list(questions))
    joined = [group for group in groups if choice == JOINED or group.is_one_item(known_items)]
    separate = [group for group in groups if group not in joined]
    totals = [group.whole.item.key for group in separate if group.whole]
    if not groups:
        return table
    notes = list(table.notes)
    if joined:
        notes.append(f"These questions have parts, and each is one item: {listed([group.key for group in joined])}.")
    if separate:
        notes.append(
            f"Each part of these questions is an item: {listed([group.key for group in separate])}. To score their "
            "parts together, choose that in the preview (with mpt convert, by --join-parts)."
            + f" The scores of the whole questions are left out: {listed(totals)}."
            * bool(totals)
        )
    group_of = {member: group for group in joined for member in group.members}
    found = (
        group_of[key].item() if key in group_of else item for key, item in table.items.items() if key not in totals
    )
    return replace(
        table,
        records=(lambda: _records(table.records(), group_of, totals)) if joined or totals else table.records,
        items={item.key: item for item in found},
        notes=notes,
        has_parts=bool(separate) or choice == JOINED,
    )


def _groups(questions: list[Question]) -> list[_Group]:
    groups: dict[str, _Group] = {}
    unclear = set()
    for question in questions:
        if split := split_part(question.item.key):
            stem, name = split
            group = groups.setdefault(identity_of_question(stem), _Group(stem))
            if group.parts.setdefault(name, question) is not question:
                unclear.add(identity_of_question(stem))
    for question in questions:
        if group_of_whole := groups.get(identity := identity_of_question(question.item.key)):
            group_of_whole.whole = question
            if ColumnContent.ANSWER in question.places:  # It is a question in its own right.
                unclear.add(identity)
    for group in groups.values():
        group.parts = dict(sorted(group.parts.items()))
    return [group for identity, group in groups.items() if len(group.parts) > 1 and identity not in unclear]


def _records(records: Records, group_of: dict[str, _Group], left_out: Collection[str]) -> Records:
    number, header = next(records)
    groups = group_of.values()
    added = [part_column(name) for group in groups for name in group.parts]
    added += [_score_column(name) for group in groups if group.has_scored_parts for name in group.parts]
    added = list(dict.fromkeys(added))
    yield number, named_apart(header, added) + added
    for number, students_records in groupby(records, itemgetter(0)):
        rows = {cells[0]: dict(zip(header, cells, strict=True)) for _, cells in students_records}
        for key, row in rows.items():
            group = group_of.get(key)
            if group and key == group.members[0]:
                cells, of_parts = _joined_row(group, rows)
                yield number, [*cells.values(), *(of_parts.get(name, "") for name in added)]
            elif not group and key not in left_out:
                yield number, [*row.values(), *[""] * len(added)]


def _score_column(name: str) -> str:
    return f"score of {part_column(name)}"


def _joined_row(group: _Group, rows: dict[str, Cells]) -> tuple[Cells, Cells]:
    """Gives the cells of the table's own columns, and those of the parts' columns."""
    parts = {name: rows[question.item.key] for name, question in group.parts.items()}
    whole = rows[group.whole.item.key] if group.whole else {}
    cells = rows[group.members[0]] | {"item": group.key}
    for column in cells.keys() & _TEXTS:
        cells[column] = whole.get(column) or joined_parts({name: row[column] for name, row in parts.items()})
    for column in cells.keys() & _SCORES:
        cells[column] = whole.get(column) or _sum_of([row[column] for row in parts.values()])
    cells[ColumnContent.ANSWER] = ""  # The reader joins the parts, once it knows the language of their numbers.
    of_parts = {part_column(name): row[ColumnContent.ANSWER] for name, row in parts.items()}
    return cells, of_parts | {_score_column(name): row[ColumnContent.SCORE] for name, row in parts.items()}


def _sum_of(scores: list[str]) -> str:
    """It is empty if a part has no score. A cell that is no number is passed on, to be reported."""
    numbers = [number_in(score) if read_score(score) is None else read_score(score) for score in scores]
    if None in numbers:
        return next((score for score, number in zip(scores, numbers, strict=True) if score and number is None), "")
    return f"{sum(filter(None, numbers)):.10g}"
