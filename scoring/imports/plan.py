"""Works out what a file would change in a project. The preview shows the plan, and the import carries it out."""

import json
import marshal
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef

from scoring.db.bulk import batched
from scoring.engine.errors import InputError
from scoring.engine.points import WIDEST_SCALE, Score, likely_lowest, step_of
from scoring.engine.tables.cells import highest_score, stray_score
from scoring.engine.tables.responses import Mark
from scoring.engine.text import composed, shortened, unicode_forms
from scoring.imports.items import State, state_of
from scoring.imports.options import Watcher
from scoring.imports.reimport.changes import Corrections, item_changes
from scoring.imports.reimport.comparison import NO_MARK, STORED, AttributeColumns, Comparison, Details, ratings_of
from scoring.imports.reimport.earlier_tables import EarlierTables
from scoring.imports.reimport.namesakes import Namesakes
from scoring.imports.reimport.respelt_names import respelt_name_warnings
from scoring.imports.reimport.stale_rows import StaleRowWarnings
from scoring.imports.scratch_db import ItemSummary, ScratchDatabase, ScratchRow, same_student
from scoring.models import Import, Item, Response
from scoring.projects.items import check_scale
from scoring.scores.held_out import draw_of, places_to_hold_out

COUNTS = ("added", "revised", "unchanged", "ratings_added")
"""What an `ItemPlan` counts, and an `Import` keeps."""
_Record = tuple[Any, ...]
"""A row of the scratch database."""
_json = json.JSONEncoder().encode


class Fresh(NamedTuple):
    """A response to add, with JSON as text."""

    key: str
    revision: int
    student_id: str
    text: str
    spans: str
    language: str
    attributes: str
    partition: str
    marks: tuple[Mark, Mark]


@dataclass
class ItemPlan:
    item: Item
    """Unsaved if it is new."""
    place: int
    is_new: bool
    added: int = 0
    revised: int = 0
    unchanged: int = 0
    ratings_added: int = 0
    corrected: int = 0
    """Of the revised ones, those that keep their text."""
    scores_of_added: int = 0
    before: State | None = None
    """A known item's state, if the file adds to it."""
    additions: State = field(default_factory=dict)
    """The texts that the file has and the item lacks, a higher maximum, and a finer step."""
    strata: Counter[Score | None] = field(default_factory=Counter)
    """How many of the added responses have each score."""


