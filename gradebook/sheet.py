"""A project's scores by student and item. Before a release they are the final scores, and after it those released."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Q

from gradebook.engine.totals import Repeats, Total, counted_place, percent_of, total_of
from gradebook.models import Release, RepeatRule
from gradebook.roster import name_in, named_responses, next_students
from scoring.db.bulk import id_list
from scoring.engine.points import Score, as_score
from scoring.models import Item, Project, Response
from scoring.projects.access import Access
from scoring.scores.hidden import hidden_scores

_STUDENTS_AT_ONCE = 500
_FIELDS = (
    *("pk", "item", "key", "student_id", "is_current"),
    *("final__score", "final__code", "final__is_provisional", "released", "released__score"),
)


class SheetColumn(NamedTuple):
    """An item as it counts in a total."""

    item: Item
    weight: Score
    max_score: Score
    is_unreleased: bool = False
    """It came after the release, and does not count until an owner accepts it."""

    @property
    def factor(self) -> Score:
        return 0 if self.is_unreleased else self.weight


class SheetEntry(NamedTuple):
    """One response, with the points that the gradebook has for it."""

    response_id: int
    score: Score | None = None
    is_provisional: bool = False
    is_changed: bool = False
    """Its final score differs from the released one."""
    is_unreleased: bool = False
    is_hidden: bool = False


class SheetCell(NamedTuple):
    """A student's responses to one item, and the one of them that counts."""

    column: SheetColumn
    entries: Sequence[SheetEntry]
    counted: SheetEntry | None

    @property
    def score(self) -> Score | None:
        return self.counted.score if self.counted else None

    @property
    def shown(self) -> SheetEntry | None:
        """The response that counts or, if none does, the latest."""
        return self.counted or (self.entries[-1] if self.entries else None)

    @property
    def is_hidden(self) -> bool:
        return any(entry.is_hidden for entry in self.entries)

    @property
    def is_provisional(self) -> bool:
        return self.score is not None and any(entry.is_provisional for entry in self.entries)

    @property
    def is_changed(self) -> bool:
        return any(entry.is_changed for entry in self.entries)


class SheetRow(NamedTuple):
    """One student. If a score that counts is hidden, so is the total."""

    student_id: str
    attributes: Mapping[str, str]
    response_id: int
    """Any one of theirs. Addresses use it, so that no student's id gets into a server's log."""
    cells: Sequence[SheetCell]
    total: Total
    percent: Score | None
    is_hidden: bool

    @property
    def name(self) -> str:
        return name_in(self.attributes)

    @property
    def provisional(self) -> int:
        return sum(cell.is_provisional for cell in self.cells if cell.column.factor)


def points_of(item: Item, score: Score | None, code: str) -> Score | None:
    """Gives what a final score is worth. A rater's condition code, such as blank, earns the lowest score."""
    return item.min_score if code else score


def hidden_by_item(items: Sequence[Item], access: Access) -> dict[int, Q]:
    """Gives, for each item on which the person has a blind score to give, the responses that they are not shown."""
    found = {item.pk: hidden_scores(item, access) for item in items}
    return {pk: hidden.responses for pk, hidden in found.items() if hidden.is_for_checks}