class ImportPlan:
    """Nothing is written to the project. Bad rows go to the table's `problems`."""

    def __init__(self, rows: ScratchDatabase, watcher: Watcher) -> None:
        self.rows, self._table, self._scratch = rows, rows.table, rows.scratch
        self.rests_on: set[int | None] = set()
        """The earlier imports whose responses or scores this file has too."""
        self._undone, self._stale_rows = self._count_undone(), StaleRowWarnings(rows)
        self.changes, self.earlier_tables = Corrections(), EarlierTables(rows)
        self._namesakes = Namesakes(rows)
        self._respelt_names = respelt_name_warnings(rows)
        self._attribute_columns = AttributeColumns(rows.table)
        self._scratch.execute("CREATE TABLE fresh (item, stratum, draw, row)")
        self._scratch.execute("CREATE TABLE marks (item, response, is_second, score, code)")
        self.items = [self._plan_for(key) for key in rows.items]
        done = 0
        for plan in self.items:
            earlier_keys = self.earlier_tables.keys_of(plan.item) | self._namesakes.keys
            keys = self._keys_by_student(plan) | earlier_keys
            for row_batch in batched(_with_earlier_students(rows.rows_of(plan.item.key), earlier_keys)):
                watcher.progress(done / rows.count)
                stored = _stored_forms(plan, [key for _, key, _ in row_batch])
                self._compare(
                    plan,
                    [(number, keys.get(composed(key), stored.get(key, key)), row) for number, key, row in row_batch],
                )
                done += len(row_batch)
        if unsettled := self._unsettled_import():
            raise InputError(
                f"Some of these responses are in {unsettled}, which is still being imported or undone. "
                "Read this file again when that has finished."
            )
        self._scratch.execute("CREATE INDEX fresh_by_item ON fresh (item)")
        self._scratch.execute("CREATE INDEX marks_by_item ON marks (item)")

    def total(self, name: str) -> int:
        return sum(getattr(plan, name) for plan in self.items)

    def warnings(self) -> list[str]:
        guesses = self.rows.tests.warnings() + self.earlier_tables.warnings() + self._namesakes.warnings()
        return guesses + self._respelt_names + self._stale_rows.warnings()

    @property
    def is_outdated(self) -> bool:
        """Whether an undo may have taken away what the plan found to be there."""
        return self._undone != self._count_undone() or bool(self._unsettled_import())

    def _unsettled_import(self) -> Import | None:
        unsettled = self.rows.project.imports.filter(undone_at=None).exclude(undone_by=None)
        return next((batch for batch in unsettled if batch.pk in self.rests_on), None)

    def fresh_of(self, plan: ItemPlan) -> Iterator[Fresh]:
        """In the file's order, each in its partition."""
        query = "SELECT draw FROM fresh WHERE item = ? AND draw NOT NULL AND stratum IS ? ORDER BY 1 LIMIT 1 OFFSET ?"
        last_held = {
            stratum: self._scratch.execute(query, [plan.place, stratum, places - 1]).fetchone()[0]
            for stratum, places in places_to_hold_out(plan.item, plan.strata).items()
            if places
        }
        development, held_out = Response.Partition.DEVELOPMENT.value, Response.Partition.HELD_OUT.value
        query = "SELECT stratum, draw, row FROM fresh WHERE item = ? ORDER BY rowid"
        for stratum, draw, row in self._scratch.execute(query, [plan.place]):
            *first, partition, marks = marshal.loads(row)
            partition = partition or (held_out if draw <= last_held.get(stratum, b"") else development)
            yield Fresh._make([*first, partition, marks])

    def marks_of(self, plan: ItemPlan) -> Iterator[tuple[int, bool, Score | None, str]]:
        """The new scores of responses that are there: the response, whether it is the second, and score or code."""
        query = "SELECT response, is_second, score, code FROM marks WHERE item = ? ORDER BY rowid"
        for response, is_second, score, code in self._scratch.execute(query, [plan.place]):
            yield response, bool(is_second), score, code

    def _count_undone(self) -> int:
        return self.rows.project.imports.exclude(undone_at=None).count()

    def _plan_for(self, key: str) -> ItemPlan:
        own = self.rows.items[key]
        if own.known:
            return self._plan_for_known(own.known, own)
        low, high = own.ends or self._scale_of(key)
        item = Item(project=self.rows.project, key=key, kind=self.rows.kind_of(key), min_score=low, max_score=high)
        item.step = step_of([low, high, *own.scores])
        return ItemPlan(item, own.place, is_new=True)

    def _plan_for_known(self, item: Item, summary: ItemSummary) -> ItemPlan:
        """Moodle has the prompts in one report and the maximums in another, so a later file completes an item."""
        plan = ItemPlan(item, summary.place, is_new=False)
        before = state_of(item)
        plan.additions = {name: texts for name, texts in self.rows.texts_of(item.key).items() if not before.get(name)}
        if summary.ends and summary.ends[1] > item.max_score:
            plan.additions["max_score"] = item.max_score = summary.ends[1]
        if (step := step_of([item.max_score, *summary.scores])) < item.step:
            plan.additions["step"] = item.step = step
        if plan.additions:
            plan.before = before
            for change in item_changes(self._table.table.source.header_row, item.key, before, before | plan.additions):
                self.changes.add(change)
        return plan

    def _scale_of(self, key: str) -> tuple[Score, Score]:
        scores, maximum = self.rows.items[key].scores, self.rows.items[key].written_maximum
        if 0 < maximum <= WIDEST_SCALE and all(0 <= score <= maximum for score in scores):
            return 0, highest_score(maximum)
        low, high = math.floor(min(scores, default=0)), math.ceil(max(scores, default=0))
        low = min(low, 0) if len(scores) == 1 else low
        stray = max(scores) if high - low > WIDEST_SCALE and low >= 0 else stray_score(scores)
        if stray is not None:
            self._table.problems.add(
                *scores[stray],
                f'{stray} is far from the other scores of the item "{key}". '
                "Mend it, say what it stands for if it is a code, or give the lowest and highest score.",
            )
        else:
            try:
                check_scale(low, max(high, low + 1))
            except InputError as error:
                self._table.problems.add(*scores[max(scores, key=abs)], str(error))
        low = likely_lowest(scores, self.rows.items[key].scored)
        return low, max(high, low + 1)

    def _keys_by_student(self, plan: ItemPlan) -> dict[str, str]:
        """A file may name the student where the responses had ids of their own. One with several gets no key."""
        if plan.is_new or not self.rows.has_ids or self._table.has("response_id"):
            return {}
        current = plan.item.current_responses().exclude(student_id="")
        known_by_student = current.filter(key=OuterRef("student_id"), student_id=F("key"))
        others = current.exclude(Exists(known_by_student)) if self._table.has_text else current
        keys: dict[str, str] = {}
        for student, key in others.values_list("student_id", "key").iterator():
            keys[composed(student)] = "" if composed(student) in keys else key
        return keys

    def _compare(self, plan: ItemPlan, row_batch: list[tuple[int, str, ScratchRow]]) -> None:
        stored = (
            plan.item.current_responses().filter(key__in=[key for _, key, _ in row_batch]) if plan.item.pk else None
        )
        known = {} if stored is None else {old.key: old for old in stored.values_list(*STORED, named=True)}
        ratings = ratings_of([old.pk for old in known.values()])
        has_text, outdated = self._table.has_text, self._stale_rows.outdated(plan.item, row_batch, known)
        self._stale_rows.check_zeros(plan.item, row_batch, known)
        fresh: list[_Record] = []
        marks: list[_Record] = []
        for number, key, row in row_batch:
            old = known.get(key)
            if old and not same_student(old.student_id, row.student_id):
                message = f'"{shortened(key)}" is the id of another student\'s response to the item "{plan.item.key}".'
                self._table.problems.add(number, self.rows.id_column, message)
            elif number in outdated:
                plan.unchanged += 1
            elif old:
                comparison = Comparison(
                    self.changes,
                    self._table,
                    item=plan.item.key,
                    number=number,
                    row=row,
                    old=old,
                    ratings=ratings[old.pk],
                )
                self._update(plan, comparison, fresh, marks)
            elif has_text and key:
                fresh.append(self._addition(plan, key, row))
            elif has_text or row.marks != (NO_MARK, NO_MARK):
                self._table.problems.add(number, self.rows.id_column, self._unknown(plan, key))
        self._scratch.executemany("INSERT INTO fresh VALUES (?, ?, ?, ?)", fresh)
        self._scratch.executemany("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", marks)

    def _unknown(self, plan: ItemPlan, key: str) -> str:
        if not key:
            return f'this student has several responses to the item "{plan.item.key}". Give a response_id.'
        message = (
            f'the item "{plan.item.key}" has no response "{shortened(key)}", and the file has no "response" column.'
        )
        if plan.item.pk and key.isdigit():
            padded = [key.zfill(length) for length in range(len(key) + 1, len(key) + 12)]
            if alike := plan.item.current_responses().filter(key__in=padded).values_list("key", flat=True).first():
                return f'{message} It has "{alike}": a spreadsheet may have dropped the zeros.'
        return message

    def _update(self, plan: ItemPlan, comparison: Comparison, fresh: list[_Record], marks: list[_Record]) -> None:
        """Adds a revision of the stored response to `fresh`, or only its new scores to `marks`."""
        old, row = comparison.old, comparison.row
        self.rests_on.add(old.batch)
        details = comparison.details(self._attribute_columns)
        if self._table.has_text and not self._stale_rows.is_same(old, row):
            comparison.note_revision()
            fresh.append(self._revision(plan, old, row, details))
            return
        new_marks = comparison.new_marks()
        for is_second, rating in comparison.imported.items():
            if (rating.score, rating.code) == row.marks[is_second]:
                self.rests_on.add(rating.batch)
        if details != (old.student_id, old.language, old.attributes):
            plan.corrected += 1
            fresh.append(
                self._revision(plan, old, row._replace(text=old.text, spans=old.spans, marks=new_marks), details)
            )
            return
        plan.unchanged += 1
        for is_second, mark in enumerate(new_marks):
            if mark != NO_MARK:
                plan.ratings_added += 1
                marks.append((plan.place, old.pk, is_second, *mark))

    def _revision(self, plan: ItemPlan, old: Any, row: ScratchRow, details: Details) -> _Record:
        plan.revised += 1
        plan.ratings_added += 2 - row.marks.count(NO_MARK)
        said = (details.student_id, row.text, _json(row.spans), details.language, _json(details.attributes))
        return plan.place, None, None, marshal.dumps((old.key, old.revision + 1, *said, old.partition, row.marks))

    def _addition(self, plan: ItemPlan, key: str, row: ScratchRow) -> _Record:
        scores = 2 - row.marks.count(NO_MARK)
        plan.added += 1
        plan.ratings_added += scores
        plan.scores_of_added += scores
        stratum, spans = row.marks[0][0], _json(row.spans) if row.spans else "[]"
        plan.strata[stratum] += 1
        said = (row.student_id, row.text, spans, row.language, _json(row.attributes) if row.attributes else "{}")
        return plan.place, stratum, draw_of(plan.item, key), marshal.dumps((key, 1, *said, "", row.marks))


def _with_earlier_students(
    rows: Iterator[tuple[int, str, ScratchRow]], earlier_keys: dict[str, str]
) -> Iterator[tuple[int, str, ScratchRow]]:
    """A student whose id was made up, or who has a namesake, takes the id that they have in the project."""
    for number, key, row in rows:
        is_made_up = row.student_id and key in earlier_keys
        yield number, key, row._replace(student_id=earlier_keys[key]) if is_made_up else row


def _stored_forms(plan: ItemPlan, keys: list[str]) -> dict[str, str]:
    """For ids with accents, the Unicode form in which the item has each."""
    forms = {key: unicode_forms(key) for key in keys if not (plan.is_new or key.isascii())}
    stored: set[str] = set()
    for row_batch in batched(form for own in forms.values() for form in own):
        stored.update(plan.item.current_responses().filter(key__in=row_batch).values_list("key", flat=True))
    return {key: next((form for form in own if form in stored), key) for key, own in forms.items()}