class Sheet:
    """Reads students' rows. With `viewer`, it leaves out the scores that are hidden from that person."""

    def __init__(self, project: Project, viewer: Access | None = None) -> None:
        self.project = project
        self.items = list(project.items.select_related("weight", "released", "version"))
        self.release = Release.objects.filter(project=project).select_related("created_by").first()
        rule = RepeatRule.objects.filter(project=project).first()
        self.repeats = Repeats(rule.counted) if rule else Repeats.AGREED
        self.columns = [self._column(item) for item in self.items]
        self._factors = [column.factor for column in self.columns]
        self.max_total = total_of([column.max_score for column in self.columns], self._factors).points or 0
        self.hidden = hidden_by_item(self.items, viewer) if viewer else {}

    def _column(self, item: Item) -> SheetColumn:
        weight = as_score(item.weight.factor) if hasattr(item, "weight") else 1
        if hasattr(item, "released"):
            return SheetColumn(item, weight, item.released.max_score)
        return SheetColumn(item, weight, item.max_score, is_unreleased=self.release is not None)

    def students_entry(self, cell: SheetCell) -> SheetEntry | None:
        """Gives the response that the student may be shown as theirs.

        Until an owner says that several responses are attempts, they may be those of two students with one name.
        """
        return None if len(cell.entries) > 1 and self.repeats is Repeats.AGREED else cell.shown

    def all_rows(self) -> Iterator[SheetRow]:
        """Gives every student, in the order of their ids. Memory stays flat."""
        last = ""
        while student_ids := next_students(self.items, _STUDENTS_AT_ONCE, beyond=last):
            yield from self.rows(student_ids)
            last = student_ids[-1]

    def rows(self, student_ids: Sequence[str]) -> list[SheetRow]:
        """Gives these students' rows, in the same order. An id that no current response has is passed over."""
        responses = named_responses(self.items).filter(student_id__in=student_ids)
        hidden_ids = {
            pk
            for item_id, hidden in self.hidden.items()
            for pk in responses.filter(hidden, item=item_id).values_list("pk", flat=True)
        }
        revisions: dict[tuple[str, int], dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        first_ids: dict[str, int] = {}
        for found in sorted(responses.values_list(*_FIELDS, named=True)):
            revisions[found.student_id, found.item][found.key].append(found)
            if found.is_current:
                first_ids.setdefault(found.student_id, found.pk)
        attributes = dict(Response.objects.filter(pk__in=id_list(first_ids.values())).values_list("pk", "attributes"))
        rows = []
        for student_id in filter(first_ids.__contains__, student_ids):
            cells = [self._cell(column, revisions[student_id, column.item.pk], hidden_ids) for column in self.columns]
            response_id = first_ids[student_id]
            rows.append(self._row(student_id, attributes.get(response_id, {}), response_id, cells))
        return rows

    def _row(self, student_id: str, attributes: dict[str, str], response_id: int, cells: list[SheetCell]) -> SheetRow:
        if any(cell.is_hidden for cell in cells if cell.column.factor):
            return SheetRow(student_id, attributes, response_id, cells, Total(None, 0), None, is_hidden=True)
        total = total_of([cell.score for cell in cells], self._factors)
        percent = None if total.missing else percent_of(total.points, self.max_total)
        return SheetRow(student_id, attributes, response_id, cells, total, percent, is_hidden=False)

    def _cell(self, column: SheetColumn, revisions: Mapping[str, list[Any]], hidden_ids: set[int]) -> SheetCell:
        entries = [entry for rows in revisions.values() if (entry := self._entry(column.item, rows, hidden_ids))]
        if any(entry.is_hidden for entry in entries):
            return SheetCell(column, entries, None)
        # A response that came after the release must not displace one that was released.
        candidates = [entry for entry in entries if not entry.is_unreleased]
        place = counted_place([entry.score for entry in candidates], self.repeats)
        return SheetCell(column, entries, None if place is None else candidates[place])

    def _entry(self, item: Item, revisions: list[Any], hidden_ids: set[int]) -> SheetEntry | None:
        if not (current := next((row for row in revisions if row.is_current), None)):
            return None
        if current.pk in hidden_ids:
            return SheetEntry(current.pk, is_hidden=True)
        points = points_of(item, current.final__score, current.final__code)
        if not self.release:
            return SheetEntry(current.pk, points, current.final__is_provisional)
        if released := next((row for row in revisions if row.released), None):
            return SheetEntry(released.pk, released.released__score, is_changed=points != released.released__score)
        return SheetEntry(current.pk, is_changed=points is not None, is_unreleased=True)
